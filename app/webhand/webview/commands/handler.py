"""The shape of a command."""

from collections.abc import Callable, Coroutine
from typing import Any

from webhand.webview.frames import ELEMENT, Reference
from webhand.webview.session import Session

Params = dict[str, Any]
Handler = Callable[[Session, Params], Coroutine[Any, Any, Any]]


def element_of(params: Params) -> Reference:
    return {ELEMENT: params["id"]}
