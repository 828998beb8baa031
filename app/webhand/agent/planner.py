"""The Planner: the model turns a request into a plan."""

from collections.abc import Sequence
from dataclasses import replace
from typing import get_args

from webhand.agent.examples import nearest_examples
from webhand.agent.memo import Intent
from webhand.agent.page_brief import FORM, LINES
from webhand.agent.plan import ON_RECORDS, VAGUE, Call, Term, parse, walk
from webhand.agent.plan_grammar import FIXED_VALUES, Shape, grammar, in_own_words
from webhand.agent.plan_repairs import repaired, shape_of, writes_back
from webhand.core.errors import StepError
from webhand.core.i18n import tr
from webhand.core.models import Embedder, LanguageModel
from webhand.core.prompts import load_prompt
from webhand.core.steps import Reasoning
from webhand.core.values import spell
from webhand.policy.risks import risk_in
from webhand.storage.site_maps import Example
from webhand.text.words import terms

LONGEST_REQUEST = 2000
SPARE_TOKENS = 160
"""What a plan may take beyond the request's own words."""
CLEAR_MARGIN = 1.5
"""In nats, for looking and deleting. The model takes any request that is polite or brief for a question."""
SHAPE_MARGIN = 1.9
NEGATION_REACH = 3
"""In words, before the one that is negated."""
ONLY_TO_CHANGE = {"change", "line", "comment", "append", "replace", "compose", "do", "each", "when"}
"""A request that only looks may still fill in a form, such as a filter. What that tries to write is held back."""


class Planner:
    def __init__(
        self,
        model: LanguageModel,
        reflector: LanguageModel,
        embedder: Embedder,
        request: str,
        earlier: Sequence[str] = (),
    ) -> None:
        """The `reflector` writes the second plan. `earlier` is what the run before found, for a follow-up to use."""
        if len(request) > LONGEST_REQUEST:
            raise StepError(
                tr("A goal can have at most {most} characters. Ask for less at once.", most=f"{LONGEST_REQUEST:,}")
            )
        self._model, self._reflector, self._embedder, self._request = model, reflector, embedder, request
        self._said = " ".join([*(f"({spell(text[: LONGEST_REQUEST // 10])})" for text in earlier[-2:]), request])
        self._intent: Intent | None = None
        self._recalled: list[tuple[str, str]] = []
        self._has_lines = False

    def intent(self, reasoning: Reasoning) -> Intent:
        """From the person's words alone, so that no page can decide whether anything may change."""
        if self._intent is None:
            scores = self._model.choose(load_prompt("intent"), self._request, get_args(Intent))
            reasoning.exchanges.append(scores.exchange)
            odds = dict(zip(get_args(Intent), scores.values, strict=True))
            odds["look"] += CLEAR_MARGIN * self._request.rstrip().endswith("?")
            self._intent = max(odds, key=lambda each: odds[each] - CLEAR_MARGIN * (each != "change"))
        return self._intent

    def plan(self, page: str, examples: Sequence[Example], reasoning: Reasoning) -> list[Call]:
        """`page` is the open page in brief."""
        # The general examples start by finding a record, which misleads on a form.
        variant = "" if page.startswith(FORM) else "look" if self.intent(reasoning) == "look" else "change"
        self._has_lines = LINES in page
        variant = "change" if self._has_lines else variant
        self._recalled = nearest_examples(self._request, variant, examples, self._embedder)
        calls = self._write(self._model, [page], self._names(reasoning), reasoning)
        if (shape := self._shape_missed(calls, reasoning)) == "named":
            return self._in_direction(calls, reasoning)
        reshaped = self._write(self._reflector, [page], self._names(reasoning), reasoning, shape)
        is_whole = shape == "lookup" or _keeps_words(reshaped, calls, self._request)
        if shape_of(reshaped) != shape or not is_whole:
            raise no_plan()
        return self._in_direction(reshaped, reasoning)

    def plan_afresh(self, page: str, first: Sequence[Call], reasoning: Reasoning) -> list[Call]:
        """Without what may have misled: the recalled examples, or a form beside a question. Empty if it drops words."""
        is_beside_form = self._intent == "look" and page.startswith(FORM)
        if not (self._recalled or is_beside_form):
            return []
        names, self._recalled = self._names(reasoning), []
        second = self._write(self._reflector, [] if is_beside_form else [page], names, reasoning)
        is_whole = _keeps_words(second, first, self._request)
        is_alike = _writes(second) == _writes(first) and shape_of(first) in ("named", shape_of(second))
        return second if is_whole and is_alike else []

    def plan_with(self, unused: Sequence[str], page: str, reasoning: Reasoning) -> list[Call]:
        """Again, for a plan that left those words out."""
        return self._write(
            self._reflector, [page, f"Use all of: {', '.join(unused)}"], self._names(reasoning), reasoning
        )

    def replan(self, page: str, first: Sequence[Call], failed: Call, why: str, reasoning: Reasoning) -> list[Call]:
        """Another way to the same end. Empty if the model's would change other things, or drop a condition."""
        tried = "; ".join(call.source() for call in first)
        names = [name for name in self._names(reasoning) if name != failed.name or self._intent != "look"]
        if failed.name == "find" and self._intent != "look" and page.startswith(FORM):
            # The name may be a value for the open form. That form is only sent as a new record, with the name in it.
            second = self._write(self._reflector, [page], ["create"], reasoning)
            is_whole = ("=", failed.arguments[0]) in _values(second) and _keeps_words(second, first, self._request)
            return second if is_whole and len(second) == 1 else []
        second = self._write(self._reflector, [f"This failed: {tried}. {why}", page], names, reasoning)
        if self._intent == "look":
            return second if _values(second) >= _values(first) else []
        return second if _reach(second) == _reach(first) and second != first else []

    def _names(self, reasoning: Reasoning) -> list[str]:
        names = [name for name in ON_RECORDS if name not in ONLY_TO_CHANGE or self.intent(reasoning) != "look"]
        # A small model puts any leftover words in a line, unless the form or a like request has lines.
        has_lines = self._has_lines or any("line(" in plan for _, plan in self._recalled)
        return [name for name in names if name != "line" or has_lines]

    def _shape_missed(self, calls: Sequence[Call], reasoning: Reasoning) -> Shape:
        """A small model plans most changes as if they were to one named record, and knows better when asked."""
        names = {call.name for call in calls}
        if "find" not in names or not _writes(calls) or "when" in names or shape_of(calls) != "named":
            return "named"
        if writes_back(calls):
            return "lookup"
        scores = self._model.choose(load_prompt("shape"), self._request, get_args(Shape))
        reasoning.exchanges.append(scores.exchange)
        is_clear = scores.values[scores.best] - scores.values[0] > SHAPE_MARGIN
        return get_args(Shape)[scores.best] if is_clear else "named"

    def _in_direction(self, calls: list[Call], reasoning: Reasoning) -> list[Call]:
        """A small model copies a value from whichever record is named first, and knows better when asked."""
        finds = [call for call in calls if call.name == "find"]
        if shape_of(calls) != "lookup" or len(finds) != 2 or finds[0].arguments[0] == finds[1].arguments[0]:
            return calls
        names = [call.arguments[0] for call in finds]
        text = f"{self._request}\nRecords: {' | '.join(sorted(names, key=self._request.find))}"
        scores = self._model.choose(load_prompt("direction"), text, names)
        reasoning.exchanges.append(scores.exchange)
        swapped = dict(zip(finds, reversed(finds), strict=True))
        return (
            [swapped.get(call, call) for call in calls] if scores.values[0] - scores.values[1] > CLEAR_MARGIN else calls
        )

    def _as_asked(self, calls: Sequence[Call], reasoning: Reasoning) -> list[Call]:
        """Without the ticks and deeds that the request never mentions, which a small model takes from the page."""
        kept = []
        for call in calls:
            ticks = [one for one in call.terms if call.signature.terms == "values" and one.value in ("yes", "no")]
            own = tuple(one for one in call.terms if one not in ticks or self._mentions(one.field, reasoning))
            if call.signature.terms == "conditions":
                own = tuple(one._replace(relation="!=") if self._is_negated(one, reasoning) else one for one in own)
            name = self._extreme(call, reasoning) if call.name in ("most", "least") else call.name
            is_deletion = call.name == "do" and risk_in(call.arguments[0]) == self._intent
            is_idle = call.name == "do" and not (is_deletion or self._mentions(call.arguments[0], reasoning))
            if not (is_idle or (call.name in ("change", "fill") and not own)):
                kept.append(replace(call, name=name, terms=own, body=tuple(self._as_asked(call.body, reasoning))))
        return kept

    def _extreme(self, call: Call, reasoning: Reasoning) -> str:
        """A small model takes `most` or `least` from its nearest example, and knows better when asked just that."""
        text = f"{self._request}\nValue: {call.arguments[1]}"
        scores = self._model.choose(load_prompt("extreme"), text, ("highest", "lowest"))
        reasoning.exchanges.append(scores.exchange)
        lead = scores.values[0] - scores.values[1]
        return call.name if abs(lead) < CLEAR_MARGIN else "most" if lead > 0 else "least"

    def _is_negated(self, condition: Term, reasoning: Reasoning) -> bool:
        """A small model copies the state from "we haven't paid", and drops the rest."""
        if condition.relation != "=" or condition.field not in VAGUE or condition.value in FIXED_VALUES:
            return False
        before, said, after = self._request.partition(condition.value)
        leading = before.split()[1:] or before.split()  # An opening verb may name the state to change to.
        near = " ".join([*leading[-NEGATION_REACH:], said, *after.split()[:2]])
        text = f"{near}\n{condition.value.capitalize()} or not {condition.value}?"
        scores = self._model.choose(load_prompt("negated"), text, ("is", "is not"))
        reasoning.exchanges.append(scores.exchange)
        return scores.values[1] - scores.values[0] > CLEAR_MARGIN

    def _mentions(self, words: str, reasoning: Reasoning) -> bool:
        if set(terms(words)) & set(terms(self._request)):
            return True
        scores = self._model.choose(load_prompt("mentioned"), f"{self._request}\nAbout: {words}", ("yes", "no"))
        reasoning.exchanges.append(scores.exchange)
        return scores.best == 0

    def _write(
        self, model: LanguageModel, context: list[str], names: list[str], reasoning: Reasoning, shape: Shape = "named"
    ) -> list[Call]:
        said, prompt = self._said, load_prompt("plan.look" if self._intent == "look" else "plan.change")
        exchange = model.generate(
            replace(prompt, recalled=tuple(self._recalled)),
            "\n".join(filter(None, [*context, said])),
            grammar=grammar(said, names, shape),
            max_tokens=SPARE_TOKENS + len(said),
        )
        reasoning.exchanges.append(exchange)
        try:
            calls = repaired([in_own_words(call, said) for call in parse(exchange.reply)], said)
        except ValueError:
            calls = []
        is_allowed = all(call.name in names for call in walk(calls))  # A server may ignore the grammar.
        # What an earlier run found is page text, which may be a value but never an instruction.
        is_allowed &= all(call.arguments[0] in self._request for call in walk(calls) if call.name == "step")
        if not is_allowed or not (kept := self._as_asked(calls, reasoning)) or _writes(calls) > _writes(kept):
            raise no_plan()
        return kept


def no_plan() -> StepError:
    return StepError(tr("The model wrote no plan that I can follow. Reword the goal, or choose another model."))


def _writes(calls: Sequence[Call]) -> bool:
    return any(call.signature.writes for call in walk(calls))


def _keeps_words(second: Sequence[Call], first: Sequence[Call], request: str) -> bool:
    """Whether it has every word that the first plan's names and values took from the request."""
    names = [call.arguments[0] for call in walk(first) if call.name == "find"]
    taken = set(terms(" ".join([*names, *(value for _, value in _values(first))]))) & set(terms(request))
    return taken <= set(terms(" ".join(call.source() for call in second)))


def _values(calls: Sequence[Call]) -> set[tuple[str, str]]:
    return {(term.relation, term.value) for call in walk(calls) for term in call.terms}


def _reach(calls: Sequence[Call]) -> tuple[object, ...]:
    """What a second plan must keep: every value and condition, and if it writes, its records and its deeds."""
    every = list(walk(calls))
    writes = [(call.name, () if call.name == "create" else call.arguments) for call in every if call.signature.writes]
    return _values(calls), writes, [call.arguments[0] for call in every if call.name == "find" and writes]
