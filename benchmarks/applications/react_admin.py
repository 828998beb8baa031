"""A single-page back office on react-admin, bundled from npm's packages, and the REST back end that it talks to."""

import json
import shutil
import time
from collections.abc import Iterator
from contextlib import contextmanager
from hashlib import sha256
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Lock, Thread
from typing import Any
from urllib.parse import parse_qsl, urlsplit
from uuid import uuid4

from . import hosting
from .hosting import LOOPBACK, Records

SOURCE = hosting.SEED / "react-admin"
PAGE = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Larkfield Office Supplies</title>
<body style="margin: 0"><div id="root" data-version="{version}"></div><script src="/office.js"></script></body>
</html>"""
UNDO_SECONDS = 5.5
"""react-admin offers to undo an edit or a deletion, and sends it only when that offer has faded."""

Row = dict[str, Any]


class Office(ThreadingHTTPServer):
    def __init__(self, bundle: Path) -> None:
        super().__init__((LOOPBACK, 0), Requests)
        self.address = f"http://{LOOPBACK}:{self.server_port}"
        self.cookies: dict[str, str] = {}
        self.bundle = bundle.read_bytes()
        self.lock = Lock()
        self.reset()

    def reset(self) -> None:
        with self.lock:
            self.tables: dict[str, dict[int, Row]] = {
                table: {row["id"]: row for row in rows} for table, rows in hosting.seed("react-admin").items()
            }
            self.last_ids = {table: max(rows) for table, rows in self.tables.items()}
            self.version = uuid4().hex
            self.visited = False

    def records(self) -> Records:
        """Call it with the page still open: a change that can still be undone is only in the browser."""
        if self.visited:
            time.sleep(UNDO_SECONDS)
        with self.lock:
            return {
                f"{table.removesuffix('s')}/{number}": self._as_seen(row)
                for table, rows in self.tables.items()
                for number, row in rows.items()
            }

    def select(self, table: str, filters: Row) -> list[Row]:
        words = filters.pop("q", "").casefold()
        return [
            row
            for row in self.tables[table].values()
            if words in "\n".join(self._as_seen(row).values()).casefold()
            and all(_matches(row.get(field), wanted) for field, wanted in filters.items())
        ]

    def _as_seen(self, row: Row) -> dict[str, str]:
        fields = {field: _as_text(value) for field, value in row.items() if field != "id"}
        if "number" in fields:
            fields["name"] = fields.pop("number")
        fields.setdefault("name", fields.get("text", ""))
        for field in row:
            if field.endswith("_id"):
                del fields[field]
                kind = field.removesuffix("_id")
                fields[kind] = self.tables[f"{kind}s"].get(row[field], {}).get("name", "")
        return fields


class Requests(BaseHTTPRequestHandler):
    """The dialect of ra-data-simple-rest."""

    server: Office

    def answer(self) -> None:
        url = urlsplit(self.path)
        with self.server.lock:
            tables = self.server.tables
            match self.command, url.path.strip("/").split("/"):
                case "GET", [""]:
                    self.server.visited = True
                    self._send(PAGE.format(version=self.server.version).encode(), "text/html")
                case "GET", ["office.js"]:
                    self._send(self.server.bundle, "text/javascript")
                case "GET", ["api", table] if table in tables:
                    self._list(table, {name: json.loads(value) for name, value in parse_qsl(url.query)})
                case "POST", ["api", table] if table in tables:
                    number = self.server.last_ids[table] = self.server.last_ids[table] + 1
                    tables[table][number] = self._body() | {"id": number}
                    self._send_json(tables[table][number])
                case _, ["api", table, key] if key.isdecimal() and int(key) in tables.get(table, ()):
                    row = tables[table][int(key)]
                    if self.command == "PUT":
                        row.update(self._body(), id=row["id"])
                    elif self.command == "DELETE":
                        del tables[table][row["id"]]
                    self._send_json(row)
                case _:
                    self.send_error(HTTPStatus.NOT_FOUND)

    do_GET = do_POST = do_PUT = do_DELETE = answer

    def log_message(self, format: str, *args: Any) -> None:
        """Keeps requests out of the benchmark's output."""

    def _list(self, table: str, query: Row) -> None:
        rows = self.server.select(table, query.get("filter", {}))
        field, order = query.get("sort", ("id", "ASC"))
        rows.sort(key=lambda row: (row.get(field) is not None, row.get(field)), reverse=order == "DESC")
        first, last = query.get("range", (0, len(rows)))
        self._send_json(rows[first : last + 1], ("Content-Range", f"{table} {first}-{last}/{len(rows)}"))

    def _body(self) -> Row:
        return dict(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))

    def _send_json(self, value: object, *headers: tuple[str, str]) -> None:
        self._send(json.dumps(value).encode(), "application/json", *headers)

    def _send(self, body: bytes, media_type: str, *headers: tuple[str, str]) -> None:
        self.send_response(HTTPStatus.OK)
        for header in (("Content-Type", media_type), ("Content-Length", str(len(body))), *headers):
            self.send_header(*header)
        self.end_headers()
        self.wfile.write(body)


@contextmanager
def open_application(folder: Path) -> Iterator[Office]:
    """Its data is in memory, so the folder stays unused."""
    with Office(_install()) as office:
        Thread(target=office.serve_forever, daemon=True).start()
        try:
            yield office
        finally:
            office.shutdown()


def _install() -> Path:
    digest = sha256(b"".join(path.read_bytes() for path in sorted(SOURCE.iterdir()))).hexdigest()
    root = hosting.INSTALLED / f"react-admin-{digest[:12]}"
    if not hosting.is_installed(root):
        with hosting.installing(root):
            shutil.copytree(SOURCE, root)
            hosting.output_of("npm", "install", "--ignore-scripts", "--no-audit", "--no-fund", folder=root)
            options = ("--bundle", "--minify", "--jsx=automatic", "--outfile=office.js")
            hosting.output_of(root / "node_modules/.bin/esbuild", "office.jsx", *options, folder=root)
            shutil.rmtree(root / "node_modules")
    return root / "office.js"


def _matches(value: object, wanted: object) -> bool:
    if isinstance(wanted, list):
        return value in wanted
    if isinstance(wanted, str):
        return wanted.casefold() in _as_text(value).casefold()
    return value == wanted


def _as_text(value: object) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, list):
        return ", ".join(sorted(value))
    return "" if value is None else str(value)
