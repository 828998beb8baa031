"""The model's reading of a sentence as a call, whose values are its own words. A call is never run as code."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

from webhand.core.errors import StepError
from webhand.core.i18n import tr
from webhand.core.models import LanguageModel, Prompt
from webhand.core.steps import Reasoning
from webhand.grounding.spans import span_rules
from webhand.text.instructions import FILLER, masked, quotations, unquoted

Signatures = Mapping[str, tuple[str, ...]]
"""Each call's parameters: `said` for the person's words, `free` for the model's, or else a regular expression.

Those are kept to alternatives of words, and `NUMBER`.
"""
NUMBER = "[0-9]+"
LONGEST_SENTENCE = 1000
"""In characters, once its quotations are shortened."""
QUOTED_WORDS = 6
SPARE_TOKENS = 60
_CALL = re.compile(r'(?P<name>\w+)\((?P<inside>(?:"[^"]*"|, )*)\)')
_ARGUMENT = re.compile(r'"([^"]*)"')


@dataclass(frozen=True, slots=True)
class Call:
    name: str
    arguments: tuple[str, ...]


def read_call(
    model: LanguageModel, prompt: Prompt, sentence: str, signatures: Signatures, reasoning: Reasoning, before: str = ""
) -> Call:
    """`before` is shown to the model ahead of the sentence. No value can come from it."""
    text = _Sentence(sentence)
    if len(text.shown) > LONGEST_SENTENCE:
        raise StepError(tr("That is too long for one step. Split it up, and put quotation marks around a long value."))
    exchange = model.generate(
        prompt,
        before + text.shown,
        grammar=_grammar(text.shown, signatures),
        max_tokens=SPARE_TOKENS + len(text.shown.encode()),
    )
    reasoning.exchanges.append(exchange)
    try:
        return _parse(exchange.reply, text, signatures)
    except ValueError as error:  # A server may ignore the grammar.
        raise StepError(
            tr("The model gave no answer of the form needed. Reword the instruction, or choose another model.")
        ) from error


class _Sentence:
    """The model sees each quotation by its first words, so that it never has to copy a long one."""

    def __init__(self, text: str) -> None:
        self._quoted: dict[str, str] = {}
        self.shown = " ".join(
            re.sub(f"{FILLER}+", lambda found: self._shorten(text[slice(*found.span())]), masked(text)).split()
        )

    def value(self, copied: str) -> str:
        """What the copied words stand for, as the person spelled it. Part of a quotation stands for all of it."""
        outside = re.sub(r'"[^"]*"', FILLER, self.shown)
        if copied not in self._quoted and (found := _find(copied, outside)):
            return found[0]
        for short in sorted(self._quoted, key=lambda short: short != copied):
            if _find(copied, short) or short == copied:
                return unquoted(self._quoted[short])
        raise ValueError(f"{copied!r} is not in the sentence.")

    def _shorten(self, marked: str) -> str:
        if not quotations(marked):
            return marked  # a {name}
        short = " ".join(re.sub(r'["“”„«»]', " ", unquoted(marked)).split()[:QUOTED_WORDS])
        while self._quoted.setdefault(short, marked) != marked:
            short += "+"
        return f'"{short}"'


def _find(words: str, text: str) -> re.Match[str] | None:
    """As whole words if the text has them so."""
    patterns = (rf"(?<!\w){re.escape(words)}(?!\w)", re.escape(words)) if words.strip() else ()
    return next(filter(None, (re.search(each, text, re.IGNORECASE) for each in patterns)), None)


def _grammar(shown: str, signatures: Signatures) -> str:
    def rule(name: str) -> str:
        arguments = ' ", " '.join(map(_argument_rule, signatures[name]))
        return f'"{name}(" {arguments} ")"'

    rules = [
        f"root ::= {' | '.join(map(rule, signatures))}",
        r'said ::= "\"" span "\""',
        r'free ::= "\"" [^"\n]+ "\""',
    ]
    return "\n".join([*rules, *span_rules(shown)])


def _argument_rule(parameter: str) -> str:
    if parameter in ("said", "free"):
        return parameter
    inside = parameter if parameter == NUMBER else " | ".join(f'"{word}"' for word in parameter.split("|"))
    return rf'"\"" ({inside}) "\""'


def _parse(reply: str, sentence: _Sentence, signatures: Signatures) -> Call:
    written = _CALL.search(reply)
    if written is None or written["name"] not in signatures:
        raise ValueError(f"{reply!r} is not a call.")
    given = _ARGUMENT.findall(written["inside"])
    arguments = []
    for parameter, text in zip(signatures[written["name"]], given, strict=True):
        if parameter not in ("said", "free") and not re.fullmatch(parameter, text):
            raise ValueError(f"{written[0]!r} has the wrong arguments.")
        arguments.append(sentence.value(text) if parameter == "said" else text)
    return Call(written["name"], tuple(arguments))
