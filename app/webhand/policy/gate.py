"""The one gate that every action passes before it touches a page."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urlsplit

from webhand.core.actions import DOWNLOADED_FILE
from webhand.core.addresses import BLANK_PAGE, normalise_address
from webhand.core.errors import NeedsApprovalError, SetupError, StepError
from webhand.core.i18n import tr
from webhand.core.interaction import Person
from webhand.core.risks import HARMS, Risk
from webhand.core.sites import find_site, host_of, site_of
from webhand.core.targets import Description
from webhand.core.values import Secret, Value, Values, parts_of, spell
from webhand.policy.mandate import Mandate, Submission
from webhand.policy.payments import PaymentJudge, PaymentSigns, Suspicion, sums_in
from webhand.policy.risks import risk_of, risk_of_agreeing, says_nothing
from webhand.policy.subjects import Subject
from webhand.storage.settings import load_settings

SCHEMES = ("http", "https", "webhand")  # the last is the built-in demo site
_PASSWORD = re.compile(r"pass|\bpin\b|pwd", re.IGNORECASE)


class Stakes(NamedTuple):
    """What the live page shows of a risky press."""

    risk: Risk
    subject: Subject
    payment: PaymentSigns | None
    submission: Submission | None


class Gate:
    """Each `allow_` method returns only if the action may go ahead."""

    def __init__(self, person: Person, judge: PaymentJudge | None = None) -> None:
        self.mandate: Mandate | None = None
        """With none, the caller chose the action itself, with no page or model between."""
        self.let_through: Risk | None = None
        """The risk of the press or the OK that the present action was allowed."""
        self._person = person
        self._judge = judge or PaymentJudge()
        self._just_approved: Risk | None = None
        self._approved_in_row = False
        self._admitted: set[str] = set()

    @property
    def is_planned(self) -> bool:
        """Whether a model, which reads the page, decides what is typed and where."""
        return self.mandate is not None and not self.mandate.spelled_out

    def serve(self, mandate: Mandate | None) -> None:
        """Begin an action. With a new mandate, the answers given under the old one are forgotten."""
        self.let_through = None
        if mandate is not self.mandate:
            self.mandate, self._admitted = mandate, set()

    def allow_address(self, written: str) -> str:
        """The full web address for what was written."""
        try:
            address = normalise_address(written)
        except SetupError as error:
            raise StepError(str(error)) from error
        if address == BLANK_PAGE:
            return address
        if urlsplit(address).scheme not in SCHEMES:
            raise StepError(
                tr('"{written}" is not a web address. Give one that starts with https:// or http://.', written=written)
            )
        if not load_settings().sites.permit(address):
            raise StepError(
                tr("Your privacy settings do not allow {address}. Change them to open it.", address=host_of(address))
            )
        mandate = self.mandate
        if mandate and not (mandate.spelled_out or mandate.works_at(address) or mandate.names_front_page(address)):
            self._ask(tr("Open {host}? You did not name this site.", host=host_of(address)))
        return address

    def risk_of_pressing(self, control: Description, payment: PaymentSigns | None) -> Risk | None:
        """What its name declares, unless it only sends and the page shows that this moves money."""
        named = risk_of(control)
        if payment and named in (None, "send") and self._judge.pays(payment.suspicion, payment.question(control.label)):
            return "pay"
        return named

    def allow_press(self, control: Description, stakes: Stakes | None = None) -> None:
        """Pressing it by any means: a click, or Enter in its form. With no stakes, its name alone is judged."""
        earlier, self._just_approved = self._just_approved, None
        risk = stakes.risk if stakes else risk_of(control)
        lines = stakes.payment.lines if stakes and stakes.payment and risk == "pay" else []
        confirms_earlier = risk == earlier and says_nothing(control) and (not lines or control.region == "dialog")
        if risk and not confirms_earlier:
            # The page that confirms a row's deletion need not name the row again.
            is_page = stakes is not None and stakes.subject.is_page
            follows = risk == earlier == "delete" and self._approved_in_row and is_page
            wanted = self._is_wanted(control, risk, None if follows else stakes)
            self._ask(_press_question(control, risk, lines), risk if wanted else None)
            self._just_approved = self.let_through = risk
            self._approved_in_row = not is_page

    def allow_agreeing(self, question: str) -> None:
        """Answering OK to the page. Its "Are you sure?" about what was just approved needs no second approval."""
        risk = risk_of_agreeing(question)
        may_pay = risk in (None, "send") and "?" in question and sums_in(question)
        if may_pay and self._judge.pays(Suspicion.LIKELY, f"{question} | Button: OK"):
            risk = "pay"
        if risk and risk != self._just_approved:
            wanted = self.mandate is None or self.mandate.asks_to_agree(risk)
            asked = tr('Answer OK to "{question}"? It may {harm}.', question=question, harm=tr(HARMS[risk]))
            self._ask(asked, risk if wanted else None)
            self.let_through = risk

    def allow_upload(self, file: Path, written: str, address: str) -> None:
        mandate = self.mandate
        wanted = (
            mandate is None
            or (mandate.spelled_out and written == DOWNLOADED_FILE)
            or (mandate.names_file(file, written) and (mandate.spelled_out or mandate.works_at(address)))
        )
        question = tr("Send the file {file} to {host}?", file=file, host=host_of(address) or tr("this page"))
        self._ask(question, "upload" if wanted else None)

    def allow_text(self, text: str, address: str) -> None:
        """A planner may follow any link, but must ask before it types the person's data on a site they did not name."""
        mandate = self.mandate
        if mandate and text and not (mandate.works_at(address) or mandate.gives_freely(text)):
            site = site_of(address) or tr("this page")
            self._ask_once(tr("Type into {site}? You did not name this site.", site=site))

    def allow_secrets(self, value: Value, values: Values, readers: Sequence[str], field: Description | None) -> None:
        """`readers` are the addresses that would get them. Each secret takes the text that is saved for the first."""
        for name in (part.secret for part in parts_of(value) if isinstance(part, Secret)):
            for address in reversed(readers):
                self._allow_reader(name, values, address)
            if field and self.mandate and not (self.mandate.spelled_out or _belongs(name, field, self.mandate)):
                secret, label = spell(Secret(secret=name)), field.label
                self._ask(
                    tr(
                        'Type the secret {secret} into "{label}"? That is not a password field.',
                        secret=secret,
                        label=label,
                    )
                )

    def _is_wanted(self, control: Description, risk: Risk, stakes: Stakes | None) -> bool:
        if (mandate := self.mandate) is None:
            return True
        if stakes is None:
            return mandate.asks_to_press(control, risk)
        submits = risk == "send" and stakes.submission is not None and mandate.asks_to_submit(stakes.submission)
        sums = stakes.payment.sums if stakes.payment else []
        return (submits or mandate.asks_to_press(control, risk)) and mandate.covers(risk, control, stakes.subject, sums)

    def _allow_reader(self, name: str, values: Values, address: str) -> None:
        site, mandate = site_of(address), self.mandate
        stranger = site or tr("a page that I cannot identify")
        if saved_for := values.sites_of(name):
            if (own := find_site(site, saved_for)) is None:
                raise StepError(
                    tr(
                        "{{name}} is saved for {saved_for}, and this would give it to {stranger}, so I did not "
                        "type it. If it belongs there too, save it for that site.",
                        name=name,
                        saved_for=", ".join(saved_for),
                        stranger=stranger,
                    )
                )
            values.use_at(name, own)
        elif mandate and not (mandate.names_site(address) or (mandate.spelled_out and name in values.spelled_out)):
            secret = spell(Secret(secret=name))
            self._ask_once(
                tr("Give the secret {secret} to {site}? You did not name this site.", secret=secret, site=stranger)
            )

    def _ask_once(self, question: str) -> None:
        if question not in self._admitted:
            self._ask(question)
            self._admitted.add(question)

    def _ask(self, question: str, wanted: Risk | None = None) -> None:
        """Approval that was given in advance counts only for a risk that the person `wanted`."""
        if wanted and (self._person.approves_in_advance or (self.mandate and wanted in self.mandate.approved)):
            return
        if not self._person.approve(question):
            cure = (
                tr("Run it again and approve, or add --yes.")
                if wanted
                else tr("If you want that, ask for it outright.")
            )
            raise NeedsApprovalError(tr("This needs your approval: {question} {cure}", question=question, cure=cure))
        if wanted and self.mandate:
            self.mandate.granted.add(wanted)


def _press_question(control: Description, risk: Risk, lines: Sequence[str]) -> str:
    label, harm = control.label, tr(HARMS[risk])
    question = (
        tr('Press "{label}" for {row}? It may {harm}.', label=label, row=control.row, harm=harm)
        if control.row
        else tr('Press "{label}"? It may {harm}.', label=label, harm=harm)
    )
    return tr('{question} The page says "{line}".', question=question, line=lines[-1]) if lines else question


def _belongs(name: str, field: Description, mandate: Mandate) -> bool:
    """Whether a planner may type the secret here unasked. A site may display what goes into other fields."""
    if field.input_type == "password":
        return True
    return mandate.names_secret(name) and (not _PASSWORD.search(name) or bool(_PASSWORD.search(field.label)))
