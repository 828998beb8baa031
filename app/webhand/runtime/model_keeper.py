"""Loading, choosing and downloading models behind the window."""

from typing import Literal, NamedTuple

from webhand.core.control import StopSignal
from webhand.core.errors import StoppedError
from webhand.inference import catalog
from webhand.runtime.failures import explain, without_commands
from webhand.runtime.models import Models
from webhand.runtime.observing import Notifier, Observed
from webhand.runtime.worker import Post, Worker


class ModelStatus(NamedTuple):
    stage: Literal["loading", "ready", "unusable"]
    title: str = ""
    message: str = ""
    """The notice of a fallback, or why the model cannot be used."""
    remote: bool = False


class Transfer(NamedTuple):
    what: str
    share: float


class ModelKeeper:
    def __init__(self, stop: StopSignal, post: Post, model: str | None, embedder: str | None) -> None:
        self.models = Models(stop, model, embedder)
        self.status = Observed(ModelStatus("loading"))
        self.sight: Observed[ModelStatus | None] = Observed(None)
        """The vision model. None in text mode."""
        self.sight_chosen: Notifier[str] = Notifier()
        self.download: Observed[Transfer | None] = Observed(None)
        self.chosen: Notifier[str] = Notifier()
        self.failures: Notifier[Exception] = Notifier()
        self._post = post
        self._cancelled = StopSignal()
        self._closing = False
        self._worker = Worker("models", post)

    @property
    def closed(self) -> bool:
        return not self._worker.alive

    def warm_up(self) -> None:
        """Load the models unless they are ready, or known to be unusable."""
        stage = self.status.value.stage
        if stage == "loading" or (stage == "ready" and not self.models.loaded):
            self._reload()

    def choose(self, choice: str) -> None:
        """Use a catalogue name, a GGUF file or a server from now on. A bad file leaves the present model in use."""

        def changed(_: None) -> None:
            self.chosen.send(choice)
            self._reload()

        def refused(error: Exception) -> None:
            self.failures.send(error)
            if before.stage == "unusable":
                self.status.send(before._replace(message=""))
            else:
                self._reload()

        before = self.status.value
        self.status.send(ModelStatus("loading"))
        self._worker.submit(lambda: self.models.change(choice), changed, refused)

    def look_with(self, choice: str) -> None:
        """Use that vision model from now on. With none, or one that does not load, read the page's text."""

        def changed(status: ModelStatus | None) -> None:
            self.sight.send(status)
            self.sight_chosen.send(choice)

        def refused(error: Exception) -> None:
            self.sight.send(None)
            self.failures.send(error)

        self.sight.send(ModelStatus("loading") if choice else None)
        self._worker.submit(lambda: self._load_sight(choice), changed, refused)

    def fetch(self, entry: catalog.Entry) -> None:
        """Download the model, and an embedder if there is none, and use it."""

        def fetched(_: None) -> None:
            self.download.send(None)
            (self.look_with if entry.kind == "vision" else self.choose)(entry.name)

        def failed(error: Exception) -> None:
            self.download.send(None)
            self.failures.send(error)

        self._cancelled.clear()
        self.download.send(Transfer(f"Getting {entry.title}", 0))
        self._worker.submit(lambda: self._install(entry), fetched, failed)

    def cancel_download(self) -> None:
        self._cancelled.set()

    def close(self) -> None:
        self._closing = True
        self._cancelled.set()
        self.models.stop.set()
        self._worker.submit(self.models.close, lambda _: None, self.failures.send)
        self._worker.close()

    def _reload(self) -> None:
        if not self._closing:
            self._worker.submit(self._load, self.status.send, self._not_loaded)

    def _load(self) -> ModelStatus:
        language = self.models.language
        language.load()
        self.models.embedder.load()
        return ModelStatus("ready", language.title, without_commands(" ".join(self.models.notices)), language.remote)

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
        return ModelStatus("ready", vision.title, remote=vision.remote)

    def _not_loaded(self, error: Exception) -> None:
        if isinstance(error, StoppedError):
            if not self.models.stop.is_set():  # Otherwise the run's end does this.
                self.warm_up()
        else:
            self.status.send(ModelStatus("unusable", message=without_commands(explain(error))))

    def _install(self, entry: catalog.Entry) -> None:
        from webhand.inference.installing import install, install_default

        install_default("embedder", lambda _: self._progress, warn=lambda _: None)
        install(entry, self._progress)

    def _progress(self, what: str, done: int, total: int) -> None:
        self._cancelled.check()
        self._post(lambda: self.download.send(Transfer(what, done / max(total, 1))))
