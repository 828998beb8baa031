"""`webhand replay` with no sheet: one automation, or several as a group."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, NoReturn

from webhand.automation.files import load_automation
from webhand.automation.format import Automation, Collect
from webhand.automation.tree import walk
from webhand.automation.variables import values_for_group
from webhand.automation.verdicts import Verdict, write_report
from webhand.cli import collected
from webhand.cli.keeping import keep_in_history, keep_repairs
from webhand.cli.output import finish, finish_group
from webhand.cli.sessions import carry_out
from webhand.core.errors import SetupError
from webhand.core.steps import StepEvent
from webhand.core.values import Values
from webhand.runtime.inputs import find_secret

if TYPE_CHECKING:
    from webhand.automation.replay import Replay
    from webhand.runtime.session import Session


@dataclass(frozen=True, slots=True)
class ReplayOptions:
    """What every replay is told, with or without a sheet."""

    start: str | None
    given: Mapping[str, str]
    strict: bool
    as_json: bool
    yes: bool
    headless: bool
    browser: str
    model: str | None
    embedder: str | None

    def started(self, automation: Automation) -> Automation:
        """The automation with `--url` as its start address, if that was given."""
        return automation.model_copy(update={"start": self.start or automation.start})


def replay_files(files: Sequence[Path], out: Path | None, report: Path | None, options: ReplayOptions) -> NoReturn:
    automations = [load_automation(file) for file in files]
    _check_out(out, files, automations[0])
    values = values_for_group(automations, options.given, find_secret)
    verdicts: list[Verdict] = []
    for file, automation, own_values in zip(files, automations, values, strict=True):
        verdicts.append(verdict := _replay_file(file, automation, own_values, options))
        collected.write_rows(verdict.result, out)
        if verdict.result.status == "stopped":
            break
    if report:
        write_report(verdicts, report)
    if files[1:]:
        finish_group("automations", verdicts, {}, as_json=options.as_json)
    finish(verdicts[0].result, as_json=options.as_json)


def _check_out(out: Path | None, files: Sequence[Path], first: Automation) -> None:
    if out and files[1:]:
        raise SetupError("--out takes the rows of one automation. Name one file.")
    if out and not any(isinstance(step, Collect) for _, step in walk(first.steps)):
        raise SetupError("--out has nothing to write: this collects no list. Add --data SHEET for each row's status.")
    collected.check_out(out, *files)


def _replay_file(file: Path, saved: Automation, values: Values, options: ReplayOptions) -> Verdict:
    replay: Replay | None = None

    def job(session: "Session") -> Iterator[StepEvent]:
        nonlocal replay
        replay = session.replay(options.started(saved), strict=options.strict)
        return replay.run(values)

    started = datetime.now()
    result = carry_out(
        job,
        browser=options.browser,
        headless=options.headless,
        yes=options.yes,
        model=options.model,
        embedder=options.embedder,
    )
    if replay is None:  # It was stopped before the browser had opened.
        return Verdict(saved.name, result)
    answer = "\n".join(f"{name}: {', '.join(texts)}" for name, texts in replay.results.items())
    result = replace(result, answer=answer or None)
    keep_in_history(saved.name, result, started, file, replay.results)
    if replay.repaired:
        keep_repairs(file, saved, replay.repaired)
    return Verdict(saved.name, result, replay.repairs)
