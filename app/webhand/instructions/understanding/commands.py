"""Literal commands aimed at an element, such as `Type "Oslo" into City`. They need no model."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from os.path import expanduser, isfile  # unlike pathlib, these never raise on nonsense

from webhand.grounding.intents import Intent, Verb
from webhand.instructions.understanding.file_commands import file_meant
from webhand.text.instructions import is_marked, masked, unquoted
from webhand.text.key_names import parse_keys

MOST_JOINTS = 20
"""How many of its "in"s or "and"s are tried as the place where an instruction divides."""
# "Enter the password" names a field; it does not ask for those two words to be typed.
DESCRIBED = re.compile(r"(?:the|an?|my|your|our|his|her|their|it|this|that|them)\b(?! \d)")
# In "ticket T-12", the first word is no part of the name.
NUMBERED_ITEM = re.compile(
    r"(?i:select|choose|pick) (?:the )?(?:[a-z]+ (?=[A-Z]\S*\d))?(\D{0,60}\d\S*) (?:in|from) the (?:list|table)"
)
FILE = re.compile(
    r"""["“']((?:~|[A-Za-z]:)?[/\\].{1,300}?)["”']|(?<!\S)((?:~|[A-Za-z]:)?[/\\]\S.{0,300}?\.\w{1,5})(?![\w/\\]|\.\w)"""
)


@dataclass(frozen=True, slots=True)
class Form:
    """One way to word a command: a verb, then a part, and perhaps a joint and a second part."""

    verb: Verb
    opening: str
    joint: str = ""
    value_first: bool = True
    loose: bool = False


FORMS = (
    Form("double-click", "double[- ]?click(?: on)?"),
    Form("right-click", "right[- ]?click(?: on)?"),
    Form("press", "press|hit", "in|on|inside"),
    Form("click", "(?:click|tap|press|push)(?: on)?"),
    Form("click", "focus(?: on| in| into)?"),
    Form("hover", "hover(?: over| on)?|(?:move the )?mouse over|point (?:at|to)"),
    Form("search", "search", "for", value_first=False, loose=True),
    Form("type", "type(?: in)?|enter|write|input|paste", "into|in to"),
    Form("type", "type(?: in)?|enter|write|input|paste", "in|as|for|under"),
    Form("type", "type|enter|write", "to|on", loose=True),
    Form("type", "put|fill(?: in)?", "into|in|(?:down )?as|for", loose=True),
    Form("type", "fill(?: in| out)?|replace", "with", value_first=False, loose=True),
    Form("type", "set|change|update", "to|as", value_first=False, loose=True),
    Form("type", "type(?: in)?|fill(?: in| out)?"),
    Form("choose", "choose|select|pick", "as|in|from|for|under"),
    Form("untick", "untick|uncheck|deselect|unselect"),
    Form("untick", "turn off|switch off|disable|clear", loose=True),
    Form("tick", "tick"),
    Form("tick", "check|turn on|switch on|enable|choose|select|pick", loose=True),
    Form("drag", "drag(?: and drop)?", "to|onto|into|over", value_first=False),
    Form("drag", "slide|move", "to", value_first=False, loose=True),
    Form("upload", "upload|attach", "with|to|as|in|into|using|for|via", loose=True),
    Form("download", "download", loose=True),
    Form("scroll", "scroll", "in|inside|within"),
    Form("scroll", "scroll(?: down| up)? to"),
    Form("click", "open|follow|go to|choose|select|pick|expand|hit|switch to", loose=True),
)


def readings(text: str) -> list[Intent]:
    """Every way to read the text as a literal command, likeliest first. Only the page can tell them apart."""
    blanked = masked(text)
    found = [*_without_target(text), *(intent for form in FORMS for intent in _read(form, text, blanked))]
    path = FILE.search(text)
    if path and all(intent.loose for intent in found) and isfile(expanduser(path[1] or path[2])):  # noqa: PTH111, PTH113
        return [Intent("upload", text.replace(path[0], " "), path[1] or path[2])]
    return found


def _without_target(text: str) -> Iterator[Intent]:
    if match := re.fullmatch(r"(?:search(?: the site)? for|search(?= \W)) (.+)", text, re.IGNORECASE | re.DOTALL):
        yield Intent("search", "search", unquoted(match[1]))
    elif match := re.fullmatch(r"(?:clear|empty) (.+)", text, re.IGNORECASE):
        yield Intent("type", match[1], "", loose=True)
    elif (match := re.fullmatch(r"(?:upload|attach) (.+)", text, re.IGNORECASE)) and file_meant(match[1]):
        yield Intent("upload", "upload file", file_meant(match[1]), loose=match[1].lower() == "it")
    elif match := NUMBERED_ITEM.fullmatch(text):
        yield Intent("click", match[1], loose=True)
        yield Intent("choose", "the list", match[1])
    elif (match := re.fullmatch(r"(?:type|enter|write) (.+)", text, re.IGNORECASE)) and is_marked(match[1]):
        yield Intent("type", "it", unquoted(match[1]))


def _read(form: Form, text: str, blanked: str) -> Iterator[Intent]:
    opening = re.match(rf"(?:{form.opening}) +", blanked, re.IGNORECASE)
    if opening is None:
        return
    rest = text[opening.end() :]
    if not form.joint:
        yield Intent(form.verb, rest, loose=form.loose)
        return
    joints = list(re.finditer(rf"(?<=\S) (?:{form.joint}) (?=\S)", blanked[opening.end() :], re.IGNORECASE))
    for joint in joints[-MOST_JOINTS:] if form.value_first else joints[:MOST_JOINTS]:  # The long part is the value.
        before, after = rest[: joint.start()], rest[joint.end() :]
        value, words = (before, after) if form.value_first else (after, before)
        if form.verb == "press" and not parse_keys(value):
            continue
        if form.verb == "upload" and (FILE.search(value) or file_meant(unquoted(value))):
            yield Intent("upload", words, file_meant(unquoted(value)) or unquoted(value))
        elif form.verb == "scroll":
            if way := re.fullmatch(r"(?:to the )?(up|down|left|right|top|bottom)", value.lower()):
                yield Intent("scroll", words, way[1])
        elif form.verb in ("type", "choose") and form.value_first and DESCRIBED.match(value):
            yield Intent(form.verb, rest, loose=form.loose or form.verb == "choose")
        else:
            yield Intent(form.verb, words, unquoted(value), loose=form.loose and not is_marked(value))
