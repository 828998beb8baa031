"""Every check in turn, and then the self-test. Nothing here reaches the network, but for a model's server."""

import tempfile
from collections.abc import Callable
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from webhand.core.errors import SetupError, StoppedError
from webhand.core.i18n import tr, translatable
from webhand.core.interaction import Unattended
from webhand.inference.loading import OpenEmbedder, OpenModel
from webhand.runtime.doctor import software_checks, storage_checks
from webhand.runtime.doctor.report import SETTINGS, Finding, Report, Trial
from webhand.runtime.failures import explain, without_commands
from webhand.runtime.models import Models

if TYPE_CHECKING:
    from webhand.runtime.session import Session

CHECKS: dict[str, Callable[[str], Finding]] = {
    translatable("Python libraries"): software_checks.python_libraries,
    translatable("System libraries"): software_checks.system_libraries,
    translatable("Processor"): software_checks.processor,
    translatable("Browser’s sandbox"): software_checks.sandbox,
    translatable("Data folder"): storage_checks.data_folder,
    translatable("Models folder"): storage_checks.model_folder,
    translatable("Memory"): storage_checks.memory,
    translatable("Keyring"): storage_checks.keyring,
    SETTINGS: storage_checks.settings,
    translatable("Stored files"): storage_checks.stored_files,
}
GET_A_MODEL = tr("Choose or download one in the window’s Settings, or run: webhand models get")


def examine(models: Models, watch: Callable[[Finding | Trial], object], *, headless: bool) -> Report:
    """A check that fails is a finding. The models' stop signal ends it."""
    with ExitStack() as held:
        examination = _Examination(models, watch, held)
        try:
            examination.run(headless=headless)
        except (StoppedError, KeyboardInterrupt):
            examination.report.stopped = True
    return examination.report


class _Examination:
    def __init__(self, models: Models, watch: Callable[[Finding | Trial], object], held: ExitStack) -> None:
        self.report = Report()
        self._models, self._watch, self._held = models, watch, held
        self._session: Session | None = None

    def run(self, *, headless: bool) -> None:
        for topic, check in CHECKS.items():
            self._check(topic, check)
        self._check(translatable("Built-in browser"), partial(self._start_browser, headless=headless))
        needed = {
            translatable("Language model"): self._models.language,
            translatable("Word matcher"): self._models.embedder,
        }
        loaded = [self._check(topic, partial(_load, model)) for topic, model in needed.items()]
        if self._session and all(loaded):
            self._check(translatable("Self-test"), partial(self._test, self._session))

    def _check(self, topic: str, check: Callable[[str], Finding | None]) -> bool:
        self._models.stop.check()
        try:
            finding = check(topic)
        except StoppedError:
            raise
        except ModuleNotFoundError as error:
            finding = Finding(
                topic,
                "problem",
                tr("It needs {name}, which is missing.", name=error.name),
                tr("Install webhand again."),
            )
        except Exception as error:
            finding = Finding(topic, "problem", explain(error))
        if finding:
            self._tell(finding)
        return not finding or finding.state != "problem"

    def _tell(self, news: Finding | Trial) -> None:
        self.report.add(news)
        self._watch(news)

    def _start_browser(self, topic: str, *, headless: bool) -> Finding:
        """Signed out and apart from the person's own tabs."""
        from webhand.runtime.session import NewBrowser, open_session  # A missing library must become a finding.

        downloads = self._held.enter_context(tempfile.TemporaryDirectory(prefix="webhand-doctor-"))
        browser = NewBrowser(headless=headless, downloads=Path(downloads))
        session = self._held.enter_context(open_session(browser, self._models, Unattended(approves=True)))
        session.page.driver.get("webhand://demo/")
        if not session.page.observe().elements:
            return Finding(topic, "problem", tr("It starts, but shows an empty page."), tr("Install webhand again."))
        self._session = session
        return Finding(topic, "ok", tr("It starts, and shows the demo shop."))

    def _test(self, session: "Session", _: str) -> None:
        from webhand.runtime.doctor.self_test import self_test

        for trial in self_test(session):
            self._tell(trial)


def _load(model: "OpenModel | OpenEmbedder", topic: str) -> Finding:
    try:
        model.load()
    except SetupError as error:
        return Finding(topic, "problem", without_commands(str(error)), GET_A_MODEL)
    if model.notice:
        return Finding(topic, "note", without_commands(model.notice))
    return Finding(topic, "ok", tr("{title} is ready.", title=model.title))
