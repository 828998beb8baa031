"""From an objective to its requests, in order."""

import re
from collections.abc import Iterator, Sequence

from webhand.agent.objective.details import details_in
from webhand.agent.objective.requests import Request
from webhand.agent.objective.verbs import KNOWN, aim_of
from webhand.engine.understanding.clauses import sentences
from webhand.engine.understanding.collect_commands import collect_request
from webhand.engine.understanding.commands import plain
from webhand.engine.understanding.quotes import FILLER, masked

FULL_STOP = re.compile(rf"(?<=[\w{FILLER})]{{3}}[.!?])\s+(?=[A-Z])")
JOINT = re.compile(r",? (?:and|but) (?:also |finally )?|, (?:to )?")
LEAD_IN = re.compile(
    r"^(?:(?:i|we)(?:['’]d| would)? (?:like|want|need|wish|have)(?: you)? to|help me(?: to)?|let['’]?s|try to"
    r"|use .{1,40}? to|after .{1,40}?,|once .{1,40}?,) ",
    re.IGNORECASE,
)
QUESTION = re.compile(
    r"(?:(?:at|in|on|for|to|of|by|from|within|until) )?(?:what|which|who|whose|whom|why|how)\b"
    r"|(?:when|where)\b(?! (?:done|you|asked))"
    r"|(?:tell (?:me|us)|find out|give me|let me know|list|count|calculate|work out|name the)\b"
    r"|(?:get|find|check|look up|report|show me) the (?:\w+ ){0,2}?(?:price|cost|number|total|name|address|date|time"
    r"|e-?mail|hours|title|author|description|count|amount)s? (?:of|for)\b",
    re.IGNORECASE,
)
PRONOUN = re.compile(r"\b(it|that one|them)\b")
MOST_DEEDS = 30
"""In one sentence."""
LOOK_AHEAD = 200
STATES = re.compile(r"^(in|on|at|for|from|under|with|using|i|we|my|our)\b|\b(is|are|am|was)\b|:", re.IGNORECASE)
ONLY_READING = ("read", "answer", "look", "study")
# After "and", these are as often things as deeds: "name and email", "size and order number".
NAMES_A_VALUE = re.compile(rf"\w+(?: (?:number|address|name|code|date|id))?(?: is|:| [\w.+-]+@| {FILLER}+$)")
OFTEN_NOUNS = ("email", "message", "comment", "label", "tag", "file", "order", "type", "pin", "call", "start", "return")


def requests_in(objective: str, *, corrects: bool = False) -> list[Request]:
    found = []
    for sentence in sentences(objective):
        for index, text in enumerate(_with_statements_attached(list(_clauses(sentence)))):
            verb = _verb(text) or next(filter(None, map(_verb, _clauses(text))), "")
            aim = "ask" if is_question(text) else aim_of(verb) if verb else "enter" if corrects else "do"
            found.append(Request(plain(text), verb, aim, runs_on=index > 0, corrects=corrects))
    asks = any(request.aim == "ask" for request in found)
    return [one for one in found if not (asks and one.aim != "ask" and one.verb in ONLY_READING and not one.details)]


def with_subject(objective: str, earlier: Sequence[str]) -> str:
    """A follow-up's "it" is the item that the last answer began with."""
    pronoun = PRONOUN.search(masked(objective))
    subject = earlier[-1].partition(", ")[0] if earlier else ""
    if (
        pronoun is None
        or not re.fullmatch(r"[^\W\d][\w &'-]{2,60}", subject)
        or details_in(objective[: pronoun.start()])
    ):
        return objective
    return f'{objective[: pronoun.start()]}"{subject}"{objective[pronoun.end() :]}'


def is_question(text: str) -> bool:
    said = plain(text)
    if QUESTION.match(said) or (said.endswith("?") and not _verb(said)):
        return True
    return bool(re.match(r"(in|on|for|according to|from|among)\b", said, re.I)) and any(
        QUESTION.match(part) for part in masked(said).split(", ")[1:]
    )


def _clauses(sentence: str) -> Iterator[str]:
    edges = [0, *(stop.end() for stop in FULL_STOP.finditer(masked(sentence))), len(sentence)]
    for start, end in zip(edges, edges[1:], strict=False):  # noqa: RUF007
        yield from _by_verbs(sentence[start:end].strip())


def _by_verbs(text: str, deeds: int = 1) -> Iterator[str]:
    if deeds == MOST_DEEDS or is_question(text) or collect_request(text):
        yield text
        return
    blanked = masked(text)
    for joint in JOINT.finditer(blanked):
        after = text[joint.end() : joint.end() + LOOK_AHEAD]
        verb = _verb(after)
        is_value = verb in OFTEN_NOUNS and (
            NAMES_A_VALUE.match(blanked, joint.end()) or re.match(r"\w+ [A-Z\d]", after)
        )
        if (verb and after[0].islower() and not is_value) or QUESTION.match(after):
            before = text[: joint.start()]
            # In "find and open it", the first verb adds nothing.
            yield from [before] if len(plain(before).split()) > 1 or aim_of(_verb(before)) != "search" else []
            yield from _by_verbs(text[joint.end() :], deeds + 1)
            return
    yield text


def _with_statements_attached(clauses: list[str]) -> list[str]:
    """A clause with no verb, such as "My name is Li Wei", gives values to the request beside it."""
    joined: list[str] = []
    waiting = ""
    for clause in clauses:
        if _verb(clause) or is_question(clause) or not (STATES.search(masked(clause)) or details_in(clause)):
            joined.append(waiting + clause)
            waiting = ""
        else:
            waiting += clause + (" " if clause.endswith((".", "!")) else ", ")
    if waiting and joined:
        joined[-1] += f" {waiting}"
    return joined or [waiting]


def _verb(text: str) -> str:
    if collect_request(text):
        return "collect"
    first = re.match(r"[^\W\d]+\b(?!['’-])", LEAD_IN.sub("", plain(text)))
    return first[0].lower() if first and first[0].lower() in KNOWN else ""
