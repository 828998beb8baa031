"""Saved pages, served on loopback in such a way that they run nothing and fetch nothing."""

import re
import secrets
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from webhand.browser.page import Page

POLICY = "default-src 'none'; style-src 'unsafe-inline'; img-src data:; form-action 'none'"
# The content policy covers neither of these.
ESCAPES = re.compile(rb"""http-equiv(?=\s*=\s*["']?refresh)|rel(?=\s*=\s*["']?(?:preconnect|dns-prefetch))""", re.I)


class SavedPages(ThreadingHTTPServer):
    def __init__(self, page: Page) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self._page = page
        self.served: dict[str, bytes] = {}

    def show(self, html: bytes) -> None:
        path = f"/{secrets.token_hex(8)}"
        self.served = {path: ESCAPES.sub(b"data-removed", html)}
        self._page.driver.get(f"http://127.0.0.1:{self.server_port}{path}")


@contextmanager
def saved_pages(page: Page) -> Iterator[SavedPages]:
    with SavedPages(page) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()


class _Handler(BaseHTTPRequestHandler):
    server: SavedPages

    def do_GET(self) -> None:
        html = self.server.served.get(self.path)
        if html is None:
            self.send_error(404)
            return
        is_utf8 = html.decode(errors="ignore").encode() == html
        self.send_response(200)
        self.send_header("Content-Type", "text/html; charset=utf-8" if is_utf8 else "text/html")
        self.send_header("Content-Security-Policy", POLICY)
        self.end_headers()
        self.wfile.write(html)

    def log_message(self, format: str, *args: object) -> None:
        pass
