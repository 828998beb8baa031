"""The button that sends a form that has been filled in."""

import re
from collections.abc import Sequence

from webhand.agent.planning.clicks import Click
from webhand.agent.view import View, is_shown, leads_away
from webhand.core.observations import Element
from webhand.retrieval.candidates import Candidate, Kind

SENDS = re.compile(
    r"\b(submit|save|send|ok|okay|go|search|find|apply|done|confirm|continue|next|proceed|finish|update|create|add|yes)\b",
    re.IGNORECASE,
)
BACKS_OUT = re.compile(r"\b(cancel|reset|clear|back|previous|close|discard|no|preview|draft|not now)\b", re.IGNORECASE)
ONLY_A_STAGE = re.compile(r"\W*(next|continue|proceed)\b", re.IGNORECASE)
ON_THE_WAY = re.compile(r"\W*(search|find|go|filter|look ?up|(sign|log) ?(in|on))\b", re.IGNORECASE)
HOLD_BACK = re.compile(
    r"\b(do ?n[o'’]?t|without|not|never) (\w+ )?(submit|send|sav|press|click|post|publish|confirm)", re.IGNORECASE
)
NEARBY = 8
"""How many controls may stand between a field and its button, where no form ties them together."""
CONVINCING = 1.2


def buttons_for(filled: Sequence[Element], view: View) -> list[Candidate]:
    last = next((one for one in view.observation.elements if one.key == filled[-1].key), filled[-1])
    buttons = [one for one in view.candidates if one.kind is Kind.BUTTON and is_shown(one.element)]
    buttons = [one for one in buttons if not one.element.expanded and one.element.description.role != "tab"]
    own = [one for one in buttons if last.form and one.element.form == last.form]
    near = [one for one in buttons if 0 < one.element.number - last.number <= NEARBY and not _elsewhere(one, last)]
    return own if any(one.element.submits for one in own) else list(dict.fromkeys([*own, *near]))


def sender_among(clicks: Sequence[Click]) -> Click | None:
    best = max(clicks, key=_fitness, default=None)
    return best if best and _fitness(best) >= CONVINCING else None


def _fitness(click: Click) -> float:
    element, name = click.candidate.element, click.candidate.name
    backs_out = bool(BACKS_OUT.search(name)) and click.evidence["name said"] < 0.9
    is_button = element.description.role == "button"
    signs = 1.5 * element.submits + bool(SENDS.search(name)) + 0.8 * is_button
    return click.score + signs - 5 * backs_out - 2 * leads_away(element) - 2 * (element.expanded is not None)


def _elsewhere(button: Candidate, field: Element) -> bool:
    region = button.element.description.region
    return region != field.description.region and region in ("header", "nav", "footer", "aside")
