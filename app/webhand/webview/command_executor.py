"""Answers Selenium's commands in place of a driver program, so no port gives control of the browser."""

import base64
import logging
import time
from concurrent.futures import CancelledError, Future
from typing import Any

from selenium.webdriver.remote.command import Command

from webhand.webview.commands import HANDLERS
from webhand.webview.driver_state import DriverState
from webhand.webview.errors import CommandError
from webhand.webview.tabs import Tabs

_STALL_SECONDS = 60
_log = logging.getLogger(__name__)


class CommandExecutor:
    """Call it from any thread but Qt's, which does the work."""

    def __init__(self, tabs: Tabs) -> None:
        self._session = DriverState(tabs)
        self._scheduler = tabs.context.scheduler
        self._calls: set[Future[Any]] = set()
        self._is_shut_down = False

    def execute(self, command: str, params: dict[str, Any] | None) -> dict[str, Any]:
        try:
            return {"value": self._answer(command, params or {})}
        except CommandError as error:
            return error.response()
        except Exception as error:
            _log.debug("The command %s failed", command, exc_info=True)
            return CommandError("unknown error", repr(error)).response()

    def close(self) -> None:
        """Selenium calls this on quitting. The browser belongs to its window and stays open."""

    def shut_down(self) -> None:
        self._is_shut_down = True
        self._abandon_calls()

    def _answer(self, command: str, params: dict[str, Any]) -> Any:
        if command == Command.QUIT:
            return None
        if self._is_shut_down:
            raise CommandError("invalid session id", "the browser is closed")
        if command == Command.NEW_SESSION:
            capabilities = params["capabilities"]["alwaysMatch"]
            self._session.timeouts.update(capabilities.get("timeouts", {}))
            return {"sessionId": "embedded", "capabilities": {**capabilities, "browserName": "webhand"}}
        if command == "webhand:encode":  # on the caller's thread, so that Qt's can go on with the next step
            return base64.b64encode(self._session.grabbed.pop(params["number"]).png()).decode()
        if command not in HANDLERS:
            raise CommandError("unknown command", f"the built-in browser has no command {command}")
        if command == "webhand:interrupt":
            self._abandon_calls()
        return self._wait_for(self._scheduler.submit(HANDLERS[command](self._session, params)))

    def _wait_for(self, call: Future[Any]) -> Any:
        """Commands keep their own time-outs. This one covers a Qt thread that has stopped."""
        self._calls.add(call)
        try:
            while True:
                try:
                    return call.result(_STALL_SECONDS)
                except TimeoutError:
                    if time.monotonic() - self._scheduler.last_turn >= _STALL_SECONDS:
                        raise CommandError("timeout", "the browser does not answer") from None
        except CancelledError:
            raise CommandError("unknown error", "the command was abandoned") from None
        finally:
            call.cancel()
            self._calls.discard(call)

    def _abandon_calls(self) -> None:
        for call in self._calls.copy():
            call.cancel()
