"""Plain-English steps on real widget libraries. Each page judges its own steps.

    .venv/bin/python benchmarks/widgets/run.py [--browser chrome] [PAGE ...]

Needs npm. The libraries go into the user's cache folder.
"""

import argparse
import os
import subprocess
import tempfile
import threading
import tomllib
from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

from platformdirs import user_cache_path

from webhand.core.interaction import StopSignal, Unattended
from webhand.core.values import Values
from webhand.runtime.models import Models
from webhand.runtime.requests import StepsRequest
from webhand.runtime.session import NewBrowser, Session, open_session

HERE = Path(__file__).parent
LIBRARIES = user_cache_path("webhand") / "widget-libraries"
PACKAGES = {
    "jquery": "3.8.0",
    "jquery-ui-dist": "1.13.3",
    "select2": "4.1.0-rc.0",
    "flatpickr": "4.6.13",
    "bootstrap": "5.3.9",
    "quill": "2.0.3",
    "react": "18.3.1",
    "react-dom": "18.3.1",
    "@mui/material": "5.18.0",
    "ag-grid-community": "36.3.0",
    "handsontable": "18.1.1",
    "codemirror": "6.0.2",
    "codemirror5": "npm:codemirror@5.65.21",
    "tom-select": "2.7.0",
    "sortablejs": "1.15.7",
}


class Handler(SimpleHTTPRequestHandler):
    def translate_path(self, path: str) -> str:
        self.directory = str(LIBRARIES / "node_modules" if path.startswith("/lib/") else HERE / "pages")
        return super().translate_path(path.removeprefix("/lib"))

    def log_message(self, *_: Any) -> None:
        pass


def install() -> None:
    if not all((LIBRARIES / "node_modules" / name).is_dir() for name in PACKAGES):
        LIBRARIES.mkdir(parents=True, exist_ok=True)
        wanted = [f"{name}@{version}" for name, version in PACKAGES.items()]
        subprocess.run(["npm", "install", "--prefix", LIBRARIES, "--ignore-scripts", "--no-audit", *wanted], check=True)


def verdicts(session: Session, address: str, steps: list[list[Any]]) -> Iterator[str]:
    session.visit(address)
    for instruction, *judged in steps:
        last = session.run(StepsRequest([instruction], Values())).steps[-1]
        session.page.driver.switch_to.default_content()
        seen = session.page.driver.execute_script("return seen[arguments[0]]", judged[0]) if judged else None
        if last.success:
            verdict = "passed" if judged and seen == judged[1] else "wrongly called done"
        else:
            verdict = "failed" if judged else "refused"
        detail = "" if verdict == "passed" else f"  [page saw {seen!r}] {last.message}"
        print(f"  {verdict:8} {last.seconds:5.1f} s  {instruction}{detail}", flush=True)
        yield verdict


def main() -> None:
    pages = tomllib.loads((HERE / "steps.toml").read_text(encoding="utf-8"))
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--browser", default="embedded")
    parser.add_argument("pages", nargs="*", default=list(pages))
    options = parser.parse_args()
    install()
    server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    tally: Counter[str] = Counter()
    with tempfile.TemporaryDirectory() as home:
        os.environ["WEBHAND_HOME"] = home
        with (
            closing(Models(StopSignal())) as models,
            open_session(NewBrowser(options.browser), models, Unattended(approves=True)) as session,
        ):
            for name in options.pages:
                print(name, flush=True)
                tally.update(verdicts(session, f"http://127.0.0.1:{server.server_port}/{name}.html", pages[name]))
    passed, total = tally["passed"], sum(len(step) > 1 for name in options.pages for step in pages[name])
    print(
        f"{passed} of {total} steps passed ({passed / total:.0%}); {tally['wrongly called done']} wrongly called done; "
        f"{tally['refused']} of {tally.total() - total} impossible steps refused"
    )


if __name__ == "__main__":
    main()
