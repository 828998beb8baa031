"""Opens the models. Opening is cheap and never fails: a model loads, or says why it cannot, at first use."""

import os
from typing import TypeAlias

from webhand.core.control import StopSignal
from webhand.inference.local import LocalEmbedder, LocalModel
from webhand.inference.server import ServerModel

OpenModel: TypeAlias = LocalModel | ServerModel
OpenEmbedder: TypeAlias = LocalEmbedder


def open_model(choice: str | None, stop: StopSignal) -> OpenModel:
    """The choice is a catalogue name, a GGUF file, or the address of an OpenAI-compatible server."""
    choice = choice or os.environ.get("WEBHAND_MODEL")
    if choice and choice.lower().startswith(("http://", "https://")):
        return ServerModel(choice, stop)
    return LocalModel(choice, stop)


def open_embedder(choice: str | None, stop: StopSignal) -> OpenEmbedder:
    """The choice is a catalogue name, or a folder that holds a sentence-transformers model."""
    return LocalEmbedder(choice or os.environ.get("WEBHAND_EMBEDDER"), stop)
