"""Whether a site receives the same from an imported Selenium IDE test as from selenium-side-runner.

    npm install --prefix /tmp/runner selenium-side-runner
    python benchmarks/side_runner.py /tmp/runner/node_modules/.bin/selenium-side-runner

It needs `chromium` and `chromedriver` on the PATH. `--record` writes what the runner sent to the file that the
test suite holds webhand to.
"""

import argparse
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parent.parent / "tests"))

from selenium.webdriver import ChromeService

from support.side_site import FOLDER, PASSWORD, PROJECTS, SideSite

WEBHAND = [sys.executable, "-m", "webhand"]
ONLY_RUN_BY_OTHERS = {"Report"}
SECONDS = 300


@contextmanager
def chromedriver() -> Iterator[str]:
    service = ChromeService(shutil.which("chromedriver"))
    service.start()
    try:
        yield service.service_url
    finally:
        service.stop()


def observed(site: SideSite, command: list[str], folder: Path) -> dict[str, object]:
    site.received.clear()
    environment = os.environ | {"WEBHAND_HOME": str(folder / "home"), "WEBHAND_SECRET_PASSWORD": PASSWORD}
    done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, timeout=SECONDS, check=False)
    return {"passed": done.returncode == 0, "received": list(site.received)}


def runner_command(runner: str, server: str, project: Path, test: str) -> list[str]:
    """The runner is given a project whose one suite holds only this test."""
    document = json.loads(project.read_bytes())
    document["suites"][0]["tests"] = [each["id"] for each in document["tests"] if each["name"] == test]
    (single := project.with_name(f"{re.sub(r'[^a-z]', '', test.lower())}.side")).write_text(json.dumps(document))
    options = {"binary": shutil.which("chromium"), "args": ["headless", "no-sandbox", "disable-background-networking"]}
    settings = {"capabilities": {"browserName": "chrome", "goog:chromeOptions": options}, "server": server}
    (config := project.with_name("side.yml")).write_text(json.dumps(settings))
    return [runner, "--config-file", str(config), "--max-workers", "1", str(single)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("runner")
    parser.add_argument("--record", action="store_true")
    arguments = parser.parse_args()
    theirs, differing = {}, 0
    with tempfile.TemporaryDirectory() as name, closing(SideSite()) as site, chromedriver() as server:
        folder = Path(name)
        for project in (site.copy_of(each, folder) for each in PROJECTS):
            command = [*WEBHAND, "import", str(project), "--out", str(folder / "imported"), "--json"]
            environment = os.environ | {
                "WEBHAND_HOME": str(folder / "home"),
                "PYTHON_KEYRING_BACKEND": "keyring.backends.null.Keyring",
            }
            imported = json.loads(subprocess.run(command, env=environment, capture_output=True, check=True).stdout)
            for each in imported["automations"]:
                if (test := each["name"]) in ONLY_RUN_BY_OTHERS:
                    continue
                theirs[test] = observed(site, runner_command(arguments.runner, server, project, test), folder)
                ours = observed(site, [*WEBHAND, "replay", each["file"], "--headless", "--yes"], folder)
                differing += ours != theirs[test]
                print(f"{'same' if ours == theirs[test] else 'DIFFERENT'}: {test}", flush=True)
                if ours != theirs[test]:
                    print(f"  runner:  {theirs[test]}\n  webhand: {ours}")
    if arguments.record:
        (FOLDER / "received.json").write_text(json.dumps(theirs, indent=2, ensure_ascii=False) + "\n", encoding="utf-8")
    print(f"{len(theirs) - differing} of {len(theirs)} tests are the same.")
    sys.exit(bool(differing))


if __name__ == "__main__":
    main()
