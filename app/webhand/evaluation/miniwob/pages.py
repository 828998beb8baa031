"""MiniWoB++'s pages on loopback. The server keeps each episode's reward, where the agent cannot reach it."""

import secrets
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from http import HTTPStatus
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from importlib.util import find_spec
from math import isfinite
from pathlib import Path
from urllib.parse import urlsplit

from webhand.core.errors import SetupError

TASKS_FOLDER = "miniwob"


def installed_pages() -> Path:
    """Found without importing the package, which would load Gymnasium."""
    spec = find_spec("miniwob")
    if spec is None or spec.origin is None:
        raise SetupError("MiniWoB++'s pages are not installed. In webhand's environment, run: pip install miniwob")
    return Path(spec.origin).with_name("html")


class Pages(ThreadingHTTPServer):
    """A task's page is served once for each ticket, so that reloading it starts no second episode."""

    def __init__(self, folder: Path) -> None:
        super().__init__(("127.0.0.1", 0), partial(_Handler, directory=folder))
        self.folder = folder
        self.unused: set[str] = set()
        self.rewards: dict[str, float] = {}

    def has(self, task: str) -> bool:
        return (self.folder / TASKS_FOLDER / f"{task}.html").is_file()

    def new_ticket(self) -> str:
        ticket = secrets.token_hex(8)
        self.unused.add(ticket)
        return ticket

    def address(self, task: str, ticket: str) -> str:
        return f"http://127.0.0.1:{self.server_port}/{TASKS_FOLDER}/{task}.html?{ticket}"

    def handle_error(self, request: object, client_address: object) -> None:
        """Ignore errors, since a browser drops its connections whenever it leaves a page."""


@contextmanager
def serving(folder: Path) -> Iterator[Pages]:
    with Pages(folder) as pages:
        threading.Thread(target=pages.serve_forever, args=(0.05,), daemon=True).start()
        try:
            yield pages
        finally:
            pages.shutdown()


class _Handler(SimpleHTTPRequestHandler):
    server: Pages

    def do_GET(self) -> None:
        path, ticket = Path(self.translate_path(self.path)), urlsplit(self.path).query
        if "Reward" in self.headers:
            self._note_reward(ticket)
        elif path.is_dir():
            self.send_error(HTTPStatus.NOT_FOUND)
        elif path.parent.name == TASKS_FOLDER and path.suffix == ".html" and ticket not in self.server.unused:
            self.send_error(HTTPStatus.GONE, explain="This page cannot be opened again")
        else:
            self.server.unused.discard(ticket)
            super().do_GET()

    def _note_reward(self, ticket: str) -> None:
        """The page reports that its episode has ended. Only the first report counts."""
        with suppress(ValueError):
            if isfinite(reward := float(self.headers["Reward"])):
                self.server.rewards.setdefault(ticket, reward)
        self.send_response(HTTPStatus.NO_CONTENT)
        self.end_headers()

    def log_message(self, format: str, *args: object) -> None:
        pass
