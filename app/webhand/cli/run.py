"""`webhand run`."""

from typing import Annotated

import typer

from webhand.cli import options
from webhand.cli.output import finish
from webhand.cli.sessions import carry_out
from webhand.core.errors import SetupError
from webhand.runtime.inputs import run_values


def run(
    objective: Annotated[str | None, typer.Argument(metavar="[OBJECTIVE]", help="What to do, in your words.")] = None,
    url: options.Url = None,
    steps: Annotated[
        list[str] | None, typer.Option("--step", metavar="TEXT", help="One instruction. Repeat it for each step.")
    ] = None,
    assignments: options.Assignments = None,
    headless: options.Headless = False,
    as_json: options.AsJson = False,
    yes: options.Yes = False,
    model: options.Model = None,
    embedder: options.Embedder = None,
    browser: options.Browser = "embedded",
) -> None:
    """Follow instructions on a website."""
    instructions = _instructions(objective, steps or [])
    values = run_values(options.variables_from(assignments))
    for instruction in instructions:
        values.parse(instruction)  # A name with no value must stop the run before it starts, not half-way.
    result = carry_out(
        lambda session: session.follow(instructions, values, url),
        browser=browser,
        headless=headless,
        yes=yes,
        model=model,
        embedder=embedder,
    )
    finish(result, as_json=as_json)


def _instructions(objective: str | None, steps: list[str]) -> list[str]:
    if objective is not None and steps:
        raise SetupError("Both an objective and --step were given. Give one or the other.")
    instructions = steps or [objective or ""]
    if not all(instruction.strip() for instruction in instructions):
        raise SetupError('An instruction is empty or missing. Say what to do, as in --step "Click Sign in".')
    return instructions
