"""A saved target on the live page: by its locators, by waiting, and at last by healing."""

import time
from collections.abc import Sequence
from dataclasses import dataclass

from webhand.automation.healing.matching import Matcher, Sought
from webhand.automation.healing.similarity import Meaning
from webhand.automation.sign_in import SignedOutError, is_sign_in_page, offers_sign_in
from webhand.browser.identity import same_control
from webhand.browser.page import Page
from webhand.browser.records import CELL_SEPARATOR
from webhand.core.errors import StepError, TargetMissingError
from webhand.core.i18n import tr
from webhand.core.observations import Element
from webhand.core.steps import Reasoning
from webhand.core.targets import Description, Target
from webhand.executor import Executor

PATIENCE = 10.0
"""Seconds that a page is given to produce a target, if nothing shows that it has already arrived."""
GRACE = 2.0
"""The same, when the rest of the target's form is there."""
POLL = 0.1


@dataclass(frozen=True, slots=True)
class Found:
    element: Element
    healed: bool = False


class Healer:
    """One for each run: it remembers which elements the steps have used, and which pages have changed."""

    def __init__(
        self,
        page: Page,
        executor: Executor,
        meaning: Meaning,
        targets: Sequence[Target],
        patience: float = PATIENCE,
    ) -> None:
        self._page = page
        self._executor = executor
        self._meaning = meaning
        self._described = list(dict.fromkeys(target.description for target in targets))
        self.expects_password = False
        """Whether a step that is yet to run types one, so that a sign-in page is no surprise."""
        self._patience = patience
        self._used: dict[str, Description] = {}
        self._redesigned: set[str] = set()

    def find(self, target: Target, reasoning: Reasoning, value: str = "") -> Found:
        """Raises `StepError`, with nothing touched, when the target is gone."""
        found = self._located(target) or self._awaited(target, reasoning, value)
        self._used[found.element.key] = target.description
        return found

    def glance(self, target: Target) -> Found | None:
        """The target if it is there now, with no waiting and no model."""
        if found := self._located(target):
            return found
        element = self._by_words(target, Matcher(self._sought(target), self._page.observe().elements), Reasoning())
        return Found(element, healed=True) if element else None

    def scroll_to(self, words: str) -> bool:
        """A long list may hold only the rows that are in view."""
        return bool(words) and not self._page.find_text(words) and self._executor.seek(words)

    def check_signed_in(self, elements: Sequence[Element]) -> None:
        if not self.expects_password and is_sign_in_page(elements):
            raise SignedOutError

    def _located(self, target: Target) -> Found | None:
        element = self._page.locate(target)
        if element is None:
            return None
        saved, found = target.description, element.description
        if saved.name != found.name and self._is_one_of_a_series(element):
            return None
        if (saved.form, saved.region) == (found.form, found.region):
            return Found(element)
        # A locator may lead to the same words in another form.
        matcher = Matcher(self._sought(target), self._page.observe().elements)
        return Found(element) if matcher.allows(element) else None

    def _is_one_of_a_series(self, element: Element) -> bool:
        """A count in a label may change. But beside "Give $20", "Give $50" is not the "Give $10" that was saved."""
        found = element.description
        others = (each.description for each in self._page.observe().elements if each.visibility != "hidden")
        return any(other.name != found.name and same_control(found, other) for other in others)

    def _awaited(self, target: Target, reasoning: Reasoning, value: str) -> Found:
        started = time.monotonic()
        self._page.settle()
        scrolled, weighed = False, None
        while not (found := self._located(target)):
            self._executor.follow_tabs()
            observation = self._page.observe()
            if observation.dialog:
                raise StepError(
                    tr('The page is asking "{text}". Add a step that answers it.', text=observation.dialog.text)
                )
            matcher = Matcher(self._sought(target, value), observation.elements)
            element = self._by_words(target, matcher, reasoning)
            if not element and not scrolled and not matcher.home:
                scrolled = True
                if self.scroll_to(target.description.row.partition(CELL_SEPARATOR)[0] or target.description.name):
                    continue
            waited = time.monotonic() - started
            if not element and not matcher.home and waited > min(GRACE, self._patience):
                self.check_signed_in(observation.elements)
            arrived = bool(matcher.home) and (waited > GRACE or observation.url in self._redesigned)
            state = [each.description for each in observation.elements]
            if not element and (arrived or waited > self._patience) and state != weighed:
                weighed, element = state, matcher.by_meaning(self._meaning, reasoning)
            if (element or waited > self._patience) and (found := self._located(target)):
                return found  # It came while the page was being read, or the models were loading.
            if element:
                self._redesigned.add(observation.url)
                return Found(element, healed=True)
            if waited > self._patience:
                raise self._gone(target, observation.elements)
            self._page.stop.sleep(POLL)
        return found

    def _by_words(self, target: Target, matcher: Matcher, reasoning: Reasoning) -> Element | None:
        saved = target.description
        if saved.role != "text":
            return matcher.by_words(reasoning)
        # Plain text is not among the page's controls.
        same = [each for each in self._page.find_text(saved.name) if each.description.name == saved.name]
        fitting = [each for each in same if each.visibility != "hidden" and matcher.allows(each)]
        return fitting[0] if len(fitting) == 1 else None

    def _sought(self, target: Target, value: str = "") -> Sought:
        saved = target.description
        used = {
            key: other
            for key, other in self._used.items()
            if (other.label, other.row, other.group) != (saved.label, saved.row, saved.group)
        }
        return Sought(saved, [other for other in self._described if other != saved], used, value)

    def _gone(self, target: Target, elements: Sequence[Element]) -> TargetMissingError:
        saved = target.description
        name = tr('"{label}" for {row}', label=saved.label, row=saved.row) if saved.row else f'"{saved.label}"'
        help_missing = (
            f" {tr('A model might have found it under new words.')} {self._meaning.missing}"
            if self._meaning.missing
            else ""
        )
        signed_out = (
            " " + tr("Or perhaps you have to sign in first.")
            if not self.expects_password and offers_sign_in(elements)
            else ""
        )
        return TargetMissingError(
            tr(
                "{name} is no longer on the page, and nothing there is clearly the same thing, so I stopped. "
                "Point at the right place in this step, or delete the step.{signed_out}{help_missing}",
                name=name,
                signed_out=signed_out,
                help_missing=help_missing,
            )
        )
