"""The site that the sample Selenium IDE projects use, which notes all that it is sent."""

import json
from pathlib import Path
from urllib.parse import parse_qsl, urlsplit

from support.site import Site

FOLDER = Path(__file__).parent.parent / "automation" / "side"
PROJECTS = sorted((FOLDER / "projects").glob("*.side"))
PASSWORD = "tern-Lantern-88"
_HTML = {"Content-Type": "text/html; charset=utf-8"}
_AGAIN = "<a href=/order.html>Start another</a>"


class SideSite(Site):
    def __init__(self):
        super().__init__()
        self.received = []
        for file in (FOLDER / "site").iterdir():
            self.file(file.read_bytes(), f"/{file.name}", _HTML if file.suffix == ".html" else None)
        self.route("/log", self._take)
        self.route("/save", self._take)

    def copy_of(self, project, folder):
        """The project, with this site as its base URL."""
        (copy := folder / project.name).write_text(json.dumps(json.loads(project.read_bytes()) | {"url": self.url("")}))
        return copy

    def _take(self, request):
        address = urlsplit(request.path)
        fields = parse_qsl(request.body.decode() or address.query, keep_blank_values=True)
        self.received.append(f"{request.command} {address.path} {'&'.join(map('='.join, fields))}")
        if ("name", "Nobody") in fields:
            return 422, _HTML, f"<title>Refused</title><p role=alert>That name is not allowed.</p>{_AGAIN}".encode()
        return 200, _HTML, f"<title>Saved</title><h1>Thank you</h1>{_AGAIN}".encode()


def project_file(folder, tests, url="https://example.org/shop/"):
    """`tests` has each name's commands, as `command | target | value` or as they stand in the file."""

    def stored(command):
        cells = ("command", "target", "value")
        return dict(zip(cells, command.split(" | "), strict=False)) if isinstance(command, str) else command

    listed = [{"name": name, "commands": [*map(stored, commands)]} for name, commands in tests.items()]
    (file := folder / "project.side").write_text(json.dumps({"version": "2.0", "url": url, "tests": listed}))
    return file
