"""Looking at a record after a change, to see whether the site has it."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from webhand.agent.actor import Actor, Doing, Focus, StepFailedError, UnsentError
from webhand.agent.matcher import SURE, likeness
from webhand.agent.procedures.editor import in_editor
from webhand.agent.procedures.facts import facts_of
from webhand.agent.procedures.fields import Field, Placement, whole_text
from webhand.agent.procedures.focus import record_name
from webhand.agent.view import View
from webhand.core.actions import GoTo, Navigate
from webhand.core.errors import StepError
from webhand.core.i18n import tr
from webhand.core.outcomes import Change, Outcome
from webhand.core.steps import latest_reports
from webhand.core.values import spell
from webhand.text.dates import may_show, possible_dates
from webhand.text.matching import holds_phrase, same_text
from webhand.text.numbers import possible_numbers
from webhand.text.words import spoken


class ReadBack:
    """Make one before anything is entered: it notes what the record's page shows then."""

    def __init__(self, actor: Actor) -> None:
        self._actor, self._earlier_changes = actor, len(actor.changes)
        self._words_before = _words(actor.look())

    def after(self, sending: Doing[None], placements: Sequence[Placement]) -> Doing[None]:
        """The record's page can settle a doubt about `sending`, or raise one."""
        actor, failure, focus = self._actor, None, self._actor.focus
        form = Focus(record_name(actor), actor.look().address)
        try:
            yield from sending
        except (UnsentError, StepFailedError) as error:
            is_doubt = isinstance(error, UnsentError) or error.step.outcome is Outcome.UNKNOWN
            if not is_doubt or (focus is None and isinstance(error, UnsentError)):
                raise
            failure, focus = error, focus or form  # A page of settings is its own record.
        if focus is None:
            return
        view, sent = actor.look_when_loaded(), latest_reports(actor.changes[self._earlier_changes :])
        is_in_doubt = failure is not None or any(change.outcome is Outcome.UNKNOWN for change in sent)
        is_redrawn = not any(actor.page.element(one.field.element.key) for one in placements)
        signs = [self._has(view, one, in_fields=is_redrawn and not is_in_doubt) for one in placements]
        is_live = not is_redrawn and view.address == focus.address  # The page may keep its state by script alone.
        is_live &= actor.has_notice or any(signs) or not actor.has_sent
        if not is_in_doubt and (all(signs) or (False not in signs and (is_live or (actor.has_notice and any(signs))))):
            return
        signs = yield from self._after_loading(focus, placements)
        if is_in_doubt and all(signs):
            yield from self._report(sent or self._as_changes(placements), Outcome.WORKED, tr("The record has it."))
        elif isinstance(failure, UnsentError):
            raise failure
        elif failure:  # The run's last step must still be the one in doubt.
            yield from self._report(sent, Outcome.UNKNOWN, str(failure))
        elif False in signs:
            message = tr("The site took it, but the record still shows the old value. Look on the site.")
            yield from self._report(sent or self._as_changes(placements), Outcome.UNKNOWN, message)
        elif not (any(signs) or actor.has_notice):
            message = tr("The site took it, but I cannot see it on the record. Look on the site.")
            yield from self._report(sent or self._as_changes(placements), Outcome.UNKNOWN, message)

    def _after_loading(self, focus: Focus, placements: Sequence[Placement]) -> Doing[list[bool | None]]:
        """From the record's page and, for what that does not show, from its form."""
        actor = self._actor
        # To reload would send a posted form again, but going to a route that is open loads nothing.
        is_open_route = actor.look().address == focus.address and "#" in focus.address
        step = yield from actor.attempt(Navigate(way="reload") if is_open_route else GoTo(value=spell(focus.address)))
        view = actor.look_when_loaded()
        if not step.success or view.observation.dialog:
            return [None]
        signs = [self._has(view, one, in_fields=True) for one in placements]
        unseen = [one for one, sign in zip(placements, signs, strict=True) if sign is None]
        if not unseen or False in signs:
            return signs

        def fit(fields: Sequence[Field], _: bool) -> dict[str, Field] | None:
            alike = {one.label: one for one in fields if one.kind != "menu"}
            return alike if unseen[0].field.label in alike else None

        held = None
        with suppress(StepError):
            held = yield from in_editor(actor, [unseen[0].field.label], fit)
        known = [sign for sign in signs if sign is not None]
        return [*known, *(self._holds((held or {}).get(one.field.label), one) for one in unseen)]

    def _holds(self, field: Field | None, placement: Placement) -> bool | None:
        actor, (before, value) = self._actor, placement
        if field is None or field.element.description.secret_kind:
            return None
        if field.is_long:
            return holds_phrase(spoken(whole_text(actor, field)), spoken(actor.plain(value))) or None
        return _is_same(actor.plain(value), field.value) or (False if _is_same(before.value, field.value) else None)

    def _has(self, view: View, placement: Placement, *, in_fields: bool) -> bool | None:
        """None where the page does not say."""
        actor, (field, value) = self._actor, placement
        new, is_shared = actor.plain(value), actor.focus is not None and actor.focus.in_row
        facts = {} if is_shared else facts_of(view, in_fields=in_fields)
        shown = [text for label, text in facts.items() if likeness(field.label, label) > SURE + 0.15]
        if any(_is_same(new, text) for text in shown):
            return True
        if field.kind != "menu" and not field.is_long and any(_is_same(field.value, text) for text in shown):
            return False
        return _count(_words(view), new) > _count(self._words_before, new) or None

    def _as_changes(self, placements: Sequence[Placement]) -> list[Change]:
        actor = self._actor
        record = actor.focus.name if actor.focus else ""
        return [Change(record, "", field.label, field.value or None, actor.plain(value)) for field, value in placements]

    def _report(self, changes: Sequence[Change], outcome: Outcome, message: str) -> Doing[None]:
        reports = tuple(replace(change, outcome=outcome) for change in changes)
        yield (step := self._actor.report(tr("Check the record"), message, outcome=outcome, changes=reports))
        if not step.success:
            raise StepFailedError(step)


def shows(actor: Actor, text: str) -> bool:
    """Whether the page has the text, outside any field."""
    return _count(_words(actor.look_when_loaded()), actor.plain(text)) > 0


def _words(view: View) -> str:
    return "  ".join(spoken(" ".join(one.text for one in view.passages)))


def _count(words: str, text: str) -> int:
    return f" {words} ".count(f" {'  '.join(spoken(text))} ") if text else 0


def _is_same(entered: str, shown: str) -> bool:
    """However the site writes a date or an amount."""
    if days := possible_dates(entered):
        return any(may_show(shown, day) for day in days)
    is_figure = not any(map(str.isalpha, entered)) and not possible_dates(shown)
    digits = [re.sub(r"\D", "", text) for text in (entered, shown)]
    if is_figure and not re.fullmatch(r"\W*[\d.,]+\W*", entered):  # Such as a phone number.
        return digits[0] == digits[1]
    return same_text(entered, shown) or (is_figure and bool({*possible_numbers(entered)} & {*possible_numbers(shown)}))
