"""What the person asked of one run. Nothing that a page shows, or that a model makes of it, is ever added."""

import re
from collections.abc import Collection, Iterable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urlsplit

from webhand.core.errors import SetupError
from webhand.core.risks import Risk
from webhand.core.sites import find_site, host_of, site_of, written_site
from webhand.core.targets import Description
from webhand.core.values import PLACEHOLDER, Values
from webhand.policy.payments import sums_in, whole_units
from webhand.policy.requested_risks import RequestedRisks
from webhand.policy.risks import risk_of, says_nothing
from webhand.policy.subjects import Subject
from webhand.text.instructions import check_length
from webhand.text.words import FUNCTION_WORDS, naming_terms, spoken

_ADDRESS = re.compile(r"(?<![\w@./\\-])(?:https?://[^\s\"'“”<>,;)]+|localhost(?::\d+)?|[\w-]+(?:\.[\w-]+)+(?::\d+)?)")
_AGREEING = re.compile(r"\b(ok(ay)?|yes|agree\w*|accept\w*|confirm\w*|continue|proceed|answer|go ahead)\b", re.I)
_SWEEPING = (
    (r"(?i)\b(account|profile)\b", r"(?i)\b(account|profile|membership|me|login)s?\b"),
    (r"(?i)\b(all|everything)\b", r"(?i)\b(all|every\w*|whole|lot|empty|clear|wipe|purge)\b"),
)
"""Labels of deletions that go beyond one item, and the words that ask for so much."""
_ONLY_SENDS = re.compile(r"\W*(submit\b|(send|post|publish)( (it|now|form))?\W*$)", re.IGNORECASE)
_PERSONAL = re.compile(r"\S@\S|\d(?:[ -]?\d){6}")
_STATEMENT = re.compile(r"(?:the|my|our|his|her|their|its?)\b.*\b(?:is|are)\b", re.IGNORECASE)
"""A clause such as "my name is Jo" gives a value, and asks for nothing."""
_TURNS_ASIDE = re.compile(r"\b(draft|later|preview|back|previous|cancel|reset|clear)\b", re.IGNORECASE)


class Submission(NamedTuple):
    """What pressing a form's submit button would send, and where."""

    form: str
    """The key of the form's element."""
    readers: list[str]
    rivals: list[str]
    """The words on its other submit buttons."""


class Mandate:
    def __init__(self, *, spelled_out: bool = False, approved: Collection[Risk] = ()) -> None:
        self.spelled_out = spelled_out
        """The person gave every step, so what is typed and opened is their choice and no planner's."""
        self.approved = approved
        """The kinds that this installation has approved for the automation's steps."""
        self.granted: set[Risk] = set()
        """The kinds that it asks for, and that the person has allowed when the gate asked."""
        self._dictated = False
        """Each press is for one of the person's own steps, however they worded it."""
        self._requested = RequestedRisks()
        self._said: list[str] = []
        self._data: list[str] = []
        self._sites: set[str] = set()
        self._landing = ""
        self._filled: str | None = None
        self._shown: set[Description] = set()
        self._expected: set[Risk] = set()

    @classmethod
    def of(cls, words: Iterable[str], values: Values, address: str, *, spelled_out: bool) -> "Mandate":
        mandate = cls(spelled_out=spelled_out)
        mandate._dictated = spelled_out
        mandate.start_at(address)
        mandate.supply(values.variables.values())
        for text in words:
            check_length(text)
            mandate.hear(PLACEHOLDER.sub(lambda name: values.variables.get(name[1], name[0]), text))
        return mandate

    def hear(self, words: str) -> None:
        """Add words that are the person's own."""
        self._said.append(words)
        self._requested.hear(words)
        for address in _ADDRESS.findall(words):
            self.start_at(address.rstrip(".!?"))

    def hear_intent(self, words: str, *, sends: bool, deletes: bool) -> None:
        """Add what the model read in the person's words, in any language. It never undoes what they ruled out."""
        read: dict[Risk, bool] = {"send": sends, "delete": deletes}
        for risk in {risk for risk in read if read[risk]} - self._requested.refused - self._requested.asked:
            self._requested.asked.add(risk)
            self._requested.requests += [(risk, words)] * (risk == "delete")

    def hear_reading(self, words: str, risk: Risk, *, is_asked: bool) -> None:
        """Add what the model, shown no page, read in a step of the person's: that it asks for this, or forbids it."""
        requested = self._requested
        if not is_asked:
            requested.asked.discard(risk)
            requested.refused.add(risk)
        elif risk not in requested.refused:
            requested.asked.add(risk)
            requested.requests.append((risk, words))

    def approve_planned(self) -> None:
        """The person has seen a planned change and agreed. A payment still gets its own question, with its sum."""
        agreed = self._requested.asked & {"send", "delete"}
        self.approved = {*self.approved, *agreed}
        self.granted |= agreed

    def supply(self, texts: Iterable[str]) -> None:
        """Add values that the person gave. They may name files, but ask for nothing."""
        self._data += texts

    def start_at(self, address: str) -> None:
        with suppress(SetupError):
            self._sites.add(written_site(address))

    def land_at(self, address: str) -> None:
        """Where the start address redirected to. The run may work there, but secrets are not typed there unasked."""
        self._landing = site_of(address)

    def show(self, control: Description, risk: Risk) -> None:
        """Add a risky press that the person recorded or saved."""
        self._shown.add(control)
        self.expect(risk)
        self._said.append(control.label)

    def expect(self, risk: Risk) -> None:
        """Add a risk that a saved step was seen to carry."""
        self._requested.asked.add(risk)
        self._expected.add(risk)

    def note_entry(self, form: str, text: str) -> None:
        """Remember the form that last took one of the person's own values."""
        if text and (text in self._data or (self._says(text) and set(spoken(text)) - FUNCTION_WORDS)):
            self._filled = form

    def asks_to_submit(self, submission: Submission) -> bool:
        """A request for a change covers submitting the form that took the person's values, by its one real button."""
        return (
            submission.form == self._filled
            and "send" not in self._requested.refused
            and not all(map(_STATEMENT.match, self._requested.changes))
            and all(map(self.works_at, submission.readers))
            and all(map(_TURNS_ASIDE.search, submission.rivals))
        )

    def asks_to_press(self, control: Description, risk: Risk) -> bool:
        if control in self._shown or (says_nothing(control) and self.asks_to_agree(risk)):
            return True
        if risk == "pay" and self._names_hidden_payment(control):
            return True
        if risk == "delete" and not control.row:
            said = " ".join(self._said)
            if any(re.search(label, control.name) and not re.search(words, said) for label, words in _SWEEPING):
                return False
        return risk in self._requested.asked or (
            risk == "send" and risk not in self._requested.refused and self._needs_sending(control)
        )

    def covers(self, risk: Risk, control: Description, subject: Subject, sums: Sequence[str]) -> bool:
        """Whether the words that ask for this kind of action ask for it on this thing, and for this much.

        An automation's steps have their own targets, which a replay checks.
        """
        requests = [words for kind, words in self._requested.requests if kind == risk]
        if risk in self._expected or not requests:
            return True

        def is_meant(words: str) -> bool:
            # A page that takes a payment or a message need not repeat what it is for.
            must_name_it = risk == "delete" or bool(subject.rivals)
            stated = [*map(whole_units, sums_in(words))] if risk == "pay" else []
            shown = [*map(whole_units, sums)]
            return (
                subject.fits_best(words)
                and (not must_name_it or subject.is_named_by(words, control.name))
                and (not stated or not set(stated).isdisjoint(shown) or max(shown, default=0) <= max(stated))
            )

        return any(map(is_meant, requests))

    def asks_to_agree(self, risk: Risk) -> bool:
        """To the page's own "Are you sure?". A bare "answer OK" never covers paying."""
        agrees = (
            risk != "pay" and risk not in self._requested.refused and any(map(_AGREEING.search, self._agreements()))
        )
        return risk in self._requested.asked or agrees

    def names_file(self, file: Path, written: str) -> bool:
        spellings = {written, str(file), str(file).replace(str(Path.home()), "~", 1)}
        whole = re.compile(rf"(?<![\w/\\.~-])(?:{'|'.join(map(re.escape, spellings))})(?![\w/\\-]|\.\w)")
        return any(map(whole.search, (*self._said, *self._data)))

    def names_site(self, address: str) -> bool:
        return find_site(site_of(address), self._sites) is not None

    def works_at(self, address: str) -> bool:
        return self.names_site(address) or find_site(site_of(address), [self._landing]) is not None

    def names_front_page(self, address: str) -> bool:
        """As "look it up on Wikipedia" does. An address with no path or query cannot leak data."""
        parts, site = urlsplit(address), site_of(address)
        is_bare = host_of(address) in (site, f"www.{site}") and not (
            parts.path.strip("/") or parts.query or parts.fragment
        )
        return is_bare and "@" not in address and self._says(site.partition(".")[0])

    def names_secret(self, name: str) -> bool:
        return any(f"{{{name}}}" in words for words in self._said)

    def gives_freely(self, text: str) -> bool:
        """Whether the text is fit for any site: the person's own words, and no address, number or value of theirs."""
        return self._says(text) and not _PERSONAL.search(text) and not any(text in value for value in self._data)

    def _says(self, text: str) -> bool:
        whole = re.compile(rf"(?<!\w){re.escape(text)}(?!\w)", re.IGNORECASE)
        return any(map(whole.search, self._said))

    def _names_hidden_payment(self, control: Description) -> bool:
        """A step names the very deed, such as "Refund", that only its page shows to move money."""
        is_hidden = risk_of(control) != "pay" and not says_nothing(control)
        return is_hidden and self.spelled_out and "pay" not in self._requested.refused and self._says(control.label)

    def _agreements(self) -> list[str]:
        """In an objective, "answer" asks for an answer. As a step, it is a reply to the page."""
        return self._said if self.spelled_out else self._requested.changes

    def _needs_sending(self, control: Description) -> bool:
        """Whether the button fits a change that was asked for. A generic one, such as Submit, fits any."""
        changes = " ".join(self._requested.changes)
        if self._dictated or says_nothing(control) or _ONLY_SENDS.match(control.name):
            return bool(changes)
        return not set(naming_terms(control.name)).isdisjoint(naming_terms(changes))
