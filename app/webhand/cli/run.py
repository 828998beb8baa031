"""`webhand run`."""

import shlex
from datetime import datetime
from pathlib import Path
from typing import Annotated

import typer

from webhand.agent.briefing import DEFAULT_MAX_STEPS
from webhand.automation.files import save_automation
from webhand.automation.from_run import automation_from_runs
from webhand.cli import options, row_options, running
from webhand.cli.output import finish, note, print_answer, print_json, result_json
from webhand.cli.running import SessionOptions, carry_out, keep_in_history
from webhand.cli.terminal import ask_for_secrets
from webhand.core.addresses import normalise_address
from webhand.core.errors import SetupError
from webhand.core.sites import site_of
from webhand.core.values import PLACEHOLDER, SECRET_NAME
from webhand.runtime.models import check_model, vision_choice
from webhand.runtime.requests import CodeMode, ObjectiveRequest, StepsRequest
from webhand.runtime.results import title_of
from webhand.runtime.secrets import run_values


def run(
    objective: Annotated[str | None, typer.Argument(metavar="[OBJECTIVE]", help="What to do, in your words.")] = None,
    url: options.Url = None,
    steps: Annotated[
        list[str] | None, typer.Option("--step", metavar="TEXT", help="One instruction. Repeat it for each step.")
    ] = None,
    assignments: options.Assignments = None,
    save: Annotated[
        Path | None, typer.Option("--save", metavar="FILE", dir_okay=False, help="Keep the run as an automation.")
    ] = None,
    out: row_options.Out = None,
    code_mode: Annotated[
        bool, typer.Option("--code-mode", help="Have the model write Selenium for each step. For large models.")
    ] = False,
    max_steps: Annotated[
        int, typer.Option("--max-steps", metavar="N", min=1, help="The most steps that an objective may take.")
    ] = DEFAULT_MAX_STEPS,
    headless: options.Headless = False,
    as_json: options.AsJson = False,
    yes: options.Yes = False,
    model: options.Model = None,
    embedder: options.Embedder = None,
    vision: options.Vision = None,
    vision_model: options.VisionModel = None,
    browser: options.Browser = "embedded",
    private: options.Private = False,
) -> None:
    """Work towards an objective on a website, or follow steps."""
    instructions = _instructions(objective, steps or [])
    values = run_values(options.variables_from(assignments))
    url = url and normalise_address(url)
    secrets = filter(SECRET_NAME.search, PLACEHOLDER.findall("\n".join(instructions)))
    ask_for_secrets(((name, site_of(url or "")) for name in secrets), values.variables)
    for instruction in instructions:
        values.parse(instruction)  # A name with no value must stop the run before it starts, not half-way.
    started = datetime.now()
    running.check_out(out, save)
    if model:
        check_model(model)
    if vision is False and vision_model:
        raise SetupError("Both --no-vision and --vision-model were given. Give one or the other.")
    request = (
        _routed(ObjectiveRequest(objective, values, url, max_steps))
        if objective and not code_mode
        else StepsRequest(instructions, values, url, CodeMode() if code_mode else None)
    )
    seeing = vision_choice(vision, vision_model)
    result = carry_out(request, SessionOptions(browser, headless, yes, model, embedder, seeing))
    keep_in_history(title_of(result.steps, values), result, started)
    try:
        running.write_rows(result, out)
        if save and result.status == "done":
            save_automation(automation_from_runs(save.stem, url or "", [result], values), save)
    except SetupError:
        if as_json:  # The steps were done all the same.
            print_json(result_json(result))
        elif result.answer:
            print_answer(result.answer)
        raise
    finish(result, as_json=as_json)


def _routed(objective: ObjectiveRequest) -> ObjectiveRequest | StepsRequest:
    """An automation that sounds like the objective is mentioned, and not run."""
    from webhand.runtime.routing import quicker_for, route

    request = route(objective)
    for entry in quicker_for(request.text)[:1] if isinstance(request, ObjectiveRequest) else ():
        note(f"Your automation “{entry.name}” may do this sooner: webhand replay {shlex.quote(str(entry.path))}")
    return request


def _instructions(objective: str | None, steps: list[str]) -> list[str]:
    if objective is not None and steps:
        raise SetupError("Both an objective and --step were given. Give one or the other.")
    instructions = steps or [objective or ""]
    if not all(instruction.strip() for instruction in instructions):
        raise SetupError('An instruction is empty or missing. Say what to do, as in --step "Click Sign in".')
    return instructions
