"""Making and replaying automations in tests."""

import numpy as np
import pytest

from support.people import element_at, elements_named, once_seen
from webhand.automation.format import Act, Automation
from webhand.automation.replay import Replay
from webhand.automation.variables import values_for
from webhand.core.errors import SetupError
from webhand.core.interaction import Unattended
from webhand.core.steps import Step
from webhand.core.targets import Description, Locator, Target
from webhand.executor import Executor
from webhand.executor.stepper import Stepper


class Absent:
    """A model that is not installed."""

    name = "absent"

    def __init__(self):
        self.asked = 0

    def choose(self, *_, **__):
        self.asked += 1
        raise SetupError("It is not installed.")

    embed = generate = choose


class Thesaurus:
    """An embedder for which the labels of one set mean the same, and all others have nothing in common."""

    name = "thesaurus"

    def __init__(self, *sets):
        self._axes = {label: axis for axis, labels in enumerate(sets) for label in labels}

    def embed(self, texts, kind="passage"):
        axes = [self._axes.setdefault(text, max(self._axes.values(), default=0) + 1) for text in texts]
        return np.eye(200, dtype=np.float32)[axes]


def target(name, role="textbox", css="#field", **described):
    return Target(description=Description(role=role, name=name, **described), locators=(Locator(by="css", value=css),))


class Bench:
    def __init__(self, page, site):
        self.page = page
        self.site = site
        self.person = Unattended(approves=True)
        self.stepper = Stepper(page, Executor(page, self.person, patience=3), None)
        self.start = site.url("/start")

    def serve(self, html):
        self.site.page(html, "/start")

    def open(self, html):
        self.serve(html)
        self.page.driver.get(self.start)

    def element(self, css):
        return element_at(self.page, css)

    def at(self, css):
        return self.page.target(self.element(css))

    def named(self, name):
        [element] = once_seen(self.page.driver, lambda: elements_named(self.page, name), name)
        return self.page.target(element)

    def automation(self, *steps, **variables):
        saved = tuple(step if hasattr(step, "step") else Act(action=step) for step in steps)
        return Automation(name="Test", start=self.start, steps=saved, variables=variables)

    def replay(self, automation, given=None, first=None, embedder=None, model=None, patience=0.5, **options):
        models = (embedder or Absent(), model or Absent())
        replay = Replay(automation, self.stepper, *models, self.person, patience=patience, **options)
        replay.steps = [each for each in replay.run(values_for(automation, given), first) if isinstance(each, Step)]
        replay.passed = all(step.success for step in replay.steps)
        return replay


@pytest.fixture
def bench(page, site):
    return Bench(page, site)
