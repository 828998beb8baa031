"""The buttons and links that would bring a request nearer, each with its evidence."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from webhand.agent.objective.checklist import Checklist
from webhand.agent.objective.details import Detail
from webhand.agent.objective.requests import Request, Word, places_of
from webhand.agent.objective.verbs import other_words_for
from webhand.agent.view import SIGNS_OUT, View, is_shown, leads_away
from webhand.core.models import Embedder, LanguageModel
from webhand.core.observations import Element
from webhand.core.steps import Considered, Reasoning
from webhand.engine.prompts import load_prompt
from webhand.engine.trust.risks import loss_from
from webhand.retrieval.candidates import Candidate, Kind
from webhand.retrieval.meaning import closeness
from webhand.retrieval.words import Likeness, holds_phrase, naming_terms, spoken, terms

WEIGHTS = {
    "name said": 2.0,
    "new words": 0.5,
    "detail in name": 1.5,
    "name is the detail": 1.0,
    "spelled the same": 0.3,
    "detail in row": 2.0,
    "words in row": 0.5,
    "words in hints": 0.6,
    "is the subject": 3.0,
    "does the deed": 1.0,
    "outermost": 0.7,
    "advised": 2.5,
    "meaning": 2.0,
    "just appeared": 0.4,
    "is a real button": 0.2,
    "hidden": -0.8,
    "in the page's frame": -0.5,
    "already there": -2.0,
    "model": 0.15,
}
MOST_EMBEDDED = 30
MOST_JUDGED = 4
CLEAR_LEAD = 0.8
LARGEST_GAIN = 8.0
ANY_CLICK = "something"
CONTAINER = re.compile(r"\b(in|of|from|under|inside|on|for|does|to)( the| my)?( \w+)? \W?$", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Click:
    candidate: Candidate
    evidence: dict[str, float]
    uses: frozenset[int]

    @property
    def element(self) -> Element:
        return self.candidate.element

    @property
    def score(self) -> float:
        return sum(WEIGHTS[name] * value for name, value in self.evidence.items())

    @property
    def label(self) -> str:
        name = " ".join((self.candidate.name or self.candidate.details).split()[:8])
        row = " ".join(self.candidate.element.description.row.split()[:4]) if self.candidate.look_alikes else ""
        return f"{name} ({row})" if row else name

    @property
    def is_named(self) -> bool:
        """Whether any of the person's own words point at it."""
        kinds = ("new words", "detail in name", "detail in row", "words in hints", "is the subject", "does the deed")
        return any(self.evidence[kind] for kind in (*kinds, "advised"))


def click_key(request: Request, candidate: Candidate) -> tuple[object, ...]:
    element = candidate.element
    if leads_away(element):
        return request, element.href
    return request, candidate.name, element.description.row, element.xpath


class Clicks:
    def __init__(
        self, checklist: Checklist, tips: Callable[[str], Sequence[str]], model: LanguageModel, embedder: Embedder
    ) -> None:
        self._checklist, self._tips, self._model, self._embedder = checklist, tips, model, embedder
        self._gains: dict[tuple[Request, str], float] = {}

    def ranked(self, request: Request, view: View, among: Sequence[Candidate] | None = None) -> list[Click]:
        """Best first, without what has been tried, and without the wrong one of several look-alikes."""
        if among is None:
            buttons = (one for one in view.candidates if one.kind is Kind.BUTTON)
            among = [one for one in buttons if click_key(request, one) not in self._checklist.tried]
        wanted = {word.term for word in request.telling_words}
        advice = [tip for tip in self._tips(view.observation.url) if wanted.intersection(naming_terms(tip))]
        witness = _Witness(request, view, among, self._checklist.subject, advice)
        clicks = sorted(filter(None, map(witness.click, among)), key=lambda click: -click.score)[:MOST_EMBEDDED]
        meanings = closeness(request.brief(), [click.label for click in clicks], self._embedder)
        clicks = [_with(click, "meaning", meaning) for click, meaning in zip(clicks, meanings, strict=True)]
        places = {click_key(request, click.candidate): click for click in sorted(clicks, key=lambda one: one.score)}
        return sorted(places.values(), key=lambda click: (-round(click.score, 3), click.candidate.element.number))

    def best(self, request: Request, ranking: Sequence[Click], enough: float, reasoning: Reasoning) -> Click | None:
        """The leader, if it scores enough. The model has a say where that is a close thing."""
        close = [one for one in ranking[:MOST_JUDGED] if one.score > max(ranking[0].score, enough) - CLEAR_LEAD]
        reasoning.summary = "Its words fit what is still to do."
        if len({one.label for one in close}) > 1 or (close and close[0].score < enough + CLEAR_LEAD / 2):
            close = sorted(self._judged(request, close, reasoning), key=lambda click: -round(click.score, 3))
            reasoning.summary = "The model found this the likeliest way on."
        best = close[0] if close and close[0].score >= enough else None
        reasoning.candidates = [Considered(one.label, one.score, one is best) for one in close]
        return best

    def _judged(self, request: Request, clicks: Sequence[Click], reasoning: Reasoning) -> list[Click]:
        if labels := list(dict.fromkeys(one.label for one in clicks if (request, one.label) not in self._gains)):
            scores = self._model.choose(load_prompt("plan"), request.brief(), [ANY_CLICK, *labels])
            reasoning.exchanges.append(scores.exchange)
            for label, value in zip(labels, scores.values[1:], strict=True):
                self._gains[request, label] = max(-LARGEST_GAIN, min(value - scores.values[0], LARGEST_GAIN))
        # Repeating the person's words raises the likelihood too, and those are already counted.
        return [_with(one, "model", self._gains[request, one.label] - 2) for one in clicks]


def _with(click: Click, name: str, value: float) -> Click:
    return replace(click, evidence=click.evidence | {name: value})


class _Witness:
    """The evidence that needs no model."""

    def __init__(
        self, request: Request, view: View, among: Sequence[Candidate], subject: Sequence[str], advice: Sequence[str]
    ) -> None:
        self._request, self._view = request, view
        self._subject = list(map(spoken, subject))
        self._advice = list(map(spoken, advice))
        self._details = request.owed if request.aim != "point" else request.unused
        self._settled = request.used
        is_deed = request.aim == "do" and bool(request.verb)
        self._deed = frozenset(terms(request.verb)) if is_deed else frozenset()
        self._like_deed = other_words_for(request.verb) if is_deed else frozenset()
        self._words = [
            word for word in request.telling_words if word.said != request.verb or request.aim in ("do", "search")
        ]
        self._likeness = Likeness(request.text, (term for one in among for term in one.all_terms))

    def click(self, candidate: Candidate) -> Click | None:
        element, described = candidate.element, candidate.element.description
        name = _name_terms(candidate)
        said = self._among(name)
        new = [word for word in said if word.start not in self._settled]
        in_name = [one for one in self._details if _holds(candidate.name, one) or _is_cross(one, candidate)]
        if self._view.stayed and self._view.is_new(element):  # A suggestion holds the typed letters anywhere.
            in_name += [one for one in self._details if one.form == "quoted" and one.text in candidate.name]
        in_row = [one for one in self._details if one not in in_name and _holds(described.row, one)]
        row_words = [word for word in self._among(terms(described.row)) if word not in said and self._is_open(word)]
        hinted = [word for word in self._among(terms(described.hints)) if word not in said and self._is_open(word)]
        around = spoken(f"{candidate.name} {described.row}")
        held = [holds_phrase(around, cell) for cell in self._subject]
        is_subject = 0.7 + 0.3 * sum(held) / len(held) if any(held) else 0.0
        deed = 1.0 if self._deed & {*name} else 0.8 if self._like_deed & {*name} else 0.0
        one_of_many = candidate.look_alikes and described.row and not (in_name or in_row or row_words or is_subject)
        unasked_harm = (loss_from(described) or SIGNS_OUT.search(candidate.name)) and not (deed or new)
        if one_of_many or unasked_harm:
            return None
        words = [term for term in name if not term.isdigit()] or name
        evidence = {
            "name said": sum(self._weight(term, said) for term in words) / max(len(words), 1),
            "new words": min(len({word.term for word in new}), 3),
            "detail in name": bool(in_name),
            "name is the detail": any(spoken(one.text) == spoken(candidate.name) for one in in_name),
            "spelled the same": any(one.text == candidate.name for one in in_name),
            "detail in row": bool(in_row),
            "words in row": min(len({word.term for word in row_words}), 3),
            "words in hints": bool(hinted) and not leads_away(element),
            "is the subject": is_subject,
            "does the deed": deed,
            "outermost": leads_away(element) and any(map(self._is_container, [*in_name, *new])),
            "advised": bool(name) and any(holds_phrase(tip, spoken(candidate.name)) for tip in self._advice),
            "just appeared": self._view.is_new(element) and self._view.stayed,
            "is a real button": described.role == "button",
            "hidden": not is_shown(element),
            "in the page's frame": described.region in ("header", "footer"),
            "already there": element.current or element.href == self._view.observation.url,
        }
        context = [one for one in self._details if _holds(f"{described.group} {described.section}", one)]
        uses = places_of(
            [*said, *in_name, *in_row, *row_words, *hinted, *context, *self._among(terms(described.group))]
        )
        return Click(candidate, {kind: float(value) for kind, value in evidence.items()}, uses)

    def _among(self, known: Sequence[str]) -> list[Word]:
        return [word for word in self._words if self._likeness.found([word.term], known) >= 0.8]

    def _is_open(self, word: Word) -> bool:
        return word.start not in self._settled and word.said != self._request.verb

    def _weight(self, term: str, said: Sequence[Word]) -> float:
        if any(term in terms(detail.text) for detail in self._details if detail.form in ("quoted", "email")):
            return 1.0
        words = [word for word in said if self._likeness.found([word.term], [term]) >= 0.8]
        weight = max((0.4 if word.start in self._settled else 1.0 for word in words), default=0.0)
        return max(weight, 1.0 if term in self._deed else 0.7 * (term in self._like_deed))

    def _is_container(self, part: Detail | Word) -> bool:
        """In "the issues of the garden project", the project is opened first."""
        return bool(CONTAINER.search(self._request.text[: part.start]))


def _name_terms(candidate: Candidate) -> tuple[str, ...]:
    return terms(candidate.name) if any(map(str.isalnum, candidate.name)) else terms(candidate.details)


def _holds(text: str, detail: Detail) -> bool:
    return holds_phrase(spoken(text), spoken(detail.text))


def _is_cross(detail: Detail, candidate: Candidate) -> bool:
    """People call a Close button by the mark that it shows."""
    return detail.text in ("x", "X", "×") and bool({"close", "×", "dismiss"} & {*spoken(candidate.name)})
