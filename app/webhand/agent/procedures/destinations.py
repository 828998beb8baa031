"""Which of a survey's pages to open for a goal, likeliest first."""

from collections.abc import Callable, Iterator, Sequence

from webhand.agent.actor import Actor
from webhand.agent.matcher import SURE, field_likeness
from webhand.agent.procedures.naming import Fit, fit_of
from webhand.agent.procedures.survey import Place, Survey
from webhand.agent.procedures.ways import MAKING_TERMS, Goal
from webhand.core.errors import AmbiguousStepError
from webhand.core.i18n import tr
from webhand.extraction.answering.passage_reader import asked_terms
from webhand.text.matching import holds_phrase
from webhand.text.words import terms

MOST_OF_A_SORT = 3
FULL_PAGE = 10
"""In rows. A table with as many may have more pages, and so a record that the survey did not see."""
FIELDS_WEIGHT = 0.5
ANSWERS = 0.5
"""The share of a question's words that a page must have."""


class Destinations:
    def __init__(self, actor: Actor, goal: Goal) -> None:
        self._actor, self._goal = actor, goal
        self.survey = Survey(actor, goal)
        self._kind, self._is_picked = terms(goal.kind), False
        self._asked = set(terms(actor.plain(actor.request))) - {*self._kind, *MAKING_TERMS}

    def __iter__(self) -> Iterator[Place]:
        self.survey.read_near()
        match self._goal.seeks:
            case "answer":
                yield from self._best(self._may_answer, self._share_of_question)
            case "page":
                yield from self._best(self._is_named, self._rank)
            case "setting":
                yield from self._best(self._has_fields, lambda place: (self._scope(place),))
            case "record":
                yield from self._best(self._mentions_record, self._rank_of_mention)
                yield from self._best(self._is_named, self._rank)
                yield from self._meant([place for place in self._places() if place.sketch.columns])
                yield from self._paged()
            case _:
                yield from self._settled(self._best(self._is_named, self._rank))
                holders = [*filter(self._may_hold, self._places())]
                tables = [place for place in holders if place.sketch.columns and self._goal.seeks == "list"]
                yield from self._settled(self._meant(tables) or self._meant(holders))

    def is_particular(self, place: Place) -> bool:
        """It is the page for the part of the site that this request names, and not for others."""
        return self._is_picked or self._scope(place) > self._scope(self.survey.places[0])

    def _places(self) -> list[Place]:
        """While a record is open, those that belong to it."""
        places, focus = self.survey.places[1:], self._actor.focus
        if focus is None or self._goal.seeks == "record":
            return places
        return [
            place
            for place in places
            if place.address.startswith(focus.address) or any(fit_of(focus.name, name) for name in place.names)
        ]

    def _best(self, fits: Callable[[Place], bool], rank: Callable[[Place], tuple[float, ...]]) -> list[Place]:
        """The survey goes on until it has one."""
        while not (found := [*filter(fits, self._places())]) and self.survey.read_on():
            pass
        return sorted(found, key=rank, reverse=True)[:MOST_OF_A_SORT]

    def _may_hold(self, place: Place) -> bool:
        makes = any(term in MAKING_TERMS for name in place.names[:2] for term in terms(name)[:1])
        return not place.is_record and (bool(place.sketch.fields) if self._goal.seeks == "form" else not makes)

    def _is_named(self, place: Place) -> bool:
        return self._may_hold(place) and self._naming(place) > 0

    def _naming(self, place: Place) -> int:
        """2 if a name of the page is the kind. 1 if one only has it, or the page serves it among other kinds."""
        extra = MAKING_TERMS if self._goal.seeks == "form" else ()
        names = [[term for term in terms(name) if not term.isdigit() and term not in extra] for name in place.names]
        if self._goal.seeks == "form":
            serves = self._kind in map(terms, place.sketch.options)
        else:
            serves = [*map(terms, place.sketch.texts)].count(self._kind) > 1 and bool(place.sketch.columns)
        return max([serves, *(holds_phrase(name, self._kind) + (tuple(name) == self._kind) for name in names)])

    def _scope(self, place: Place) -> int:
        """How many of the request's other words the page goes by."""
        return len(self._asked.intersection(terms(" ".join(place.names[bool(place.label) :]))))

    def _has_fields(self, place: Place) -> bool:
        """Of a page that makes no record."""
        return self._may_hold(place) and self._share_of_fields(place) == 1

    def _share_of_fields(self, place: Place) -> float:
        labels = place.sketch.fields if self._goal.seeks in ("form", "setting") else place.sketch.columns
        found = sum(any(field_likeness(field, label) >= SURE for label in labels) for field in self._goal.fields)
        return found / (len(self._goal.fields) or 1)

    def _rank(self, place: Place) -> tuple[float, ...]:
        """Of equal pages, the one nearest the top of the site has the records of them all."""
        size = -bool(place.sketch.rows) if self._goal.seeks == "form" else bool(place.sketch.rows)
        depth = place.address.count("/") + place.address.count("=")
        return self._naming(place), self._scope(place), self._share_of_fields(place), size, -depth

    def _meant(self, places: Sequence[Place]) -> list[Place]:
        """Those that the site has another word for."""
        goal, matcher = self._goal, self._actor.matcher
        labels = [place.label * (not self._naming(place)) for place in places]
        if not (goal.kind and any(labels)):
            return []
        meanings = matcher.scores(goal.wordings, labels)
        scores = [one + FIELDS_WEIGHT * self._share_of_fields(at) for one, at in zip(meanings, places, strict=True)]
        index = matcher.ask("kind", goal.kind, labels, scores=scores)
        meant = [place for place in places if index is not None and terms(place.label) == terms(labels[index])]
        return sorted(meant, key=self._rank, reverse=True)[:MOST_OF_A_SORT]

    def _settled(self, places: list[Place]) -> list[Place]:
        """Several parts of a site may each have such a page. One that the request does not name is asked about."""
        alike = {
            place.sketch.title: place
            for place in places
            if (place.label, self._rank(place)) == (places[0].label, self._rank(places[0]))
        }
        if len(alike) < 2:
            return places
        question = tr("Which one do you mean by “{name}”?", name=places[0].label)
        picked = self._actor.matcher.recall("option", self._goal.purpose, [*alike])
        if picked is None and (picked := self._actor.person.pick(question, [*alike])) is None:
            raise AmbiguousStepError(f"{question} {'; '.join(alike)}")
        self._actor.memo.note(f"option: {self._goal.purpose}", [*alike], [*alike][picked])
        self._is_picked = True
        return [[*alike.values()][picked]]

    def _paged(self) -> list[Place]:
        """One table of each sort that may have more pages, first those with the fields that are wanted."""
        full = (place for place in self._places() if place.sketch.rows >= FULL_PAGE)
        sorts: dict[tuple[str, ...], Place] = {}
        for place in sorted(full, key=lambda place: (-self._share_of_fields(place), len(place.address))):
            sorts.setdefault(place.sketch.columns[-3:], place)
        return [*sorts.values()][:MOST_OF_A_SORT]

    def _mentions_record(self, place: Place) -> bool:
        return holds_phrase(place.words, terms(self._goal.name))

    def _rank_of_mention(self, place: Place) -> tuple[float, ...]:
        fit = max((fit_of(self._goal.name, text) for text in place.sketch.texts), default=Fit.NONE)
        is_own = fit_of(self._goal.name, place.label) is Fit.WHOLE and any(
            fit_of(self._goal.name, name) is Fit.WHOLE for name in place.names[1:]
        )
        return fit, bool(self._kind) and self._naming(place) > 0, is_own, *self._rank(place)

    def _share_of_question(self, place: Place) -> tuple[float, ...]:
        asked = set(asked_terms(self._goal.purpose))
        return len(asked.intersection(place.words)) / (len(asked) or 1), self._scope(place)

    def _may_answer(self, place: Place) -> bool:
        return self._share_of_question(place)[0] >= ANSWERS
