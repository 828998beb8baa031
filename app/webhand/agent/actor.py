"""What every procedure acts through: it looks at the page, makes one step at a time, and holds what a run knows."""

import time
from collections.abc import Generator, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from typing import TypeAlias, TypeVar

from webhand.agent.briefing import Briefing, Roles
from webhand.agent.matcher import Matcher
from webhand.agent.view import View, leads_away, page_of
from webhand.browser.sketches import Sketch
from webhand.core.actions import Action, Click, GoTo, Press, target_of
from webhand.core.errors import NeedsApprovalError, StepError, TargetMissingError
from webhand.core.i18n import tr
from webhand.core.interaction import Person, Unattended
from webhand.core.models import Embedder
from webhand.core.observations import Element
from webhand.core.outcomes import Change, Outcome
from webhand.core.steps import Reasoning, Started, Step, StepEvent
from webhand.core.values import PLACEHOLDER, Values, spell
from webhand.executor.read_only import Access
from webhand.executor.stepper import Stepper
from webhand.instructions.follower import with_references
from webhand.instructions.target_finder import POLL, says_it_is_loading
from webhand.text.matching import holds_phrase
from webhand.text.words import terms

T = TypeVar("T")
Doing: TypeAlias = Generator[StepEvent, None, T]

LONGEST_LOADING = 20.0
LONGEST_DOUBT = 4.0
"""Seconds to wait on a page that only seems to be loading, by a spinner."""


class AbsentError(TargetMissingError):
    """The right place was searched, and what the plan needs is not there."""


class StepFailedError(StepError):
    """A step has failed, and has been reported."""

    def __init__(self, step: Step) -> None:
        super().__init__(step.message)
        self.step = step


class NoSuchKindError(TargetMissingError):
    """No list or form was found for a kind of record. The site may have another word for it."""


class UnsentError(TargetMissingError):
    """Values were entered, and nothing was seen to send them."""


class StepLimitError(StepError):
    pass


class CorrectedError(Exception):
    """The person has said something more."""

    def __init__(self, said: Sequence[str]) -> None:
        self.said = said


@dataclass(frozen=True, slots=True)
class Focus:
    """The record that the plan is about now."""

    name: str
    address: str
    """Of the page that shows it."""
    in_row: bool = False
    """It is one row of that page, which shows other records too."""
    facts: dict[str, str] = field(default_factory=dict)
    """The cells of its row, by their headings."""
    link: str = ""
    """Of its own page, while that is not open."""
    title: str = ""
    """What the site calls it, where `name` is only a part of that."""
    kind: str = ""
    listed_at: str = ""
    """The page with its row, which may have commands that its own page lacks."""
    is_mention: bool = False
    """The page is about something else, and only mentions it."""
    is_fresh: bool = False
    """Nothing has been done with it yet, so the next record or list is to be sought within it."""


class Actor:
    def __init__(
        self, stepper: Stepper, roles: Roles, embedder: Embedder, person: Person, briefing: Briefing, values: Values
    ) -> None:
        self.stepper, self.page, self.person, self.values = stepper, stepper.page, person, values
        self.roles, self.embedder, self.briefing = roles, embedder, briefing
        self.memo = briefing.memo.model_copy(deep=True)
        self.matcher = Matcher(roles.grounder, embedder, self.memo)
        self.is_rehearsal = stepper.access == "rehearse"
        self.changes: list[Change] = []
        """Every report on what it has sent."""
        self.call = ""
        """The name and the fields of the call that is under way."""
        self.home = self.page.address()
        self.focus: Focus | None = None
        self.has_written = False
        """A value has been entered, or a button pressed, that may have changed something."""
        self.has_sent = False
        """The call that is under way has sent something."""
        self.has_notice = False
        """The site has answered a press with a message that it set apart."""
        self.entered: dict[str, str] = {}
        """The fields that it has changed and not yet sent, with what each held. A correction may restart it."""
        self.confirmed: set[str] = set()
        """The terms of what the last call pressed and agreed to, so that a deed of that name is not done again."""
        self.only_looks = False
        """The request asks for no change, so whatever a step tries to write is held back."""
        self.is_approved = False
        """The person has agreed to the change that is under way."""
        self.planned: set[str] = set()
        """The terms of the plan's names, values and texts."""
        self.deeds: set[str] = set()
        """The terms of its deeds."""
        self.request = briefing.objective
        self.sketches: dict[str, Sketch | None] = {}
        """The pages that were read in the background since the last change, by address."""
        self.is_in_loop = False
        """One approval covers all its calls."""
        self.has_composed = self.has_searched = False
        self.asks_first = not person.approves_in_advance
        self.steps_left = briefing.max_steps
        self._since = time.monotonic()
        self._approved_before = stepper.mandate.approved if stepper.mandate else ()

    @property
    def writing(self) -> Access:
        """The access of a step that is meant to write."""
        return "look" if self.only_looks else "rehearse" if self.is_rehearsal else "write"

    def plain(self, text: str) -> str:
        """A plan's text as the page would show it, but for secrets."""
        return self.values.without_secrets(self.values.parse(text))

    def has_spare(self, text: str) -> bool:
        """Whether the request has these words, and the plan has no use for any of them."""
        is_said = holds_phrase(terms(PLACEHOLDER.sub("", self.request)), terms(text))
        return len(text) > 2 and is_said and self.planned.isdisjoint(terms(text))

    def look(self) -> View:
        self.stepper.executor.follow_tabs()
        return View(self.page, self.page.observe())

    def look_when_loaded(self) -> View:
        """For when the page lacks what is wanted: wait for as long as it shows that more is coming."""
        started = time.monotonic()
        while (waited := time.monotonic() - started) < LONGEST_LOADING:
            seems_busy = waited < LONGEST_DOUBT and any(self.page.call_in_every_frame("busy", "seemsSo"))
            if not (seems_busy or says_it_is_loading(self.page)):
                break
            self.page.stop.sleep(POLL)
        return self.look()

    def attempt(self, action: Action, access: Access = "look") -> Doing[Step]:
        if not self.has_sent:  # To begin the call again now would send it twice.
            self.listen()
        self.spend_step()
        action = with_references(action, self.values)
        access, target = self.writing if access == "write" else access, target_of(action)
        press = f"{self.call}: {target.label}" if target and access == "write" and isinstance(action, Click) else ""
        yield Started(words := action.words())
        if access == "rehearse" and isinstance(action, Click | Press):  # It might write in a way that is not held.
            yield (
                held := self.report(words, tr("The rehearsal ends here: this would save."), outcome=Outcome.HELD_BACK)
            )
            return held
        last = Step(words, Outcome.FAILED)
        events = self.stepper.perform(
            words,
            action,
            self.values,
            since=self._since,
            reasoning=self.take_reasoning(),
            access=access,
            expected=self.memo.confirmations.get(press),
        )
        with closing(events):  # Not `yield from`: a withdrawal that is thrown in here must end the procedure.
            for event in events:
                yield event
                last = event if isinstance(event, Step) else last
        self.has_written |= access == "write"
        self.has_sent |= bool(last.changes)
        self.has_notice |= bool(press and last.confirmation and last.confirmation.notices)
        self.changes += last.changes
        if press and last.confirmation and {change.outcome for change in last.changes} == {Outcome.WORKED}:
            # Beside a notice, the page's plain words are about this one record.
            general = last.confirmation.model_copy(update={"texts": ()} if last.confirmation.notices else {})
            self.memo.confirmations.setdefault(press, general)
        self._since = time.monotonic()
        return last

    def perform(self, action: Action, access: Access = "look") -> Doing[Step]:
        """As `attempt`, but a failure ends the procedure."""
        if not (step := (yield from self.attempt(action, access))).success:
            raise StepFailedError(step)
        return step

    def open(self, element: Element) -> Doing[Step]:
        """Press a control that is only to show something. Any write that it tries is held back."""
        if leads_away(element) and element.visibility in ("hidden", "covered"):
            return (yield from self.attempt(GoTo(value=spell(element.href))))
        return (yield from self.attempt(Click(target=self.page.target(element))))

    def visit(self, address: str) -> Doing[View]:
        if self.page.address() != address:
            yield from self.perform(GoTo(value=spell(address)))
        return self.look()

    def report(
        self,
        words: str,
        message: str,
        code: str = "",
        outcome: Outcome = Outcome.WORKED,
        changes: tuple[Change, ...] = (),
    ) -> Step:
        """A step that touches nothing, such as reading."""
        seconds, self._since = time.monotonic() - self._since, time.monotonic()
        self.changes += changes
        step = Step(words, outcome, code, seconds, message, reasoning=self.take_reasoning(), changes=changes)
        return self.stepper.finish(step, self.values)

    def approve(self, record: str, changes: Sequence[str]) -> None:
        """Ask before a planned change is begun, since some fields save themselves as they are filled in."""
        if self.is_approved or self.only_looks or self.is_rehearsal or not self.asks_first:
            return
        is_given = not (self.is_in_loop or self.has_composed) and page_of(self.page.address()) == page_of(self.home)
        if is_given and isinstance(self.person, Unattended):
            return  # The person chose this very page, and cannot be asked. The gate still stops a risky action.
        question = self.values.mask("\n".join([tr("Make this change to “{record}”?", record=record), *changes]))
        if not self.person.approve(question):
            cure = tr("Run it again and approve, or add --yes.")
            raise NeedsApprovalError(tr("This needs your approval: {question} {cure}", question=question, cure=cure))
        self.is_approved = True
        if self.stepper.mandate:
            self.stepper.mandate.approve_planned()

    def end_call(self) -> None:
        if self.has_sent:
            self.sketches.clear()
        self.has_sent, self.has_notice, self.entered = False, False, {}
        if not self.is_in_loop:
            self.is_approved = False
            if self.stepper.mandate:
                self.stepper.mandate.approved = self._approved_before

    def spend_step(self) -> None:
        if self.steps_left <= 0:
            limit = self.briefing.max_steps
            raise StepLimitError(
                tr("I stopped at the limit of {limit} steps. Allow more, or ask for less.", limit=limit)
            )
        self.steps_left -= 1

    def listen(self) -> None:
        if said := self.briefing.corrections():
            raise CorrectedError(said)

    def take_reasoning(self) -> Reasoning:
        reasoning, self.matcher.reasoning = self.matcher.reasoning, Reasoning()
        return reasoning
