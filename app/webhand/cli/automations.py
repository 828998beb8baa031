"""`webhand replay`, `webhand export` and `webhand gherkin`."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from datetime import datetime
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, NoReturn

import typer

from webhand.cli import options
from webhand.cli.output import finish, note, print_json, result_json, show_progress
from webhand.cli.terminal import person_at_terminal
from webhand.core.addresses import normalise_address
from webhand.core.control import StopSignal
from webhand.core.errors import SetupError
from webhand.core.steps import RunResult, StepEvent
from webhand.core.values import Values, secret_variable
from webhand.runtime.inputs import find_secret

if TYPE_CHECKING:
    from webhand.automation.format import Automation
    from webhand.automation.groups import Verdict
    from webhand.runtime.session import Session


class Format(StrEnum):
    SELENIUM = "selenium"
    PYTEST = "pytest"


def replay_files(
    files: Sequence[Path],
    run: Callable[..., RunResult],
    *,
    url: str | None,
    assignments: list[str] | None,
    strict: bool,
    report: Path | None,
    as_json: bool,
) -> None:
    """Run a saved automation again. Repairs are saved in its file once the run succeeds."""
    from webhand.automation.files import load_automation
    from webhand.automation.groups import write_report
    from webhand.automation.variables import values_for_group

    automations = [load_automation(path) for path in files]
    values = values_for_group(automations, options.variables_from(assignments), find_secret)
    start = url and normalise_address(url)
    verdicts: list[Verdict] = []
    for path, automation, own_values in zip(files, automations, values, strict=True):
        verdicts.append(_replay_file(path, automation, own_values, run, start=start, strict=strict))
        if verdicts[-1].result.status == "stopped":
            break
    if report:
        write_report(verdicts, report)
    if len(files) > 1:
        _finish_group("automations", verdicts, {}, as_json=as_json)
    finish(verdicts[0].result, as_json=as_json)


def export(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A saved automation.")],
    out: Annotated[Path, typer.Option("--out", metavar="FILE", dir_okay=False, help="The Python file to write.")],
    kind: Annotated[Format, typer.Option("--format", help="A script, or a test.")] = Format.SELENIUM,
    as_json: options.AsJson = False,
) -> None:
    """Write an automation as Python that needs only Selenium and Chrome."""
    from webhand.automation.files import load_automation
    from webhand.export.scripts import export_automation

    if out.resolve() == file.resolve():
        raise SetupError(f"That would overwrite {file.name} itself. Give --out another name, ending in .py.")
    export_automation(load_automation(file), "selenium" if kind is Format.SELENIUM else "pytest", out)
    if as_json:
        print_json({"status": "done", "file": str(out)})
    else:
        print(f"Wrote {out}.")


def gherkin(
    file: Annotated[Path, typer.Argument(metavar="FEATURE", help="A Gherkin feature file.")],
    url: Annotated[str, typer.Option("--url", metavar="URL", help="The page that each scenario starts on.")],
    out: Annotated[Path, typer.Option("--out", metavar="FILE", dir_okay=False, help="The pytest file to write.")],
    assignments: options.Assignments = None,
    headless: options.Headless = False,
    as_json: options.AsJson = False,
    yes: options.Yes = False,
    model: options.Model = None,
    embedder: options.Embedder = None,
    browser: options.Browser = "embedded",
) -> None:
    """Perform every scenario, write them as pytest tests, and run those to prove that they pass."""
    from webhand.export.scripts import pytest_file
    from webhand.gherkin.features import read_feature
    from webhand.gherkin.passwords import FeatureValues
    from webhand.gherkin.performing import perform_feature
    from webhand.gherkin.proof import run_tests
    from webhand.runtime.models import Models
    from webhand.storage.files import write_atomically

    if out.suffix != ".py":
        raise SetupError("pytest runs only files whose names end in .py. Give --out such a name.")
    feature, start = read_feature(file), normalise_address(url)
    given = options.variables_from(assignments)
    values = FeatureValues(given)
    models, person = Models(StopSignal(), model, embedder), person_at_terminal(yes=yes, headless=headless)
    performed = list(
        perform_feature(
            feature, start, values.for_scenario, models, person, show_progress, browser=browser, headless=headless
        )
    )
    verdicts = [verdict for verdict, _ in performed]
    if not all(verdict.passed for verdict in verdicts):
        note(f"{out} was not written, since a scenario could not be performed.")
        _finish_group("scenarios", verdicts, {"file": None}, as_json=as_json)
    automations = [automation for _, automation in performed]
    write_atomically(out, pytest_file(feature.name, automations).encode())
    note(f"Wrote {out}. Running it.")
    if values.passwords:
        note(f"It holds no password. To run it yourself, set {', '.join(map(secret_variable, values.passwords))}.")
    # Any of those given may have been typed as a password.
    proof = run_tests(out, len(automations), secrets=given | values.passwords)
    for line in proof.output.splitlines()[-20:]:
        note(line)
    _finish_group(
        "scenarios", verdicts, {"file": str(out), "pytest": proof.output}, as_json=as_json, proven=proof.passed
    )


def _replay_file(
    path: Path,
    automation: "Automation",
    values: Values,
    run: "Callable[[Callable[[Session], Iterator[StepEvent]]], RunResult]",
    *,
    start: str | None,
    strict: bool,
) -> "Verdict":
    from webhand.automation.files import replace_automation
    from webhand.automation.groups import Verdict
    from webhand.storage.history import History

    started, replays = datetime.now(), []
    wanted = automation.model_copy(update={"start": start or automation.start})

    def job(session: "Session") -> Iterator[StepEvent]:
        replays.append(session.replay(wanted, strict=strict))
        return replays[0].run(values)

    result = run(job)
    if not replays:
        return Verdict(automation.name, result)
    [done] = replays
    result = replace(
        result, answer="\n".join(f"{name}: {', '.join(texts)}" for name, texts in done.results.items()) or None
    )
    try:
        History().add(automation.name, result, started, path.absolute(), done.results)
        if done.repaired:
            replace_automation(path, automation, done.repaired.model_copy(update={"start": automation.start}))
            note(f"Saved the repairs in {path}.")
    except SetupError as error:
        note(str(error))  # The run itself is done, and must not look as if it should be repeated.
    return Verdict(automation.name, result, done.repairs)


def _finish_group(
    key: str, verdicts: "Sequence[Verdict]", extra: Mapping[str, Any], *, as_json: bool, proven: bool = True
) -> NoReturn:
    from webhand.automation.groups import report_text

    passed = proven and all(verdict.passed for verdict in verdicts)
    if as_json:
        members = [{"name": verdict.name, **result_json(verdict.result)} for verdict in verdicts]
        print_json({"status": "done" if passed else "failed", key: members, **extra})
    elif proven:
        print(report_text(verdicts))
    else:
        print("FAIL: every scenario was performed, but the tests that were written do not pass.")
    raise typer.Exit(0 if passed else 1)
