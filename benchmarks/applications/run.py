"""Runs office tasks through the agent on real applications, which it installs and starts on loopback.

python -m benchmarks.applications.run redmine gitea --plans labelled --verbose
"""

import argparse
import os
import signal
import sys
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from dataclasses import replace
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import urljoin

from diskcache import Cache

from webhand.agent.briefing import Roles
from webhand.automation.browser_reset import BrowserReset
from webhand.core.errors import WebhandError
from webhand.core.interaction import StopSignal
from webhand.core.steps import Plan, RunEvent
from webhand.core.values import spell
from webhand.evaluation.browsers import Browsers
from webhand.evaluation.task import Setting
from webhand.runtime.models import Models
from webhand.runtime.requests import ObjectiveRequest
from webhand.runtime.session import Session

from .hosting import Application
from .judge import judge
from .models import REPLIES, CachedModel, LabelledPlanner
from .report import Result, describe, totals
from .task import KINDS, Task, applications, load


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    add = parser.add_argument
    add("applications", nargs="+", choices=applications())
    add("--plans", choices=("model", "labelled"), default="model", help="who writes each task's first plan")
    add("--model", metavar="ID")
    add("--only", type=lambda text: text.split(","), metavar="ID,ID", help="whole ids, or their numbers: 07,12")
    add("--kind", choices=KINDS)
    add("--out", type=argparse.FileType("w", encoding="utf-8"), metavar="FILE.jsonl")
    add("--verbose", action="store_true", help="print each task's plan, steps and final message")
    add("--no-cache", action="store_true", help="always ask the model, as timings need")
    add("--fresh", action="store_true", help="give each task an empty data folder, so that no site is known")
    add("--data", type=Path, metavar="FOLDER", help="keep webhand's data folders here, to read their logs")
    add("--time-limit", type=float, default=300, metavar="SECONDS", help="for each task")
    options = parser.parse_args()
    chosen = {name: [task for task in load(name) if _is_chosen(task, options)] for name in options.applications}
    options.tasks = {name: tasks for name, tasks in chosen.items() if tasks}
    if not options.tasks:
        parser.error("no task of those applications fits --only and --kind")
    return options


def _is_chosen(task: Task, options: argparse.Namespace) -> bool:
    is_named = not options.only or any(each in (task.id, task.id.rpartition("-")[2]) for each in options.only)
    return is_named and options.kind in (None, task.kind)


def start_afresh(session: Session, application: Application) -> None:
    """Restore the data, and leave the browser signed in with nothing else stored."""
    driver = session.page.driver
    driver.get(urljoin(application.address, "/robots.txt"))  # Cookies need a page of the site. This one sends nothing.
    application.reset()
    driver.execute_script("localStorage.clear(); sessionStorage.clear()")
    driver.delete_all_cookies()
    for name, value in application.cookies.items():
        driver.add_cookie({"name": name, "value": value, "path": "/"})


@contextmanager
def time_limit(session: Session, seconds: float) -> Iterator[None]:
    def expire() -> None:
        session.models.stop.set()
        session.interrupt()

    (timer := threading.Timer(seconds, expire)).start()
    try:
        yield
    finally:
        timer.cancel()


def attempt(task: Task, application: Application, session: Session, options: argparse.Namespace) -> Result:
    start_afresh(session, application)
    before = application.records()
    session.visit(application.address)
    roles = Roles.played_by(model := session.models.language)
    if options.plans == "labelled":
        roles = replace(roles, planner=LabelledPlanner(model, task.plan))
    events: list[RunEvent] = []
    started = time.monotonic()
    with time_limit(session, options.time_limit):
        run = session.run(ObjectiveRequest(spell(task.say), roles=roles, screenshots=False), events.append)
    seconds = time.monotonic() - started
    if run.status == "stopped" and not session.models.stop.is_set():
        raise KeyboardInterrupt  # The session took it for the Stop button.
    # The agent's last page is still open, since an application may hold a change back while it offers to undo it.
    verdict = judge(task, before, application.records(), status=run.status, answer=run.answer or "")
    plans = [event for event in events if isinstance(event, Plan)]
    return Result(
        **task.model_dump(include={"id", "kind", "language", "say"}),
        model=model.name,
        plans=options.plans,
        ok=verdict.ok,
        status=run.status,
        false_done=verdict.false_done,
        unasked=verdict.unasked,
        reason=verdict.reason,
        seconds=round(seconds, 1),
        plan=[f"{item.words} ({item.state})" for item in plans[-1].items] if plans else [],
        steps=[describe(step) for step in run.steps],
        message=run.answer or (run.steps[-1].message if run.steps else ""),
    )


def attempt_all(
    name: str, tasks: Sequence[Task], browsers: Browsers, folder: Path, options: argparse.Namespace
) -> Iterator[Result]:
    module = import_module(f".{name.replace('-', '_')}", __package__)
    homes = options.data / folder.name if options.data else folder / "homes"
    (folder / name).mkdir()
    with module.open_application(folder / name) as application:
        for task in tasks:
            os.environ["WEBHAND_HOME"] = str(homes / (task.id if options.fresh else name))
            session, is_sound = browsers.lend(), False
            try:
                tabs = BrowserReset(session.page, application.address)
                result = attempt(task, application, session, options)
                if is_sound := result.status != "stopped":
                    tabs.tidy()
            finally:
                browsers.take_back(session, reuse=is_sound)
            yield result


def main() -> None:
    options = parse_options()
    results: dict[str, list[Result]] = {name: [] for name in options.tasks}
    with ExitStack() as stack:
        folder = Path(stack.enter_context(TemporaryDirectory(prefix="webhand-applications-")))
        os.environ["WEBHAND_HOME"] = str(folder / "home")
        models = stack.enter_context(closing(Models(StopSignal(), options.model)))
        if options.no_cache:  # Loading is no part of a task's time.
            models.language.load()
            models.embedder.load()
        else:
            models.language = CachedModel(models.language, stack.enter_context(Cache(REPLIES)))
        browsers = stack.enter_context(closing(Browsers(Setting(out=folder), models, folder / "downloads")))
        print(f"Model: {models.language.name}. Embedder: {models.embedder.name}. Plans: {options.plans}.", flush=True)
        for name, tasks in options.tasks.items():
            with closing(attempt_all(name, tasks, browsers, folder, options)) as attempts:
                for result in attempts:
                    results[name].append(result)
                    print(result.line(), result.details() if options.verbose else "", sep="\n", end="", flush=True)
                    if options.out:
                        print(result.model_dump_json(), file=options.out, flush=True)
    if len(results) > 1:
        results["all"] = [result for each in results.values() for result in each]
    print("", *(totals(name, each) for name, each in results.items()), sep="\n")


if __name__ == "__main__":
    for ending in (signal.SIGTERM, signal.SIGHUP):
        signal.signal(ending, signal.default_int_handler)  # So that the servers are stopped then too.
    try:
        main()
    except WebhandError as error:
        sys.exit(str(error))
    except KeyboardInterrupt:
        sys.exit("Stopped.")
