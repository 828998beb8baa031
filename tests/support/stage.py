"""A page, hands to work it, and a way to check that the code they report does the same."""

import textwrap

import pytest

from support.people import element_at, elements_named, once_seen
from webhand.browser.page import Page
from webhand.core import actions
from webhand.core.codegen import IMPORTS
from webhand.core.interaction import StopSignal, Unattended
from webhand.core.values import Values
from webhand.executor import Executor


class Approver(Unattended):
    def __init__(self):
        self.questions = []
        self.agrees = True

    def approve(self, question):
        self.questions.append(question)
        return self.agrees


class Stage:
    def __init__(self, driver, site):
        self.driver, self.site = driver, site
        self.page = Page(driver, StopSignal())
        self.person = Approver()
        self.executor = Executor(self.page, self.person)
        self.values = Values()
        self.effects = []

    def open(self, html):
        """The page tells what it saw by setting `window.seen`."""
        self.address = self.site.page(html)
        self.driver.get(self.address)
        self.page.settle()
        self.effects = []

    def be_impatient(self):
        self.executor = Executor(self.page, self.person, patience=1)

    def target(self, name):
        """A control by its name, any text by its words, or `#id`."""
        if name.startswith("#"):
            return self.page.target(element_at(self.page, name))
        found = once_seen(self.driver, lambda: elements_named(self.page, name) or self.page.find_text(name), name)
        return self.page.target(found[0])

    def attempt(self, action):
        self.effects += self.executor.perform(action, self.values)
        return self.effects[-1]

    def do(self, action):
        effect = self.attempt(action)
        assert effect.success, effect.message
        return effect

    def refusal(self, action):
        effect = self.attempt(action)
        assert not effect.success, effect
        return effect.message

    def click(self, name):
        return self.do(actions.Click(target=self.target(name)))

    def typing(self, value, name, **options):
        return actions.Type(target=self.target(name), value=value, **options)

    def choosing(self, value, name):
        return actions.Choose(target=self.target(name), value=value)

    @property
    def seen(self):
        self.driver.switch_to.default_content()
        return self.driver.execute_script("return window.seen ?? null")

    def run(self, code):
        exec(IMPORTS + textwrap.dedent(code), {"driver": self.driver, "variables": self.values.variables})  # noqa: S102

    def confirm(self, expected):
        """The page saw this, and sees it again when it is loaded anew and the reported code is run."""
        assert self.seen == expected
        self.driver.get(self.address)
        self.page.settle()
        for effect in self.effects:
            self.run(effect.code)
            self.page.settle()
            self.driver.switch_to.default_content()
        assert self.seen == expected, "\n".join(effect.code for effect in self.effects)


@pytest.fixture
def stage(driver, site):
    return Stage(driver, site)
