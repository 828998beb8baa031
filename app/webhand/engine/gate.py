"""The one gate that every action passes before it touches a page."""

import re
from pathlib import Path
from urllib.parse import urlsplit

from webhand.core.addresses import BLANK_PAGE, normalise_address
from webhand.core.control import Person
from webhand.core.errors import NeedsApprovalError, SetupError, StepError
from webhand.core.targets import Description

SCHEMES = ("http", "https", "webhand")  # the last is the built-in demo site

_RISKS = {
    "spend money": re.compile(
        r"\b(pay|buy|purchase|donate|charge my|place (\w+ )?(order|bid)|(confirm|complete|submit|make|send) (\w+ )?"
        r"(order|payment)|order now|(send|transfer) (money|funds)|bezahlen|kaufen|zahlungspflichtig|payer|acheter"
        r"|pagar|comprar|paga|acquista|betalen|kopen|betala|köp|zapłać|kup|оплатить|купить)\b|支付|付款|购买|購入",
        re.IGNORECASE,
    ),
    "delete something": re.compile(
        r"\b(delete|erase|destroy|wipe|purge|trash|remove(?! (\w+ )?(filter|formatting))|(close|deactivate) (\w+ )?"
        r"account|löschen|entfernen|supprimer|effacer|eliminar|borrar|elimina|excluir|apagar|verwijderen|radera|usuń"
        r"|удалить)\b|删除|削除",
        re.IGNORECASE,
    ),
}
_LONGEST_COMMAND = 8
"""In words. A link with more is a headline, whatever it says."""


def risk_of(control: Description) -> str | None:
    """What pressing the control could do that cannot be taken back."""
    words = control.name if any(map(str.isalpha, control.name)) else control.hints
    if control.role in ("textbox", "searchbox", "checkbox", "radio", "tab"):
        return None
    return None if control.role == "link" and len(words.split()) > _LONGEST_COMMAND else _risk_in(words)


class Gate:
    """Each `allow_` method returns only if the action may go ahead."""

    def __init__(self, person: Person) -> None:
        self._person = person
        self._just_approved: str | None = None

    def allow_address(self, written: str) -> str:
        """The full web address for what a person wrote."""
        try:
            address = normalise_address(written)
        except SetupError as error:
            raise StepError(str(error)) from error
        if address != BLANK_PAGE and urlsplit(address).scheme not in SCHEMES:
            raise StepError(f'"{written}" is not a web address. Give one that starts with https:// or http://.')
        return address

    def allow_press(self, control: Description) -> None:
        """Pressing it by any means: a click, or Enter in its form."""
        self._just_approved = None
        if risk := risk_of(control):
            place = f" for {control.row}" if control.row else ""
            self._ask(f'Press "{control.label}"{place}? It may {risk}.')
            self._just_approved = risk

    def allow_agreeing(self, question: str) -> None:
        """Answering OK to the page. Its "Are you sure?" about what was just approved needs no second approval."""
        if (risk := _risk_in(question)) and risk != self._just_approved and "?" in question:
            self._ask(f'Answer OK to "{question}"? It may {risk}.')

    def allow_upload(self, file: Path, address: str) -> None:
        self._ask(f"Send the file {file} to {urlsplit(address).hostname or 'this page'}?")

    def _ask(self, question: str) -> None:
        if not self._person.approve(question):
            raise NeedsApprovalError(f"This needs your approval: {question} Run it again and approve, or add --yes.")


def _risk_in(words: str) -> str | None:
    return next((risk for risk, pattern in _RISKS.items() if pattern.search(words)), None)
