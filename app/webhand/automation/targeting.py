"""From a step's saved targets to live elements, keeping track of what had to be repaired."""

import math
from collections.abc import Callable
from contextlib import suppress
from typing import TypeVar

from selenium.common.exceptions import StaleElementReferenceException
from selenium.webdriver.remote.webelement import WebElement

from webhand.automation.format import PageFact
from webhand.automation.healing.healer import POLL, Found, Healer
from webhand.automation.labelled_values import IN_COLUMN, LABELLED, column_values, labelled_values
from webhand.automation.page_lists import Item, item_path
from webhand.automation.page_text import locate_text, relocate_text, text_of
from webhand.automation.queries import Queries, reading_of
from webhand.automation.record_finder import NamesakesError, RecordFinder, RecordNotFoundError
from webhand.automation.repairs import Repair
from webhand.browser.page import Page
from webhand.core.errors import AmbiguousStepError, StepError, TargetMissingError
from webhand.core.i18n import tr
from webhand.core.observations import Element
from webhand.core.steps import Reasoning
from webhand.core.targets import Query, RecordKey, Target
from webhand.policy.redaction import redacted_target

T = TypeVar("T")


class Aim:
    """Methods raise `StepError` when a target is gone or, if strict, when it would have to be repaired."""

    def __init__(
        self, page: Page, healer: Healer, records: RecordFinder, queries: Queries, *, strict: bool, patience: float
    ) -> None:
        self._page = page
        self._healer = healer
        self._records = records
        self._queries = queries
        self._strict = strict
        self._patience = patience
        self.repairs: dict[Target, Repair] = {}
        self.item: Item | None = None
        """The item of the list that steps are being repeated for."""

    def target(self, saved: Target, reasoning: Reasoning, value: str = "") -> tuple[Target, Element]:
        """A target that the executor will find, and where it is now."""
        if saved.query:
            first = self._queried(saved, saved.query, self._page.inspect)
            return self._page.target(first), first
        if item_path(saved):
            part = self._in_item(saved)
            return self._page.target(part), part
        if key := self._records.key_of(saved):
            named = self._in_record(saved, key, reasoning, value)
            kept = {"replacements": self._latest(saved).replacements}
            return self._page.target(named).model_copy(update=kept), named
        if saved in self.repairs and (element := self._page.locate(self.repairs[saved].after)):
            return self.repairs[saved].after, element
        found = self._healer.find(saved, reasoning, value)
        return (self._repair(saved, self._page.target(found.element)) if found.healed else saved), found.element

    def text(self, saved: Target | PageFact, reasoning: Reasoning) -> str:
        if isinstance(saved, PageFact):
            return self._fact(saved)
        if (query := saved.query) and query.reads == "count":
            return str(len(self._queries.matches(query)))
        if query:
            return self._queried(saved, query, lambda node: reading_of(query, node))
        if saved.description.role == LABELLED:
            return self._by_label(saved)
        if saved.description.role == IN_COLUMN and saved.record:
            return self._in_column(saved, saved.record)
        return text_of(self._in_item(saved) if item_path(saved) else self._readable(saved, reasoning))

    def is_there(self, saved: Target) -> bool:
        if saved.query:
            with suppress(StaleElementReferenceException):
                return any(node.is_displayed() for node in self._queries.matches(saved.query)[:1])
            return False
        if item_path(saved):
            part = self._current_item(saved).part(saved)
            return part is not None and part.visibility != "hidden"
        found = self._healer.glance(saved)
        return found is not None and self._noted(saved, found).visibility != "hidden"

    def wait_for(self, attempt: Callable[[], T], seconds: float = math.inf) -> T:
        """The attempt's first true result, or its last when the time or the run's patience is up."""
        return self._page.stop.until(attempt, min(seconds, self._patience), POLL)

    def keep_replacements(self, saved: Target, used: Target) -> None:
        """Options that the person chose for values are kept in the automation, as a repair is."""
        if used.replacements != self._latest(saved).replacements:
            self.repairs[saved] = Repair(
                saved, self._latest(saved).model_copy(update={"replacements": used.replacements})
            )

    def _latest(self, saved: Target) -> Target:
        return self.repairs[saved].after if saved in self.repairs else saved

    def _fact(self, fact: PageFact) -> str:
        if fact.page != "dialog":
            return self._page.driver.title if fact.page == "title" else self._page.driver.current_url
        if dialog := self.wait_for(self._page.dialog):
            return dialog.text
        raise StepError(tr("The page is not asking anything."))

    def _queried(self, saved: Target, query: Query, use: Callable[[WebElement], T]) -> T:
        """A fallback is a repair. It is tried last, as a slow page may yet bring what the selector names."""

        def attempt() -> list[T]:
            with suppress(StaleElementReferenceException):
                return [use(node) for node in self._queries.matches(self._latest(saved).query or query)[:1]]
            return []

        if not (found := self.wait_for(attempt)) and (other := self._queries.by_fallback(query)):
            self._repair(saved, saved.model_copy(update={"query": other}))
            found = attempt()
        if not found:
            raise TargetMissingError(
                tr('"{label}" is not on the page. Point at the right place in this step.', label=saved.label)
            )
        return found[0]

    def _in_record(self, saved: Target, key: RecordKey, reasoning: Reasoning, value: str) -> Element:
        records, about = self._records, self._latest(saved).description
        self._page.settle()
        elements = self._page.observe().elements
        if not records.matches(about, key, elements):
            self._healer.scroll_to(records.names(key)[0])

        def look() -> list[Element]:
            nonlocal elements
            elements = self._page.observe().elements
            return records.matches(about, key, elements)

        if found := records.matches(about, key, elements) or self.wait_for(look):
            return records.one_of(found, key)
        if not (row := records.row_named(key, elements)):
            self._healer.check_signed_in(elements)
            raise records.not_found(about, key, elements)
        # The record is there, but its control has changed.
        in_row = saved.model_copy(update={"description": about.model_copy(update={"row": row})})
        element = self._healer.find(in_row, reasoning, value).element
        self._repair(saved, self._page.target(element), key)
        return element

    def _by_label(self, saved: Target) -> str:
        texts = self.wait_for(lambda: labelled_values(self._page, saved))
        if not texts:
            self._healer.check_signed_in(self._page.observe().elements)
            raise TargetMissingError(tr('The page shows no "{label}".', label=saved.label))
        if texts[1:]:
            raise AmbiguousStepError(
                tr('The page has several values for "{label}". Point at the one that you mean.', label=saved.label)
            )
        return texts[0]

    def _in_column(self, saved: Target, key: RecordKey) -> str:
        names = self._records.names(key)
        texts = self.wait_for(lambda: column_values(self._page, saved, key, names))
        if not texts:
            self._healer.check_signed_in(self._page.observe().elements)
            raise RecordNotFoundError(" ".join(names))
        if texts[1:]:
            raise NamesakesError(" ".join(names), len(texts))
        return texts[0]

    def _readable(self, saved: Target, reasoning: Reasoning) -> Element:
        if saved.description.role != "text":
            return self._noted(saved, self._healer.find(saved, reasoning))
        known = self._latest(saved)
        if element := self.wait_for(lambda: locate_text(self._page, known)):
            return element
        if element := relocate_text(self._page, saved):
            self._repair(saved, self._page.target(element))
            return element
        raise TargetMissingError(
            tr(
                'The text that was "{label}" is no longer on the page. Point at it again.',
                label=saved.description.label,
            )
        )

    def _in_item(self, saved: Target) -> Element:
        item = self._current_item(saved)
        if element := self.wait_for(lambda: item.part(saved)):
            return element
        raise TargetMissingError(
            tr(
                'The item "{text}" is gone, or has nothing like "{label}". If only some items have it, put this '
                "step under an only-if.",
                text=item.text[:60],
                label=saved.description.label,
            )
        )

    def _current_item(self, saved: Target) -> Item:
        if self.item is None:
            raise StepError(
                tr(
                    '"{label}" is part of a list. Move this step into a repeat over that list.',
                    label=saved.description.label,
                )
            )
        return self.item

    def _noted(self, saved: Target, found: Found) -> Element:
        if found.healed:
            self._repair(saved, self._page.target(found.element))
        return found.element

    def _repair(self, saved: Target, fresh: Target, key: RecordKey | None = None) -> Target:
        fresh = fresh.model_copy(update={"record": key, "replacements": self._latest(saved).replacements})
        repair = Repair(saved, redacted_target(fresh, self._page.secrets.mask))
        if self._strict:
            raise StepError(
                tr(
                    "The page has changed: {words} This run may not repair steps. Replay it in webhand without strict "
                    "mode to keep the repair.",
                    words=repair.words,
                )
            )
        self.repairs[saved] = repair
        return fresh
