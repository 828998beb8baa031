"""Several actions in one instruction."""

import re
from collections.abc import Callable
from itertools import islice

from webhand.core.observations import Observation
from webhand.grounding.candidates import own_label
from webhand.grounding.ordinals import ordinal_in
from webhand.instructions.understanding.collect_commands import collect_request
from webhand.instructions.understanding.commands import JOINT, MOST_JOINTS, readings
from webhand.instructions.understanding.page_commands import page_command
from webhand.text.instructions import masked, plain
from webhand.text.matching import holds_phrase
from webhand.text.words import naming_terms, spoken, terms

CERTAIN_BREAK = re.compile(
    r"(?<!\s)\s*[\n;]\s*|[\n;]\s*|[,.]? (?:and then|then|after that,?|and finally,?) ", re.IGNORECASE
)
ANY_JOINT = re.compile(rf"{JOINT.pattern}|,? (?:und|dann|et|puis|y|luego|e|poi) ", re.IGNORECASE)
"""Where the model is asked whether a second step begins."""
_ITEM = r"(?:go to|open|click(?: on)?) (?:the )?(?P<item>[\w ]{1,60}?)"
_MENU = r"(?:under|in|from) (?:the )?(?P<menu>[\w ]{1,40}?)(?: menu)?"
IN_A_MENU = tuple(re.compile(form, re.IGNORECASE) for form in (f"{_ITEM},? {_MENU}", f"{_MENU}, {_ITEM}"))
MENU_PATH = re.compile(r"((?:go to|open|click|choose) [^>›→]*[^>›→ ]) -?[>›→] (\S.*)", re.IGNORECASE)
TICKING = re.compile(r"(?:un)?(?:tick|check) ", re.IGNORECASE)
Words = tuple[str, ...]
LIST_MARK = re.compile(r"^(?:\d+[.)]|[-•*]) +")


def sentences(instruction: str) -> list[str]:
    """The parts that are separate steps whatever the page holds."""
    edges = [0, *(edge for found in CERTAIN_BREAK.finditer(masked(instruction)) for edge in found.span())]
    parts = (instruction[start:end] for start, end in zip(edges[::2], [*edges[1::2], None], strict=True))
    return [LIST_MARK.sub("", part.strip()) for part in parts if part.strip()]


def first_clause(sentence: str, observation: Observation, are_two_steps: Callable[[str, str], bool]) -> tuple[str, str]:
    """The sentence's first step, and what remains. An "and" or a comma may as well be inside a label or a value."""
    if collect_request(sentence):
        return sentence, ""
    if path := MENU_PATH.fullmatch(masked(sentence)):
        return sentence[: path.end(1)], f"Click {sentence[path.start(2) :]}"
    labels = [spoken(text) for one in observation.elements for text in (own_label(one), *one.options)]
    if way := _through_a_menu(plain(sentence), labels):
        return way
    is_command = _is_command(sentence, observation)
    for joint in islice((JOINT if is_command else ANY_JOINT).finditer(masked(sentence)), MOST_JOINTS):
        before, after = sentence[: joint.start()], sentence[joint.end() :]
        if len(plain(sentence)) <= len(after) or not re.search(r"\w", plain(before)):
            continue
        if _inside_label(spoken(before), spoken(joint[0]), spoken(after), labels):
            continue
        if _is_command(before, observation) and _is_command(after, observation):
            return before, after
        if (verb := TICKING.match(plain(before))) and spoken(JOINT.split(after)[0]) in labels:
            return before, verb[0] + after
        if is_command and not _is_command(before, observation):
            continue
        if _could_be_step(after) and _could_be_step(before) and are_two_steps(before, after):
            return before, after
    return sentence, ""


def _through_a_menu(said: str, labels: list[Words]) -> tuple[str, str] | None:
    """Two steps, where the menu is on the page and draws the item only once it is open."""
    for found in filter(None, (form.fullmatch(said) for form in IN_A_MENU)):
        item = {*naming_terms(found["item"])}
        is_drawn = ordinal_in(found["item"]) or any(item.issubset(terms(" ".join(label))) for label in labels)
        if spoken(found["menu"]) in labels and not is_drawn:
            return f"Click {found['menu']}", f"Click {found['item']}"
    return None


def _inside_label(before: Words, joint: Words, after: Words, labels: list[Words]) -> bool:
    """Whether a label such as "Save and continue" is said across the joint."""
    joint = joint if joint == ("and",) else ()
    bridge = before[-1:] + joint + after[:1]
    return any(holds_phrase(label, bridge) and holds_phrase(before + joint + after, label) for label in labels)


def _is_command(text: str, observation: Observation) -> bool:
    text = plain(text)
    if collect_request(text):
        return True
    return bool(page_command(text, observation.tabs) or any(not one.lacks_value for one in readings(text)))


def _could_be_step(text: str) -> bool:
    """Names and numbers alone, as in "Lyon, France", are parts of a value."""
    return any(word.islower() for word in masked(plain(text)).split())
