"""What a page shows and sends in answer to an action, as `scripts/executor/evidence.js` reports it."""

import time
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field, fields, replace
from typing import Any, Literal, TypeVar

from selenium.common.exceptions import UnexpectedAlertPresentException

from webhand.browser.frames import FRAME_LOST
from webhand.core.outcomes import FormState
from webhand.executor.gestures import LONGEST_WORK, POLL, Gestures
from webhand.executor.widgets.widget import Sending

T = TypeVar("T", "Request", "Answer", "Report")

LONGEST_DELAY = 3.0
"""Seconds to wait for a write that is known to follow the press, and has not yet begun."""


@dataclass(frozen=True, slots=True)
class Control:
    """What the markup says of a control and its form, before it is used."""

    fields: list[str]
    filled: list[str]
    posts: bool
    searches: bool
    signs_in: bool
    signs_out: bool
    composes: bool
    """Its form takes a long text, a password or a file, as no search does."""
    navigates: bool
    writing_link: bool
    page: float | None
    subject: str
    baseline: list[int]


@dataclass(frozen=True, slots=True)
class Request:
    """One that may write: anything but a GET or a GraphQL query."""

    path: str = ""
    digest: int = 0
    """Of what it holds."""
    by: Literal["press", "entry", "page"] = "press"
    form: bool = False
    """A form posted by the browser, whose answer is the next page."""
    command: bool = False
    """A PUT, PATCH, DELETE or GraphQL mutation, which never only reads."""
    carries: bool = False
    """It holds a value that was entered."""
    beacon: bool = False
    own: bool = True
    """It went to the page's own site."""
    read: bool = False
    """The page looked at the answer."""
    held: bool = False
    awaited: bool = False
    status: int | None = None
    redirected: bool = False
    sign_in: bool = False
    """It was redirected to a sign-in page."""
    answer_keys: Sequence[str] = ()
    """The paths to the values in its answer, if that is JSON."""
    declined: bool = False
    """Its answer is JSON that reports a failure."""


@dataclass(frozen=True, slots=True)
class Message:
    text: str
    tone: Literal["error", "success", "notice", ""]
    fresh: bool = True


@dataclass(frozen=True, slots=True)
class Answer:
    """The page after a press that submitted or sent something."""

    messages: Sequence[Message] = ()
    invalid: str = ""
    """A field that is marked as wrong, and why."""
    is_blocked: bool = False
    """The browser's own validation kept the form from being sent."""
    form: FormState = "gone"
    has_new_fields: bool = False
    asks_to_sign_in: bool = False
    asks_only_for_password: bool = False
    resends: bool = False
    offers_more: bool = False
    shown: Sequence[str] = ()
    """Of the values asked about, those in the page's new text."""
    in_fields: Sequence[str] = ()


@dataclass(frozen=True, slots=True)
class Report:
    page: dict[str, Any] = field(default_factory=dict)
    requests: Sequence[Request] = ()
    busy: bool = False
    loaded: bool = False
    missed: bool = False
    changed: bool = True
    submitted: bool = False
    cancelled: bool = False
    """The page asked whether to go on, and was told no."""
    answer: Answer | None = None

    @property
    def is_sending(self) -> bool:
        return any(request.awaited and (request.own or request.carries or request.command) for request in self.requests)


def await_report(
    gestures: Gestures, control: Control | None, sending: Sending, values: Sequence[str], *, expects_write: bool
) -> Report:
    """The page once it has answered the press."""
    start = time.monotonic()
    has_settled = False
    toasts: dict[str, Message] = {}
    while True:
        waited = time.monotonic() - start
        try:
            report = _report(gestures, gestures.ask("evidence", "report", control and asdict(control), sending, values))
        except FRAME_LOST:
            if waited > LONGEST_WORK:
                raise
            gestures.page.settle()  # the frame is loading anew or has closed
            continue
        answer = report.answer
        if report.is_sending:
            start, toasts = time.monotonic(), {}
        elif answer:
            toasts |= {each.text: each for each in answer.messages if each.fresh and each.tone in ("error", "success")}
            toasts |= {each.text: each for each in answer.messages if each.fresh and each.tone and report.requests}
        is_overdue = expects_write and not (
            report.requests or report.loaded or report.cancelled or (answer and answer.is_blocked)
        )
        # A form's verdict is worth waiting for. After any other click, a first change is answer enough.
        is_working = report.busy and (answer is not None or not report.changed)
        if report.is_sending or (is_working and waited < LONGEST_WORK) or (is_overdue and waited < LONGEST_DELAY):
            has_settled = False
            gestures.page.stop.sleep(POLL)
        elif has_settled or not (report.busy or report.loaded or answer):
            return _with_faded(report, toasts)
        else:
            has_settled = True
            gestures.page.settle(untouched=report.loaded)


def await_requests(gestures: Gestures) -> Report:
    """What an action that presses nothing has sent, such as a field that saves itself. It closes the log."""
    while (found := gestures.ask("evidence", "lastReport")) and found.get("is_open"):
        gestures.page.stop.sleep(POLL)
    return _report(gestures, found)


def _with_faded(report: Report, toasts: dict[str, Message]) -> Report:
    """A toast may have come and gone while the page's timers were waited for."""
    if report.answer is None or any(message.fresh and message.tone for message in report.answer.messages):
        return report
    return replace(
        report, answer=replace(report.answer, messages=[*list(toasts.values())[-1:], *report.answer.messages])
    )


def _report(gestures: Gestures, found: dict[str, Any] | None) -> Report:
    if found is None:  # WebDriver gives no result for a script that a dialog interrupts.
        raise UnexpectedAlertPresentException
    if answer := found.get("answer"):
        invalid = answer["invalid"] or {}
        label = gestures.page.inspect(invalid["field"]).description.label if invalid else ""
        found["answer"] = _built(
            Answer,
            answer,
            messages=[Message(**message) for message in answer["messages"]],
            invalid=": ".join(filter(None, [label, invalid.get("reason")])),
            is_blocked=invalid.get("native", False),
        )
    return _built(Report, found, requests=[_built(Request, request) for request in found["requests"]])


def _built(kind: type[T], found: dict[str, Any], **parts: Any) -> T:
    known = {each.name: found[each.name] for each in fields(kind) if found.get(each.name) is not None}
    return kind(**known | parts)
