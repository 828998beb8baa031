"""Planning where no procedure fits: calls on the open page's controls, a few at a time."""

from collections.abc import Mapping, Sequence
from itertools import dropwhile

from webhand.agent.plan import Call, parse
from webhand.agent.plan_grammar import control_grammar, in_own_words
from webhand.agent.planner import no_plan
from webhand.agent.procedures.controls import controls_of
from webhand.agent.view import View, in_frame, label_of, leads_away
from webhand.core.errors import StepError
from webhand.core.i18n import tr
from webhand.core.models import LanguageModel
from webhand.core.prompts import load_prompt
from webhand.core.steps import Reasoning
from webhand.grounding.candidates import Candidate, Kind
from webhand.instructions.understanding.literal import has_command
from webhand.text.instructions import quotations
from webhand.text.matching import holds_phrase
from webhand.text.words import terms

CLEAR_MARGIN = 1.5
"""In nats. A request in doubt is left to the procedures, which check their work."""
MOST_SHOWN = 20
MOST_ROUNDS = 5
MOST_TOKENS = 200
END = "end()"
HEADINGS = {Kind.FIELD: "Fields", Kind.LIST: "Lists", Kind.TICK: "Ticks", Kind.RADIO: "Ticks", Kind.BUTTON: "Buttons"}
TAKES = {
    "type": ("Fields",),
    "choose": ("Fields", "Lists"),
    "tick": ("Ticks",),
    "untick": ("Ticks",),
    "click": ("Fields", "Buttons"),
}
"""The controls that each call is for."""


def gives_steps(model: LanguageModel, request: str, view: View, reasoning: Reasoning) -> bool:
    """Whether the request says what to operate, and not only what is to come of it.

    A small model takes any brisk request for steps. So it is asked only about one that has a literal command among
    its clauses, or the label of one of the page's buttons.
    """
    labels = (terms(label_of(one)) for one in view.buttons if one.visibility != "hidden" and not leads_away(one))
    is_command = has_command(request)
    if not (is_command or any(label and holds_phrase(terms(request), label) for label in labels)):
        return False
    scores = model.choose(load_prompt("manner"), request, ("outcome", "steps"))
    reasoning.exchanges.append(scores.exchange)
    return scores.values[1] - scores.values[0] > (0 if is_command else CLEAR_MARGIN)


class ControlPlanner:
    def __init__(self, model: LanguageModel, request: str) -> None:
        self._model, self._request = model, request
        self._known: set[str] = set()
        """The keys of the controls that were in view at the last round."""
        self._rounds = 0

    def is_outdated(self, view: View) -> bool:
        """Whether controls have appeared since the last round, for which there is to be another."""
        return any(one.element.key not in self._known for one in view.shown)

    def plan(self, view: View, done: Sequence[Call], reasoning: Reasoning) -> list[Call]:
        """Empty if nothing is left to do."""
        if self._rounds == MOST_ROUNDS:
            raise StepError(tr("The page keeps bringing up more, so I stopped. Give the remaining steps one by one."))
        shown = self._likeliest(view)
        self._known, self._rounds = {one.element.key for one in view.shown}, self._rounds + 1
        labels = {name: [key for key in shown if HEADINGS[shown[key].kind] in TAKES[name]] for name in TAKES}
        history = [f"Done: {'; '.join(call.source() for call in done)}"] * bool(done)
        exchange = self._model.generate(
            load_prompt("controls"),
            "\n".join([*_listing(shown), *history, self._request]),
            grammar=control_grammar(self._request, labels, END if done else ""),
            max_tokens=MOST_TOKENS + len(self._request),
        )
        reasoning.exchanges.append(exchange)
        if done and exchange.reply.strip() == END:
            return []
        calls = [*dict.fromkeys(self._parsed(exchange.reply, labels))]
        calls = [*dropwhile(done.__contains__, calls)]  # A small model starts again from the beginning.
        return [each for call in calls for each in self._with_reading(call, reasoning)]

    def _parsed(self, reply: str, labels: Mapping[str, Sequence[str]]) -> list[Call]:
        """Held to the grammar's rules, since a server may ignore it."""
        try:
            calls = [in_own_words(call, self._request) for call in parse(reply)]
        except ValueError as error:
            raise no_plan() from error
        for call in calls:
            if call.name not in ("read", "step") and not set(call.arguments[:1]) & set(labels.get(call.name, ())):
                raise no_plan()
        return calls

    def _with_reading(self, call: Call, reasoning: Reasoning) -> list[Call]:
        """A small model would type "the order number" where it is to copy that from the page."""
        label, words, *_ = (*call.arguments, "")
        if call.name != "type" or words in quotations(self._request) or not words.replace(" ", "").isalpha():
            return [call]
        text = f"{self._request}\nWords: {words}"
        scores = self._model.choose(load_prompt("described"), text, ("the text", "a description"))
        reasoning.exchanges.append(scores.exchange)
        return [Call("read", (words,)), Call("type", (label, "{answer}"))] if scores.best else [call]

    def _likeliest(self, view: View) -> dict[str, Candidate]:
        """Those that the request names, even in a closed section. Then those in view, the newest first.

        A link to another page, or a search box, is offered only if the request has a word of it.
        """
        controls, asked = controls_of(view), set(terms(self._request))

        def rank(label: str) -> tuple[bool, bool, bool]:
            element = controls[label].element
            return asked.isdisjoint(terms(label)), element.key in self._known, in_frame(element)

        def is_offered(label: str) -> bool:
            element = controls[label].element
            if element.visibility == "hidden":
                return asked.issuperset(terms(label))
            leads_on = leads_away(element) or element in view.search_boxes
            return not (leads_on and asked.isdisjoint(terms(label)))

        offered = filter(is_offered, controls)
        best = sorted(offered, key=rank)[:MOST_SHOWN]
        return {label: one for label, one in controls.items() if label in best}


def _listing(controls: Mapping[str, Candidate]) -> list[str]:
    groups: dict[str, list[str]] = {heading: [] for heading in HEADINGS.values()}
    for label, one in controls.items():
        groups[HEADINGS[one.kind]].append(label + " (on)" * bool(one.element.checked))
    return [f"{heading}: {' | '.join(labels)}" for heading, labels in groups.items() if labels]
