"""Which element the words mean: by name where that settles it, else by retrieval, else by asking the model."""

import math
import re
import time
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

from webhand.core.i18n import tr
from webhand.core.models import LanguageModel
from webhand.core.observations import Element
from webhand.core.prompts import load_prompt
from webhand.core.steps import Considered, Reasoning
from webhand.grounding.candidates import Candidate, Kind, Query, Recent
from webhand.grounding.exact_names import exact_matches
from webhand.grounding.features import Weights, fitted_weights
from webhand.grounding.intents import SETTING, Intent
from webhand.grounding.ordinals import ordinal_in, series_for
from webhand.grounding.pager import pager_scores, way_asked
from webhand.grounding.retriever import Match, Retriever
from webhand.text.instructions import FILLER, QUOTED, masked, quotations
from webhand.text.matching import holds_phrase
from webhand.text.words import spoken

SURE = 0.9
"""Above this probability, retrieval's first choice stands without the model."""
HOPELESS = 0.02
"""A candidate below this share of the leader's probability is not worth the model's time."""
MOST_JUDGED = 5
MOST_RIVALS = 3
WORTH_ASKING = 0.08
TIE = 0.02
READING = 1.0
"""In log-odds: for the elements that the reader named, and against the others. It is not fitted."""
PAGER_EVIDENCE = 0.85
PRONOUNS = {("it",), ("that",), ("this",), ("them",), ("there",), ("that", "one"), ("it", "again")}
STEP_VERBS = {
    Kind.FIELD: "fill in",
    Kind.LIST: "choose",
    Kind.TICK: "set the tick box",
    Kind.RADIO: "choose",
    Kind.FILE: "upload",
    Kind.BUTTON: "click",
}
KIND_NOUNS = {
    Kind.FIELD: r"(input )?text ?(box|field|area|input)|input( field| box)?|field",
    Kind.TICK: r"(check|tick) ?box",
    Kind.RADIO: r"radio( button)?",
    Kind.LIST: r"drop-?down( list| menu)?",
}
UNKNOWN_STEP = "do something"


@dataclass(frozen=True, slots=True)
class Grounding:
    best: tuple[Match, ...] = ()
    """Empty when nothing fits, and several when they fit equally."""
    retrieved: tuple[Match, ...] = ()
    """Retrieval's ranking, before the model had its say."""
    near: tuple[Match, ...] = ()
    """Too doubtful to act on, but worth showing to the person."""


class Grounder:
    def __init__(
        self, retriever: Retriever, model: LanguageModel | None, weights: Mapping[str, Weights] | None = None
    ) -> None:
        self._retriever = retriever
        self._model = model
        self._weights = {
            stage: Weights({**fitted.by_feature, "read": READING * stage.endswith("judged")})
            for stage, fitted in (weights or fitted_weights()).items()
        }

    def by_name(
        self, intent: Intent, candidates: Sequence[Candidate], recent: Recent, reasoning: Reasoning
    ) -> Grounding | None:
        """The elements that the words name outright, by label, by "it" or by their place in a list."""
        fitting = [candidate for candidate in candidates if candidate.kind in intent.kinds]
        if spoken(intent.words) in PRONOUNS and intent.verb and not (intent.loose and intent.verb == "type"):
            meant = _from_the_step_before(recent.last, fitting) if recent.last else []
            meant = meant or [one for one in fitting if one.element.focused]
            return _settled(meant, tr("It is the one from the step before."), reasoning) if meant else None
        mentions = Query.of(intent.words).mentions
        named = exact_matches(intent.words, fitting) if intent.verb else []
        if named := [one for one in named if not one.is_another_item(mentions)]:
            return _settled(_likeliest(named, intent, recent), tr("You called it by its name."), reasoning)
        if intent.verb == intent.words == "search" and (boxes := [one for one in fitting if one.is_search]):
            shown = [one for one in boxes if one.element.visibility != "hidden"] or boxes
            return _settled(_likeliest(shown, intent, recent)[:1], tr("It is the page's search box."), reasoning)
        if intent.verb and (only := _only_of_its_kind(intent.words, fitting)):
            return _settled([only], tr("It is the only one of its kind."), reasoning)
        return self.by_place(intent, fitting, reasoning)

    def by_place(self, intent: Intent, fitting: Sequence[Candidate], reasoning: Reasoning) -> Grounding | None:
        """The link to the next or previous page, or the item at a place in a list."""
        if intent.verb == "click" and (way := way_asked(intent.words)):
            scored = pager_scores(way, fitting)[:10]
            reasoning.summary = tr("It is the link most like one to that page.")
            reasoning.candidates = [Considered(link.name, score, link is scored[0][0]) for link, score in scored]
            links = tuple(Match(link, {}) for link, _ in scored)
            return Grounding(links[:1] if scored and scored[0][1] >= PAGER_EVIDENCE else (), links)
        return _by_ordinal(intent, fitting, reasoning)

    def by_meaning(
        self, said: str, intent: Intent, candidates: Sequence[Candidate], recent: Recent, reasoning: Reasoning
    ) -> Grounding:
        """The element that the words most likely mean, unless it is likelier that they mean none."""
        started = time.monotonic()
        stage = stage_of(intent)
        retrieved = (self._retrieve_as_read if intent.label else self.retrieve)(intent, candidates, recent)
        ranking = ranked(retrieved, self._weights[stage])
        reasoning.timings["retrieval"] = time.monotonic() - started
        reasoning.summary = tr("Its words and surroundings fit best.")
        retrieval_order = tuple(match for match, _ in ranking)
        if self._model and (close := _second_opinions(ranking) if intent.label else close_calls(ranking)):
            ranking = ranked(self.judge(said, close, reasoning), self._weights[f"{stage}, judged"])
            reasoning.summary = tr("Several were close, and the model found this one likeliest.")
        best = leaders(ranking)
        odds = [(match, share) for (match, _), share in zip(ranking[:10], _probabilities(ranking), strict=False)]
        reasoning.candidates = [Considered(describe(match), share, match in best) for match, share in odds]
        return Grounding(best, retrieval_order, tuple(match for match, share in odds if share >= WORTH_ASKING))

    def likeliest(self, words: str, candidates: Sequence[Candidate], recent: Recent) -> list[tuple[Match, float]]:
        """Retrieval's ranking, with probabilities, for words that have not been read yet."""
        ranking = ranked(self.retrieve(Intent(None, words), candidates, recent), self._weights["free"])
        return [(match, share) for (match, _), share in zip(ranking, _probabilities(ranking), strict=True)]

    def retrieve(self, intent: Intent, candidates: Sequence[Candidate], recent: Recent) -> list[Match]:
        fitting = [*filter(intent.admits, candidates)]
        query = _query(intent, fitting)
        fitting = [candidate for candidate in fitting if not candidate.is_another_item(query.mentions)]
        matches = self._retriever.retrieve(query, fitting, recent)
        for match in matches:
            match.features["any"] = 1.0
            match.features["kind unlike verb"] = match.candidate.kind not in _usual_kinds(intent)
        return matches

    def _retrieve_as_read(self, intent: Intent, candidates: Sequence[Candidate], recent: Recent) -> list[Match]:
        """Evidence from the person's words, joined with the model's name for the element.

        A small model names some listed control even when none is meant, so that name alone settles nothing.
        """
        matches = self.retrieve(intent, candidates, recent)
        if not (named := _named(intent, [*filter(intent.admits, candidates)])):
            renamed = self.retrieve(replace(intent, words=intent.label), [one.candidate for one in matches], recent)
            worst_first = reversed(ranked([*matches, *renamed], self._weights["free"]))
            return [*{match.candidate: match for match, _ in worst_first}.values()]
        if not any(match.candidate in named for match in matches):
            matches += self.retrieve(intent, named, recent)
        for match in matches:
            match.features["read"] = 1.0 if match.candidate in named else -1.0
            if match.candidate in named:
                match.features["value for no field"] = 0.0  # Retrieval takes any capital for a value's.
        return matches

    def judge(self, said: str, matches: Sequence[Match], reasoning: Reasoning) -> list[Match]:
        """The matches, with how much likelier each makes the person's words than no step in particular does."""
        assert self._model is not None
        steps = list(dict.fromkeys([UNKNOWN_STEP, *map(describe, matches)]))
        scores = self._model.choose(load_prompt("ground"), _without_long_values(said), steps)
        reasoning.exchanges.append(scores.exchange)
        reasoning.timings["model"] = scores.exchange.seconds
        gains = {step: (value - scores.values[0]) / 10 for step, value in zip(steps, scores.values, strict=True)}
        best = max(gains[describe(match)] for match in matches)
        verdicts = (
            {"model": gains[describe(match)], "model's lead": gains[describe(match)] - best} for match in matches
        )
        return [
            Match(match.candidate, match.features | verdict, match.option)
            for match, verdict in zip(matches, verdicts, strict=True)
        ]


USUAL_KINDS: dict[str | None, tuple[Kind, ...]] = {
    "click": (Kind.BUTTON, Kind.TICK, Kind.RADIO),
    "type": (Kind.FIELD,),
    "choose": (Kind.LIST, Kind.RADIO),
    "tick": (Kind.TICK,),
}


def _usual_kinds(intent: Intent) -> Iterable[Kind]:
    if intent.label and intent.verb in SETTING:
        return (Kind.FIELD, Kind.LIST, Kind.RADIO)
    if intent.label and intent.verb == "tick":
        return (Kind.TICK, Kind.RADIO)
    return USUAL_KINDS.get(intent.verb, Kind)


def _named(intent: Intent, candidates: Sequence[Candidate]) -> list[Candidate]:
    """Those with the model's name for the element or, where it chose among buttons, with its value for a name."""
    chosen = [one for one in candidates if intent.verb == "choose" and spoken(one.name) == spoken(intent.value or "")]
    labelled = [one for one in candidates if spoken(one.name or one.details) == spoken(intent.label)]
    return chosen or labelled or exact_matches(intent.label, candidates)


def stage_of(intent: Intent) -> str:
    return "command" if intent.verb and not intent.label else "free"


def describe(match: Match) -> str:
    """The step that a match stands for, in few words, for the model and for the person."""
    candidate, described = match.candidate, match.candidate.element.description
    name = _shortened(candidate.name or candidate.details, 8)
    step = (
        f'{STEP_VERBS[candidate.kind]} "{match.option}" for "{name}"'
        if match.option
        else f'{STEP_VERBS[candidate.kind]} "{name}"'
    )
    where = described.row if candidate.look_alikes else described.group if candidate.kind is Kind.RADIO else ""
    return f"{step} ({_shortened(where, 5)})" if where else step


def close_calls(ranking: Sequence[tuple[Match, float]]) -> list[Match]:
    """The matches for the model to judge; none when retrieval is sure."""
    probabilities = _probabilities(ranking)
    if not ranking or probabilities[0] >= SURE or sum(probabilities) < HOPELESS:
        return []
    leading = zip(ranking[:MOST_JUDGED], probabilities, strict=False)
    return [match for (match, _), probability in leading if probability >= HOPELESS * probabilities[0]]


def _second_opinions(ranking: Sequence[tuple[Match, float]]) -> list[Match]:
    """The close calls and the reader's choice; none when retrieval is sure of what the reader named."""
    named = [match for match, _ in ranking if match.features.get("read", 0) > 0][:MOST_RIVALS]
    close = close_calls(ranking)
    if not named:
        return close
    if named[0] is ranking[0][0] and _probabilities(ranking)[0] >= SURE:
        return []
    rivals = (close or [ranking[0][0]])[:MOST_RIVALS]
    return [*{match.candidate: match for match in (*rivals, *named)}.values()]


def _without_long_values(said: str) -> str:
    """A long quotation is read again for every candidate, and tells them apart no better than its first words."""
    return QUOTED.sub(lambda found: found[0] if len(found[0]) < 24 else f'"{_shortened(found[0][1:-1], 3)}"', said)


def _shortened(text: str, words: int) -> str:
    return " ".join(text.split()[:words])


def _query(intent: Intent, candidates: Sequence[Candidate]) -> Query:
    """Where no value was parsed, a quotation that is on no control is the value, and says nothing of where it goes."""
    if not (intent.lacks_value or intent.label):
        return Query.of(intent.words)
    labels = {spoken(text) for one in candidates for text in (one.name, *one.element.options)}
    blanked = masked(intent.words)
    if FILLER not in blanked or any(spoken(quotation) in labels for quotation in quotations(intent.words)):
        return Query.of(intent.words)
    return Query.of(" ".join(blanked.replace(FILLER, "").split()), brings_value=True)


def ranked(matches: Sequence[Match], weights: Weights) -> list[tuple[Match, float]]:
    scored = [(match, weights.score(match.features)) for match in matches]
    return sorted(scored, key=lambda pair: (-pair[1], pair[0].candidate.element.number))


def _probabilities(ranking: Sequence[tuple[Match, float]]) -> list[float]:
    """What is left of 1 is the probability that no candidate is meant."""
    total = 1 + sum(math.exp(score) for _, score in ranking)
    return [math.exp(score) / total for _, score in ranking]


def leaders(ranking: Sequence[tuple[Match, float]]) -> tuple[Match, ...]:
    """The best, unless it is likelier that nothing on the page is meant."""
    if sum(_probabilities(ranking)) < 0.5:
        return ()
    tied = [match for match, score in ranking if ranking[0][1] - score < TIE]
    return tuple(tied[:1] if _lead_to_one_place([match.candidate for match in tied]) else tied)


def _lead_to_one_place(candidates: Sequence[Candidate]) -> bool:
    addresses = {candidate.element.href for candidate in candidates}
    return len(addresses) == 1 and not any(
        href.endswith("#") or not href or "javascript:" in href for href in addresses
    )


def _likeliest(named: list[Candidate], intent: Intent, recent: Recent) -> list[Candidate]:
    """Narrow elements of one name to those that a person would take for granted."""
    last_form = recent.last.form if recent.last else ""
    preferences = (
        lambda one: one.kind in USUAL_KINDS.get(intent.verb, Kind),
        lambda one: not one.element.disabled,
        lambda one: one.element.description.region == "dialog",
        lambda one: bool(last_form) and one.element.form == last_form,
        lambda one: one.element.visibility != "covered",
        lambda one: one.element.description.region not in ("header", "nav", "footer"),
    )
    for preferred in preferences:
        named = list(filter(preferred, named)) or named
    one_group = intent.verb == "choose" and len({(one.kind, one.element.description.group) for one in named}) == 1
    return named[:1] if _lead_to_one_place(named) or (one_group and named[0].kind is Kind.RADIO) else named


def _from_the_step_before(last: Element, candidates: Sequence[Candidate]) -> list[Candidate]:
    """A list may have drawn the element anew."""
    named = last.description.name, last.description.row
    namesakes = [one for one in candidates if (one.element.description.name, one.element.description.row) == named]
    return [one for one in candidates if one.element.key == last.key] or (namesakes if len(namesakes) == 1 else [])


def _only_of_its_kind(words: str, candidates: Sequence[Candidate]) -> Candidate | None:
    """Such as "the text field", on a page that has one."""
    kind = next((kind for kind, nouns in KIND_NOUNS.items() if re.fullmatch(f"the ({nouns})", words, re.I)), None)
    shown = [one for one in candidates if one.kind is kind and one.element.visibility != "hidden"]
    return shown[0] if len(shown) == 1 else None


def _by_ordinal(intent: Intent, candidates: Sequence[Candidate], reasoning: Reasoning) -> Grounding | None:
    ordinal = ordinal_in(masked(intent.words))
    if ordinal is None or any(holds_phrase(spoken(one.name), ordinal.phrase) for one in candidates):
        return None
    kind = next((kind for kind, nouns in KIND_NOUNS.items() if re.fullmatch(nouns, ordinal.counted, re.I)), None)
    if not {"field", "box"} & set(spoken(ordinal.counted)) and not kind:  # "the first name" is no count of fields
        candidates = [one for one in candidates if one.kind is not Kind.FIELD]
    of_kind = [one for one in candidates if one.kind is kind and one.element.visibility != "hidden"]
    series = of_kind if kind and spoken(ordinal.before) in ((), ("the",)) else series_for(ordinal, candidates)
    if not series:
        return None
    meant = [series[ordinal.index]] if -len(series) <= ordinal.index < len(series) else []
    return _settled(meant, tr("It is at that place in a list of {count}.", count=len(series)), reasoning)


def _settled(candidates: Sequence[Candidate], summary: str, reasoning: Reasoning) -> Grounding:
    matches = tuple(Match(candidate, {}) for candidate in candidates)
    reasoning.summary = summary
    reasoning.candidates = [Considered(describe(match), 1 / len(matches), len(matches) == 1) for match in matches[:10]]
    return Grounding(matches, matches)
