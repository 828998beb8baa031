"""What pressing a control could do that cannot be taken back, judging by what the page says of it."""

import re
from collections.abc import Iterator

from webhand.core.risks import Risk
from webhand.core.targets import Description

_AMOUNT = r"(?:[$£€¥₹]\s?\d|\d\s?(?:[$£€]|usd|eur|gbp))"
_LABELS: dict[Risk, re.Pattern[str]] = {
    "pay": re.compile(
        r"\b(pay|buy|purchase|donate|charge my|place (\w+ )?(order|bid)|(confirm|complete|submit|make|send) (\w+ )?"
        r"(order|payment)|order now|(send|transfer) (money|funds)|bezahlen|kaufen|zahlungspflichtig|payer|acheter"
        r"|pagar|comprar|paga|acquista|betalen|kopen|betala|köp|zapłać|kup|оплатить|купить)\b|支付|付款|购买|購入"
        rf"|^\W*(order|book|subscribe|renew|upgrade|transfer|send|rent|tip)\b.{{0,40}}{_AMOUNT}",
        re.IGNORECASE,
    ),
    "delete": re.compile(
        r"\b(delete|erase|destroy|wipe|purge|trash|remove(?! (\w+ )?(filter|formatting))|(close|deactivate) (\w+ )?"
        r"account|löschen|entfernen|supprimer|effacer|eliminar|borrar|elimina|excluir|apagar|verwijderen|radera|usuń"
        r"|удалить)\b|删除|削除",
        re.IGNORECASE,
    ),
    "send": re.compile(
        r"\b((?<!n[o'’]t )(re-?)?send(?! (to )?(back|front))|publish|senden"
        r"|absenden|abschicken|veröffentlichen|envoyer|publier|enviar|publicar|invia|verzenden|versturen|skicka|wyślij"
        r"|отправить)\b|发送|送信"
        r"|(^\W*|\band |& )(post(?! ?(code|office|\d))|tweet|submit (?!search|query|filter)\w+)\b"
        r"|^\W*(forward|share|e-?mail) (.{1,40} )?(to|with)\b",
        re.IGNORECASE,
    ),
}
_SAYS_NOTHING = re.compile(
    r"\W*(ok(ay)?|yes|(yes, )?(confirm|continue|proceed|submit|go ahead|do it|i.m sure))\W*", re.I
)
_GOES_ON = re.compile(r"continue|proceed", re.IGNORECASE)
_SENDS_AT_ONCE = re.compile(r"\W*(send|publish)\b", re.IGNORECASE)
_NEVER_PRESSED = ("textbox", "searchbox", "checkbox", "radio", "tab")
_LONGEST_COMMAND = 8
"""In words. A link with more is a headline, whatever it says."""


def risks_in(words: str) -> Iterator[Risk]:
    """The gravest first."""
    return (risk for risk, pattern in _LABELS.items() if pattern.search(words))


def risk_in(words: str) -> Risk | None:
    return next(risks_in(words), None)


def risk_of_agreeing(question: str) -> Risk | None:
    """A message that asks nothing only reports what is already done."""
    return risk_in(question) if "?" in question else None


def risk_of(control: Description) -> Risk | None:
    """By its own name or, for a bare OK or Confirm, by the heading of the box or form that it answers."""
    if not says_nothing(control):
        return _named_risk(control)
    answers = control.region == "dialog" or (control.form and not _GOES_ON.search(control.name))
    return risk_in(f"{control.group} {control.section}") if answers else None


def loss_from(control: Description) -> Risk | None:
    """The risk of losing money or data that its name declares. Healing requires a new target to declare the same."""
    risk = _named_risk(control)
    return None if risk == "send" else risk


def may_act(control: Description) -> bool:
    """Whether pressing it could do more than focus, select or show something."""
    return control.role in ("button", "link", "clickable", "menuitem", "gridcell")


def says_nothing(control: Description) -> bool:
    return control.role not in _NEVER_PRESSED and bool(_SAYS_NOTHING.fullmatch(control.name))


def _named_risk(control: Description) -> Risk | None:
    name = control.placeholder if control.role == "gridcell" else control.name  # A cell is named by its column.
    words = name if any(map(str.isalpha, name)) else control.hints
    is_link = control.role == "link"
    if control.role in _NEVER_PRESSED or (is_link and len(words.split()) > _LONGEST_COMMAND):
        return None
    risk = risk_in(words)
    # A link such as "Post a job" or "Submit a story" leads to a form, and that has the button.
    return None if risk == "send" and is_link and not _SENDS_AT_ONCE.match(words) else risk
