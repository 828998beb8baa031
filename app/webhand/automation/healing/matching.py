"""Which element of a changed page is the saved target, if any. It needs no browser."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from webhand.automation.healing.labels import (
    adds_a_subject,
    are_siblings,
    is_neutral,
    same_words,
    start_alike,
    take_one_side,
)
from webhand.automation.healing.similarity import LEAST_OPINION, MOST_OPINION, Meaning
from webhand.automation.healing.vetoes import Surroundings, could_be, family
from webhand.core.i18n import tr
from webhand.core.observations import Element
from webhand.core.steps import Considered, Reasoning
from webhand.core.targets import Description
from webhand.policy.risks import loss_from

# A score is the likeness of two labels, from 0 to 1, plus the evidence below. benchmarks/healing.py measures them.
SAME_WORDS = 1.5
ENOUGH = 0.55
WORTH_ASKING = 0.35
CLEAR_LEAD = 0.1
IN_ITS_FORM = 0.1
ONLY_OF_ITS_KIND = 0.15
OTHER_KIND = -0.15
ONLY_SUBMIT = 0.25
OFFERS_THE_VALUE = 0.4
SAME_RISK = 0.25
SAME_SIDE = 0.2
SAME_START = 0.1
SAME_PLACE = 0.12
SAME_MARKUP = 0.05
"""It only breaks ties: whatever takes a target's place often takes its id too."""
SIBLING_FIELD, SIBLING_BUTTON = -0.2, -0.4
# Without a language model to confirm it, a close call needs this much more.
UNCONFIRMED_FIELD, UNCONFIRMED_BUTTON = -0.1, -0.2

MOST_COMPARED = 300
MOST_ASKED = 3


@dataclass(frozen=True, slots=True)
class Sought:
    saved: Description
    others: Sequence[Description] = ()
    """The targets of the automation's other steps."""
    used: Mapping[str, Description] = field(default_factory=dict)
    """The key of each element that this run has already used for another target, with that target."""
    value: str = ""
    """What the step will choose."""


class Matcher:
    """Each method returns None unless one element is clearly the target."""

    def __init__(self, sought: Sought, elements: Sequence[Element]) -> None:
        self._sought = sought
        self._saved = saved = sought.saved
        self._elements = elements
        self._peers = [other for other in sought.others if saved.form and other.form == saved.form]
        self._surroundings = Surroundings(saved, self._peers, elements)
        self._free = [element for element in elements if element.key not in sought.used]
        self._possible = [
            element for element in self._free if could_be(saved, element) and not self._is_anothers(element)
        ]
        self._likeness: Mapping[tuple[str, str], float] = {}
        self._too_small = self._forms_too_small()
        self.home = self._find_home()

    def allows(self, element: Element) -> bool:
        """Nothing about where the element stands says that it is a look-alike."""
        return element.form not in self._too_small and self._surroundings.allow(element, self.home)

    def by_words(self, reasoning: Reasoning) -> Element | None:
        """With no model: the same words in a place that fits, or a form's only button now saying just "Submit"."""
        scores = {element: score for element, score in self._scores().items() if score >= SAME_WORDS}
        reasoning.summary = tr("The page has changed, but this has the same words and stands in the same place.")
        return _clear_best(scores, reasoning)

    def by_meaning(self, meaning: Meaning, reasoning: Reasoning) -> Element | None:
        if not self._possible:
            return None
        ours = [element for element in self._possible if self.allows(element)][:MOST_COMPARED]
        in_forms = [element for element in self._free if element.form][:MOST_COMPARED]
        olds = [*self._wordings(), *(peer.label for peer in self._peers)]
        self._likeness = meaning.likeness(olds, [element.description.label for element in (*ours, *in_forms)])
        self.home = self._find_home()
        scores = self._scores()
        ranked = sorted(scores, key=scores.__getitem__, reverse=True)[:MOST_ASKED]
        close = {element: scores[element] for element in ranked if scores[element] >= WORTH_ASKING}
        reasoning.summary = tr("The page has changed. This is what now means the same.")
        if close and (self._is_neighbour(ranked[0]) or not _beyond_doubt(list(close.values()))):
            opinions = meaning.opinions(self._saved.label, [element.description.label for element in close], reasoning)
            doubt = UNCONFIRMED_BUTTON if family(self._saved) == "button" else UNCONFIRMED_FIELD
            close = {e: close[e] + opinion for e, opinion in zip(close, opinions or [doubt] * len(close), strict=True)}
        best = _clear_best(close, reasoning)
        # A shared word sways the model just as it swayed the embedder, so here the model may object but not persuade.
        if best and self._is_neighbour(best) and scores[best] < ENOUGH:
            reasoning.candidates = [replace(each, chosen=False) for each in reasoning.candidates]
            return None
        return best

    def _is_neighbour(self, element: Element) -> bool:
        """It shares words with the target in the way that a related thing would."""
        saved, found = self._saved, element.description
        if are_siblings(saved.label, found.label) or (saved.input_type == "date" != found.input_type):
            return True
        return not saved.row and adds_a_subject(saved.label, found.label, f"{saved.form} {saved.section} {saved.group}")

    def _is_anothers(self, element: Element) -> bool:
        label = element.description.label
        if same_words(self._saved.label, label):
            return False
        return any(same_words(other.label, label) and could_be(other, element) for other in self._sought.others)

    def _forms_too_small(self) -> set[str]:
        """A little form beside one that has room for the steps is another form, whatever words it shares."""
        sizes = Counter(e.form for e in self._elements if e.form)
        if max(sizes.values(), default=0) < len(self._peers):
            return set()
        unchanged = {e.form for e in self._elements if e.description.form == self._saved.form}
        return {form for form, size in sizes.items() if 2 * size <= len(self._peers) + 1} - unchanged

    def _find_home(self) -> str | None:
        """The key of the form that holds the targets which shared a form with this one."""
        used = self._sought.used
        votes = Counter(e.form for e in self._elements if e.form and used.get(e.key) in self._peers)
        if not votes:
            for peer in self._peers:
                votes.update(
                    {e.form for e in self._free if e.form and self._alike(peer, e) >= ENOUGH and could_be(peer, e)}
                )
            enough = {form for form, count in votes.items() if 3 * count >= len(self._peers)} - self._too_small
            votes = Counter({form: votes[form] for form in enough})
        best = votes.most_common(2)
        return best[0][0] if best and (len(best) == 1 or best[0][1] > best[1][1]) else None

    def _scores(self) -> dict[Element, float]:
        candidates = [element for element in self._possible if self.allows(element)]
        taken = self._taken_by_peers(candidates)
        candidates = [element for element in candidates if element.key not in taken]
        kinds = Counter(_kind(element.description) for element in candidates)
        return {element: self._score(element, alone=kinds[_kind(element.description)] == 1) for element in candidates}

    def _taken_by_peers(self, candidates: Sequence[Element]) -> set[str]:
        """Each field belongs to one step: the likest pairs are settled first."""
        waiting = [peer for peer in self._peers if peer not in self._sought.used.values()]
        pairs = [(self._alike(self._saved, element), 1, element.key, self._saved) for element in candidates]
        for peer in waiting:
            place = Surroundings(peer, self._peers, self._elements)
            alike = [(self._alike(peer, element), element) for element in self._free]
            pairs += [
                (score, 0, element.key, peer)
                for score, element in alike
                if score >= ENOUGH and could_be(peer, element) and place.allow(element, self.home)
            ]
        owners: dict[str, Description] = {}
        for _, ours, key, owner in sorted(pairs, key=lambda pair: pair[:2], reverse=True):
            if key not in owners and (ours or owner not in owners.values()):
                owners[key] = owner
        return {key for key, owner in owners.items() if owner is not self._saved}

    def _alike(self, saved: Description, element: Element) -> float:
        label = element.description.label
        return SAME_WORDS if same_words(saved.label, label) else self._likeness.get((saved.label, label), 0.0)

    def _wordings(self) -> list[str]:
        """A button that said only "Submit" is known by what its form was for."""
        saved = self._saved
        return [saved.label, saved.section] if is_neutral(saved.label) and saved.section else [saved.label]

    def _score(self, element: Element, *, alone: bool) -> float:
        saved, found = self._saved, element.description
        at_home = element.form == self.home
        if same_words(saved.label, found.label):
            return SAME_WORDS + self._tie_breaks(element)
        only_submit = at_home and self._submitted() and self._is_only_submit(element)
        if only_submit and is_neutral(found.label):
            return SAME_WORDS
        pressed = family(saved) == "button"
        evidence = {
            "form": IN_ITS_FORM * at_home,
            "submit": ONLY_SUBMIT * only_submit,
            "kind": ONLY_OF_ITS_KIND * (at_home and alone and _kind(found) == _kind(saved) != ""),
            "other kind": OTHER_KIND * (_kind(saved) not in ("", _kind(found))),
            "row": SAME_PLACE * (pressed and bool(saved.row)),
            "value": OFFERS_THE_VALUE * any(same_words(self._sought.value, option) for option in element.options),
            "risk": SAME_RISK * (pressed and loss_from(saved) is not None and loss_from(found) == loss_from(saved)),
            "side": SAME_SIDE * take_one_side(saved.label, found.label),
            "start": SAME_START * (start_alike(saved.label, found.label) and not self._is_neighbour(element)),
            "sibling": (SIBLING_BUTTON if pressed and not only_submit else SIBLING_FIELD)
            * are_siblings(saved.label, found.label),
        }
        likeness = max(self._likeness.get((old, found.label), 0.0) for old in self._wordings())
        return min(likeness + sum(evidence.values()), SAME_WORDS - CLEAR_LEAD)

    def _tie_breaks(self, element: Element) -> float:
        saved, found = self._saved, element.description
        agreeing = [getattr(saved, part) == getattr(found, part) for part in ("role", "group", "section", "region")]
        return SAME_PLACE * (sum(agreeing) + 4 * (element.visibility != "hidden")) + SAME_MARKUP * _share_markup(
            saved, found
        )

    def _submitted(self) -> bool:
        """A form's words include those of its submit button."""
        return family(self._saved) == "button" and bool(self._saved.name) and self._saved.name[:40] in self._saved.form

    def _is_only_submit(self, element: Element) -> bool:
        buttons = [
            e
            for e in self._elements
            if e.form == self.home and e.description.role == "button" and e.visibility != "hidden"
        ]
        return ([button for button in buttons if button.submits] or buttons) == [element]


def _kind(about: Description) -> str:
    """What sets a field apart from a plain box for text."""
    if family(about) == "tick":
        return "tick"
    if about.tag in ("select", "textarea"):
        return about.tag
    return "" if about.input_type in ("text", "submit", "button") else about.input_type


def _share_markup(saved: Description, found: Description) -> bool:
    return bool(saved.hints) and saved.hints == found.hints


def _beyond_doubt(scores: Sequence[float]) -> bool:
    """No opinion of the model's could matter much, so it need not be loaded."""
    return scores[0] + LEAST_OPINION / 2 >= ENOUGH + CLEAR_LEAD and (
        len(scores) == 1 or scores[0] - scores[1] > MOST_OPINION
    )


def _clear_best(scores: Mapping[Element, float], reasoning: Reasoning) -> Element | None:
    # Links to one address are one thing.
    things: dict[str, list[Element]] = defaultdict(list)
    for element in sorted(scores, key=scores.__getitem__, reverse=True):
        address = "" if "#" in element.href or element.href.startswith("javascript:") else element.href
        things[address + element.description.label if address else element.key].append(element)
    ranked = [alike[0] for alike in things.values()]
    clear = (
        bool(ranked)
        and scores[ranked[0]] >= ENOUGH
        and all(scores[ranked[0]] - scores[e] >= CLEAR_LEAD for e in ranked[1:2])
    )
    reasoning.candidates = [Considered(e.description.label, scores[e], clear and e is ranked[0]) for e in ranked[:5]]
    return ranked[0] if clear else None
