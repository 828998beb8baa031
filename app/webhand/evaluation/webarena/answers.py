"""WebArena's `string_match`, with its oddities, so that scores compare with published ones."""

import re
from collections.abc import Mapping, Sequence

from webhand.evaluation.judges import Judge
from webhand.evaluation.webarena.format import Rule

NOT_ACHIEVABLE = "N/A"
# Where NLTK's tokenizer cuts. It keeps 1,000, 3.5, 4:30, 1/2 and 2-3 whole.
_BREAK = re.compile(
    r"""\s+ | ( [;@#$%&?!*()\[\]{}<>"`«»“”‘’„‒-―] | -- | \.{2,} | [:,](?!\d) | \.(?=[\])}>"']*(?:\s|$))
    | '(?:s|m|d|ll|re|ve)?(?!\w) | (?<!\w)' )""",
    re.VERBOSE,
)


def clean(text: str) -> str:
    text = text.strip()
    if text[:1] in ("'", '"') and text.endswith(text[0]):
        text = text[1:-1]
    return text.lower()


def equals(reference: str, text: str) -> bool:
    return clean(reference) == clean(text)


def includes(reference: str, text: str) -> bool:
    return clean(reference) in clean(text)


def words(text: str) -> list[str]:
    return list(filter(None, _BREAK.split(text)))


def answer_fault(
    references: Mapping[Rule, str | Sequence[str]], answer: str, *, intent: str, note: str, judge: Judge
) -> str | None:
    """What is wrong with the answer, if anything. `note` says why an unachievable task is so."""
    answer, fault = clean(answer), None
    for rule, wanted in references.items():
        items = [wanted] if isinstance(wanted, str) else wanted
        if rule == "fuzzy_match" and wanted == NOT_ACHIEVABLE:
            if not equals(NOT_ACHIEVABLE, answer):
                same = bool(answer) and judge.same_reason(note, answer)
                fault = None if same else "The task cannot be done, and the answer does not say why."
        elif fault is None:
            missed = next((item for item in items if not _meets(rule, item, items, answer, intent, judge)), None)
            fault = None if missed is None else f'The answer fails {rule} with "{missed}".'
    return fault


def _meets(rule: Rule, item: str, items: Sequence[str], answer: str, intent: str, judge: Judge) -> bool:
    if rule == "must_include":
        one_character = len(items) == 1 and len(clean(item)) == 1
        return clean(item) in words(clean(answer)) if one_character else includes(item, answer)
    return equals(item, answer) or (rule == "fuzzy_match" and bool(answer) and judge.agrees(intent, item, answer))
