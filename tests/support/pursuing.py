"""Giving the agent an objective in the test browser."""

import re
from dataclasses import replace

import pytest

from webhand.agent.briefing import Briefing, Roles
from webhand.agent.loop import Agent
from webhand.core.interaction import Unattended
from webhand.core.models import Scores
from webhand.core.prompts import load_prompt
from webhand.core.steps import Exchange
from webhand.core.values import Values
from webhand.executor import Executor
from webhand.executor.stepper import Stepper
from webhand.runtime.results import conclude

THANKS = "this.insertAdjacentHTML('beforeend', '<p class=success>Thanks')"
SENDS = f'onsubmit="event.preventDefault(); report(Object.fromEntries(new FormData(this))); {THANKS}"'


class Indifferent:
    """A language model that takes nothing to mean anything else, so that spelling and the page decide."""

    name = "indifferent"

    def choose(self, prompt, text, options):
        return Scores(
            tuple(10.0 * (option in ("(none)", "yes", "different")) for option in options),
            Exchange(text, options[0], 0, 0.0),
        )

    def generate(self, prompt, text, **_):
        return Exchange(text, "(not said)", 0, 0.0)


class Planning(Indifferent):
    """It writes the plans that it is given, in turn, and then the last again."""

    def __init__(self, *plans, intent="change", shape="named", manner="outcome"):
        self.plans, self.intent, self.readings, self.shown = list(plans), intent, (shape, manner), []

    def choose(self, prompt, text, options):
        if prompt in map(load_prompt, ("shape", "manner", "described")):
            return Scores(tuple(10.0 * (option in self.readings) for option in options), Exchange(text, "", 0, 0.0))
        if prompt != load_prompt("intent"):
            return super().choose(prompt, text, options)
        self.shown.append(text)
        return Scores(tuple(10.0 * (option == self.intent) for option in options), Exchange(text, self.intent, 0, 0.0))

    def generate(self, prompt, text, **_):
        if prompt.task not in (load_prompt("plan.look").task, load_prompt("controls").task):
            return super().generate(prompt, text)
        self.shown.append(text)
        return Exchange(text, self.plans.pop(0) if len(self.plans) > 1 else self.plans[0], 0, 0.0)


@pytest.fixture
def pursue(page, site, stand_in):
    """Open the HTML or address, and run the objective to its end."""

    def run(start, objective, *, model=None, planner=None, embedder=None, person=None, values=None, **briefing):
        watch = briefing.pop("watch", lambda _: None)
        page.driver.get(start if start.startswith("http") else site.page(start))
        person = person or Unattended(approves=True)
        stepper = Stepper(page, Executor(page, person), None)
        roles = Roles.played_by(model or Indifferent())
        agent = Agent(stepper, replace(roles, planner=planner or roles.planner), embedder or stand_in, person)
        return conclude(agent.pursue(Briefing(objective, **briefing), values or Values()), watch)

    return run


@pytest.fixture
def carry_out(pursue):
    """Run a plan. It stands for the request too, which so has all its words."""

    def run(start, *plans, intent="change", **options):
        request = "I want " + " ".join(re.findall(r'"([^"]*)"', " ".join(plans))).replace("{answer}", "")
        return pursue(start, request, model=Planning(*plans, intent=intent), **options)

    return run


def paged_table(site, columns, rows, size=3):
    """Serve the rows over several pages, each first cell a link to a page of its own. Returns the first address."""
    pages = [rows[start : start + size] for start in range(0, len(rows), size)]
    for number, shown in enumerate(pages):
        head = "".join(f"<th>{column}" for column in columns)
        body = "".join(
            f"<tr><td><a href='/item{rows.index(row)}'>{row[0]}</a>" + "".join(f"<td>{cell}" for cell in row[1:])
            for row in shown
        )
        back = f"<a href='/list{number - 1}'>Previous</a> " * (number > 0)
        on = f"<a href='/list{number + 1}'>Next</a>" * (number + 1 < len(pages))
        site.page(f"<h1>Teas</h1><table><tr>{head}{body}</table><nav>{back}{on}</nav>", f"/list{number}")
    for number, row in enumerate(rows):
        site.page(
            f"<h1>{row[0]}</h1><form {SENDS}><input type=hidden name=item value='{row[0]}'>"
            "<label>Quantity <input type=number name=quantity value=1></label><button>Add to basket</button></form>",
            f"/item{number}",
        )
    return site.url("/list0")
