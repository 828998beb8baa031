"""The model's reading of a step that is no literal command, in any language that it knows."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import cast

from webhand.core import actions
from webhand.core.actions import Action
from webhand.core.errors import StepError
from webhand.core.i18n import tr
from webhand.core.models import LanguageModel
from webhand.core.observations import Dialog
from webhand.core.prompts import load_prompt
from webhand.core.risks import Risk
from webhand.core.steps import Reasoning
from webhand.grounding.candidates import Kind
from webhand.grounding.intents import Intent, Verb
from webhand.grounding.retriever import Match
from webhand.instructions.understanding.calls import NUMBER, Call, Signatures, read_call
from webhand.instructions.understanding.file_commands import file_meant
from webhand.instructions.understanding.page_commands import page_command
from webhand.text.instructions import quotations
from webhand.text.words import terms

ON_CONTROLS = {
    **dict.fromkeys(("type", "choose", "drag", "upload"), ("free", "said")),
    **dict.fromkeys(("click", "tick", "untick", "hover", "download"), ("free",)),
    **dict.fromkeys(("double_click", "right_click"), ("free",)),
}
ON_THE_PAGE = {
    "press": ("press {}", "Enter|Tab|Escape|Backspace|Space|ArrowUp|ArrowDown|ArrowLeft|ArrowRight|PageUp|PageDown"),
    "scroll": ("scroll {}", "down|up|left|right|top|bottom"),
    "wait": ("wait {} seconds", NUMBER),
    "wait_for": ("wait for “{}”", "said"),
    "go_to": ("go to {}", "said"),
    "back": ("go back",),
    "forward": ("go forward",),
    "reload": ("reload",),
    "close_tab": ("close the tab",),
}
"""The literal command that each stands for, and then its parameters."""
ON_DIALOGS = {"accept": (), "dismiss": (), "answer": ("said",)}
SIGNATURES = {
    **ON_CONTROLS,
    **{name: entry[1:] for name, entry in ON_THE_PAGE.items()},
    "search": ("said",),
    "nothing": (),
}
HEADINGS = {
    Kind.FIELD: "Fields",
    Kind.LIST: "Lists",
    Kind.RADIO: "Options",
    Kind.TICK: "Ticks",
    Kind.FILE: "Files",
    Kind.BUTTON: "Buttons",
}
MOST_SHOWN = 8
LABEL_WORDS = 6
DIALOG_WORDS = 30


@dataclass(frozen=True, slots=True)
class Clause:
    """The words for one step, with the model's reading of them if they needed one."""

    words: str
    meaning: Intent | Action | None = None


class Reader:
    def __init__(self, model: LanguageModel) -> None:
        self._model = model

    def on_page(self, sentence: str, likeliest: Sequence[Match], reasoning: Reasoning) -> Clause:
        """The model is shown the first few controls of retrieval's ranking."""
        shown: dict[tuple[Kind, str], Match] = {}
        for match in likeliest:
            if len(shown) < MOST_SHOWN and (label := _label(match)):
                shown.setdefault((match.candidate.kind, label), match)
        in_order = sorted(shown, key=lambda key: shown[key].candidate.element.number)
        groups = {kind: ", ".join(label for own, label in in_order if own is kind) for kind in HEADINGS}
        page = ". ".join(f"{HEADINGS[kind]}: {labels}" for kind, labels in groups.items() if labels)
        names = {label: match.candidate.name or match.candidate.details for (_, label), match in shown.items()}
        boxes = [label for kind, label in shown if kind is Kind.TICK and set(terms(label)) & set(terms(sentence))]
        return self._read(sentence, page, SIGNATURES, names, reasoning, boxes)

    def on_dialog(self, sentence: str, dialog: Dialog, reasoning: Reasoning) -> Clause:
        question = " ".join(dialog.text.split()[:DIALOG_WORDS])
        return self._read(sentence, f"Dialog: {question}", ON_DIALOGS, {}, reasoning)

    def two_steps(self, before: str, after: str, reasoning: Reasoning) -> float:
        """The log-odds that two parts of a sentence ask for two things."""
        scores = self._model.choose(load_prompt("split"), f"{before} | {after}", ("one", "two"))
        reasoning.exchanges.append(scores.exchange)
        return scores.values[1] - scores.values[0]

    def asks_for(self, words: str, risk: Risk, reasoning: Reasoning) -> bool | None:
        """True if the words ask for that, and False if they rule it out. The model is shown nothing of the page."""
        options = ("pay", "delete", "send", "hold back", "other")
        scores = self._model.choose(load_prompt("risk"), words, options)
        reasoning.exchanges.append(scores.exchange)
        return {risk: True, "hold back": False}.get(options[scores.best])

    def _read(
        self,
        said: str,
        page: str,
        calls: Signatures,
        names: dict[str, str],
        reasoning: Reasoning,
        boxes: Sequence[str] = (),
    ) -> Clause:
        """`boxes` are the tick boxes that the words mention. To want nothing of just one is to untick it."""
        call = read_call(self._model, load_prompt("step"), said, calls, reasoning, f"{page}\nSaid: ")
        if call.name == "nothing" and len(boxes) == 1:
            call = Call("untick", (boxes[0],))
        if call.name == "nothing":
            raise StepError(tr("I read no action in “{words}”, so I did nothing. Say what to do.", words=said))
        written = " ".join(call.arguments).casefold()
        if calls is SIGNATURES and not all(quotation.casefold() in written for quotation in quotations(said)):
            return Clause(said, Intent(None, said))  # A reading that drops a quotation is wrong. Retrieval decides.
        return Clause(said, _meaning(call, said, names))


def _label(match: Match) -> str:
    candidate = match.candidate
    return " ".join((candidate.name or candidate.details).replace('"', " ").split()[:LABEL_WORDS])


def _meaning(call: Call, said: str, names: dict[str, str]) -> Intent | Action:
    """`names` holds the whole name for each label that was shown."""
    first, second, *_ = (*call.arguments, None, None)
    if call.name in ON_DIALOGS:
        return actions.AnswerDialog(accept=call.name != "dismiss", value=first)
    if call.name == "search":
        return Intent("search", said, first, label="search")
    if call.name in ON_THE_PAGE:
        # What the model took for an address may be the name of a link.
        action = page_command(ON_THE_PAGE[call.name][0].format(first))
        return action or Intent("click", said, label=str(first))
    label = names.get(call.arguments[0], call.arguments[0])
    second = (call.name == "upload" and file_meant(str(second))) or second
    verb = cast(Verb, call.name.replace("_", "-"))
    return Intent(verb, said, second, label=label)
