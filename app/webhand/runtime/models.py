"""The language model and the embedder that runs share."""

from webhand.core.control import StopSignal
from webhand.inference.loading import open_embedder, open_model


class Models:
    """Cheap to make: each loads at its first use."""

    def __init__(self, stop: StopSignal, model: str | None = None, embedder: str | None = None) -> None:
        self.stop = stop
        self.language = open_model(model, stop)
        self.embedder = open_embedder(embedder, stop)

    @property
    def loaded_name(self) -> str | None:
        return self.language.name if self.language.loaded else None

    @property
    def notices(self) -> list[str]:
        """What the person should know about the models in use, such as a fallback."""
        return [model.notice for model in (self.language, self.embedder) if model.loaded and model.notice]

    def close(self) -> None:
        self.language.close()
        self.embedder.close()
