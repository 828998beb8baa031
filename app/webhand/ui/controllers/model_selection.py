"""Loading and choosing models behind the window."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Literal, NamedTuple

from webhand.core.errors import SetupError, StoppedError
from webhand.core.interaction import StopSignal
from webhand.inference.catalog import Kind, is_lacking
from webhand.inference.loading import OpenModel
from webhand.inference.local import LocalModel
from webhand.inference.setup_progress import setup_progress
from webhand.inference.warm_up import cache_prompts
from webhand.runtime.failures import explain, without_commands
from webhand.runtime.models import Models
from webhand.runtime.worker import Post, Worker
from webhand.storage.settings import change_settings, load_settings
from webhand.ui.controllers.model_downloads import Arrivals, ModelDownloads
from webhand.ui.controllers.observable import Notifier, Observed

if TYPE_CHECKING:
    from webhand.inference.server import FoundModel

NEEDED: tuple[Kind, ...] = ("language", "embedder")


class ModelStatus(NamedTuple):
    stage: Literal["loading", "ready", "unusable"]
    title: str = ""
    message: str = ""
    """The progress of set-up, the notice of a fallback, or why the model cannot be used."""
    remote: bool = False
    lacking: tuple[Kind, ...] = ()
    """What is needed, and is not on this computer at all."""
    host: str = ""
    """Of its server, which may be on this computer."""

    @property
    def has_stand_in(self) -> bool:
        return self.stage == "ready" and bool(self.message) and not self.host


class ModelSelection:
    def __init__(self, stop: StopSignal, post: Post, model: str | None, embedder: str | None) -> None:
        self.models = Models(stop, model, embedder)
        self.status = Observed(ModelStatus("loading"))
        self.sight: Observed[ModelStatus | None] = Observed(None)
        """The vision model. None in text mode."""
        self.chosen: Notifier[str] = Notifier()
        self.failures: Notifier[Exception] = Notifier()
        self.fetcher = ModelDownloads(post, self.failures)
        self.fetcher.arrived.listen(self._use)
        self._closing, self._post = False, post
        self._worker = Worker("models", post)

    @property
    def closed(self) -> bool:
        return not (self._worker.alive or self.fetcher.worker.alive)

    def name_in_use(self, kind: Kind) -> str | None:
        model = getattr(self.models, kind)
        return model.name if model and model.loaded else None

    def warm_up(self) -> None:
        """Load the models unless they are ready, or known to be unusable."""
        stage = self.status.value.stage
        if stage == "loading" or (stage == "ready" and not self.models.loaded):
            self._reload()

    def choose(self, kind: Kind, choice: str) -> None:
        """Use a catalogue name, a file or a server from now on. A bad file leaves the present model in use."""

        def changed(_: None) -> None:
            self._keep("model" if kind == "language" else kind, choice)
            if kind == "language":
                self.chosen.send(choice)
            self._reload()

        def refused(error: Exception) -> None:
            self.failures.send(error)
            if before.stage == "unusable":
                self.status.send(before._replace(message=""))
            else:
                self._reload()

        before = self.status.value
        if kind == "vision":
            self.look_with(choice)
        else:
            self.status.send(ModelStatus("loading"))
            self._worker.submit(partial(self.models.change, kind, choice), changed, refused)

    def look_with(self, choice: str) -> None:
        """Use that vision model from now on. With none, or one that does not load, read the page's text."""

        def changed(status: ModelStatus | None) -> None:
            self.sight.send(status)
            self._keep("vision_model", choice)

        def refused(error: Exception) -> None:
            self.sight.send(None)
            self.failures.send(error)

        self.sight.send(ModelStatus("loading") if choice else None)
        self._worker.submit(lambda: self._load_sight(choice), changed, refused)

    def find_servers(self, found: "Callable[[list[FoundModel]], object]") -> None:
        """Look for the models that servers on this computer offer."""

        def look() -> "list[FoundModel]":
            from webhand.inference.server import find_local_models  # slow to import

            return find_local_models()

        self._worker.submit(look, found, self.failures.send)

    def close(self) -> None:
        self._closing = True
        self.fetcher.close()
        self.models.stop.set()
        self._worker.submit(self.models.close, lambda _: None, self.failures.send)
        self._worker.close()

    def _use(self, arrivals: Arrivals) -> None:
        if not self._closing:
            for kind, name in arrivals.items():
                self.choose(kind, name)
            if "language" in arrivals:
                self._worker.submit(lambda: self.models.language, self._cache_prompts, self.failures.send)

    def _cache_prompts(self, model: OpenModel) -> None:
        """One prompt at a time, so that other work gets its turn. A run, Stop or another model ends it."""

        def cache_one() -> bool:
            return self.models.language is model and not self.models.in_use.locked() and bool(next(steps, 0))

        def go_on(more: bool) -> None:
            if more and not self._closing:
                self._worker.submit(cache_one, go_on, lambda _: None)

        if isinstance(model, LocalModel):
            steps = cache_prompts(model)
            go_on(True)

    def _keep(self, setting: str, choice: str) -> None:
        try:
            if getattr(load_settings(), setting) != choice:
                change_settings(**{setting: choice})
        except SetupError as error:
            self.failures.send(error)

    def _reload(self) -> None:
        if not self._closing:
            self._worker.submit(self._load, self.status.send, self._not_loaded)

    def _load(self) -> ModelStatus:
        while progress := setup_progress():
            self._post(partial(self.status.send, ModelStatus("loading", message=progress)))
            self.models.stop.sleep(1)
        language = self.models.language
        self.models.start_loading()
        language.load()
        self.models.embedder.load()
        message = without_commands(" ".join(self.models.notices))
        return ModelStatus("ready", language.title, message, language.remote, host=language.host)

    def _load_sight(self, choice: str) -> ModelStatus | None:
        with self.models.in_use:
            self.models.use_text()
            if not choice:
                return None
            vision = self.models.use_vision(choice)
            try:
                vision.load()
            except Exception:
                self.models.use_text()
                raise
        return ModelStatus("ready", vision.title, remote=bool(vision.host))

    def _not_loaded(self, error: Exception) -> None:
        if isinstance(error, StoppedError):
            if not self.models.stop.is_set():  # Otherwise the run's end does this.
                self.warm_up()
        else:
            lacking = tuple(kind for kind in NEEDED if not self.name_in_use(kind) and is_lacking(kind))
            self.status.send(ModelStatus("unusable", message=without_commands(explain(error)), lacking=lacking))
