"""The next field, list or box to set."""

import re
from collections.abc import Iterator

from webhand.agent.moves import Move
from webhand.agent.objective.checklist import Checklist
from webhand.agent.objective.requests import Request
from webhand.agent.planning.assigning import Assigner
from webhand.agent.planning.copying import copied_offers
from webhand.agent.planning.offers import Offer, Offers, label_of, slots_in
from webhand.agent.planning.ticks import tick_offers
from webhand.agent.view import View
from webhand.core import actions
from webhand.core.actions import Action
from webhand.core.models import Embedder, LanguageModel
from webhand.core.steps import Reasoning
from webhand.core.values import Values
from webhand.retrieval.candidates import Candidate, Kind
from webhand.retrieval.words import spoken

EVERY_FIELD = re.compile(r"\b(both|each|all|every)( of)?( the)?( \w+)? (fields?|box(es)?|inputs?)\b", re.IGNORECASE)


class Filler:
    def __init__(self, checklist: Checklist, values: Values, model: LanguageModel, embedder: Embedder) -> None:
        self._checklist, self._values, self._embedder = checklist, values, embedder
        self._assigner = Assigner(model)

    def offers(self, request: Request, view: View, reasoning: Reasoning) -> list[Offer]:
        """What the request would still set on this page, in the page's order."""
        if request.aim == "ask":
            return []
        # A correction may replace what was entered, and what it entered is not replaced in turn.
        entered = {move.element.key: move for move in self._checklist.made if move.purpose == "set" and move.element}
        done = {key for key, move in entered.items() if move.request is request or self._is_unsent(key, request)}
        slots = [slot for slot in slots_in(view) if slot.element.key not in done]
        if repeated := self._repeated(request, view, slots):
            return [repeated]
        offers = [*tick_offers(request, view, self._embedder)]
        if request.aim != "point" or request.verb in ("show", "display"):
            offers += [*Offers(request, slots, view), *self._variables(slots), *copied_offers(request, slots, view)]
        offers = [one for one in offers if _key(request, one) not in self._checklist.tried and not _is_idle(one)]
        chosen = self._assigner.assign(request, offers, reasoning)
        overruled = {key for key, move in entered.items() if move.request.corrects and move.request is not request}
        for offer in chosen:
            request.used |= offer.claims if offer.slot.element.key in overruled else set()
        return [offer for offer in chosen if offer.slot.element.key not in overruled]

    def move(self, request: Request, offer: Offer, view: View) -> Move:
        action, element, uses = _action(offer, view), offer.slot.element, offer.claims | offer.cues
        return Move(request, "set", _key(request, offer), action, element, uses=uses, essential=offer.owed)

    def _is_unsent(self, key: str, request: Request) -> bool:
        setters = (move.request for move in self._checklist.made if move.element and move.element.key == key)
        is_unsent = any(element.key == key for element in self._checklist.unsent)
        return is_unsent and not request.corrects and not any(setter.corrects for setter in setters)

    def _repeated(self, request: Request, view: View, slots: list[Candidate]) -> Offer | None:
        """A field that asks for the last value again, as after a password."""
        last = self._checklist.made[-1] if self._checklist.made else None
        if not (last and last.element and isinstance(last.action, actions.Type) and last.purpose == "set"):
            return None
        for slot in slots:
            follows = slot.kind is Kind.FIELD and slot.element.number == last.element.number + 1 and view.stayed
            if follows and ("confirm" in slot.notes or EVERY_FIELD.search(request.text)) and not request.unused:
                return Offer(slot, str(last.action.value), frozenset(), frozenset(), 1)
        return None

    def _variables(self, slots: list[Candidate]) -> Iterator[Offer]:
        """Values that the person supplied under the very name of an empty field."""
        names = {spoken(name): name for name in self._values.variables}
        for slot in slots:
            if (name := names.get(spoken(label_of(slot)))) and not slot.element.value:
                yield Offer(slot, f"{{{name}}}", frozenset(), frozenset(), 0.5, owed=False)


def _key(request: Request, offer: Offer) -> tuple[object, ...]:
    return request, offer.slot.element.key, offer.value


def _is_idle(offer: Offer) -> bool:
    """A radio button cannot be switched off."""
    return offer.slot.kind is Kind.RADIO and offer.value == "off"


def _action(offer: Offer, view: View) -> Action:
    slot, target = offer.slot, view.page.target(offer.slot.element)
    if slot.kind in (Kind.TICK, Kind.RADIO):
        return actions.Tick(target=target, on=offer.value == "on")
    if slot.kind is Kind.FILE or (slot.kind is Kind.BUTTON and re.match(r"(~|[A-Za-z]:)?[/\\]", offer.value)):
        return actions.Upload(target=target, value=offer.value)
    if slot.kind is Kind.FIELD and slot.element.description.role != "slider":
        return actions.Type(target=target, value=offer.value)
    return actions.Choose(target=target, value=offer.value)
