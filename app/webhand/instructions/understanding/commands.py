"""Literal commands aimed at an element, such as `Type "Oslo" into City`. They need no model."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from webhand.grounding.intents import Intent, Verb
from webhand.instructions.understanding.file_commands import file_meant
from webhand.text.instructions import is_marked, masked, quotations, unquoted
from webhand.text.key_names import parse_keys

MOST_JOINTS = 20
"""How many of its "in"s or "and"s are tried as the place where an instruction divides."""
# "Enter the password" names a field; it does not ask for those two words to be typed.
DESCRIBED = re.compile(r"(?:the|an?|my|your|our|his|her|their|it|this|that|them)\b(?! \d)")
JOINT = re.compile(r",? and |, |(?<=\w{3})[.!] (?=\S)", re.IGNORECASE)
"""Where a second step may begin."""
FILE = re.compile(r"""["“']?(?:~|[A-Za-z]:)?[/\\]\S|\{""")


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
    Form("click", "(?:click|tap|press|focus)(?: on)?"),
    Form("hover", "hover(?: over| on)?"),
    Form("search", "search", "for", value_first=False, loose=True),
    Form("type", "type(?: in)?|enter|write|input|paste", "into|in to"),
    Form("type", "type(?: in)?|enter|write|input|paste", "in|as|for|under|next to"),
    Form("type", "put", "into|in", loose=True),
    Form("type", "fill(?: in| out)?", "with", value_first=False, loose=True),
    Form("type", "set|change|update", "to|as", value_first=False, loose=True),
    Form("type", "type(?: in)?|fill(?: in| out)?"),
    Form("choose", "choose|select|pick", "as|in|from|for|under"),
    Form("untick", "untick|uncheck|deselect|unselect"),
    Form("untick", "turn off|switch off|disable|clear", loose=True),
    Form("tick", "tick"),
    Form("tick", "check|turn on|switch on|enable|choose|select|pick", loose=True),
    Form("drag", "drag(?: and drop)?", "to|onto|into|over", value_first=False),
    Form("upload", "upload|attach", "with|to|as|in|into"),
    Form("download", "download", loose=True),
    Form("scroll", "scroll", "in|inside|within"),
    Form("scroll", "scroll(?: down| up)? to"),
    Form("click", "open|follow|go to|choose|select|pick|expand|hit|switch to", loose=True),
)


def readings(text: str) -> list[Intent]:
    """Every way to read the text as a literal command, likeliest first. Only the page can tell them apart."""
    blanked = masked(text)
    return [*_without_target(text), *(intent for form in FORMS for intent in _read(form, text, blanked))]


def whole_readings(text: str) -> list[Intent]:
    """Without those whose value is a quotation and more, where the more is wording."""
    return [one for one in readings(text) if one.value in quotations(text) or not quotations(one.value or "")]


def plain_command(text: str) -> Intent | None:
    """The reading, if its verb and value are beyond doubt on any page, and only its element remains to be found."""
    has_value = any(intent.value for intent in readings(text))
    for intent in (one for one in whole_readings(text) if not (has_value and one.lacks_value)):
        value = intent.value or ""
        is_set_apart = value in quotations(text) or not any(word.islower() for word in masked(value).split())
        if not intent.loose and (is_set_apart or intent.verb in ("upload", "scroll", "press", "drag", "search")):
            return None if JOINT.search(masked(intent.words)) else intent
    return None


def _without_target(text: str) -> Iterator[Intent]:
    if match := re.fullmatch(r"(?:search(?: the site)? for|search(?= \W)) (.+)", text, re.IGNORECASE | re.DOTALL):
        yield Intent("search", "search", unquoted(match[1]))
    elif match := re.fullmatch(r"(?:clear|empty) (.+)", text, re.IGNORECASE):
        yield Intent("type", match[1], "", loose=True)
    elif (match := re.fullmatch(r"(?:upload|attach) (.+)", text, re.IGNORECASE)) and file_meant(match[1]):
        yield Intent("upload", "upload file", file_meant(match[1]), loose=match[1].lower() == "it")
    elif (match := re.fullmatch(r"(?:type|enter|write) (.+)", text, re.IGNORECASE)) and is_marked(match[1]):
        yield Intent("type", "it", unquoted(match[1]))


def read_form(form: Form, text: str) -> Iterator[Intent]:
    return _read(form, text, masked(text))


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
        if form.verb == "upload":
            meant = file_meant(unquoted(value))
            yield Intent(
                "upload", words, meant or unquoted(value), loose=not (meant or FILE.match(value) or is_marked(value))
            )
        elif form.verb == "scroll":
            if way := re.fullmatch(r"(?:to the )?(up|down|left|right|top|bottom)", value.lower()):
                yield Intent("scroll", words, way[1])
        elif form.verb in ("type", "choose") and form.value_first and DESCRIBED.match(value):
            yield Intent(form.verb, rest, loose=form.loose or form.verb == "choose")
        else:
            yield Intent(form.verb, words, unquoted(value), loose=form.loose and not is_marked(value))
