"""Which kinds of risky action a person's words ask for. No model takes part, and no page text."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from rapidfuzz import process
from rapidfuzz.distance import DamerauLevenshtein

from webhand.core.risks import Risk
from webhand.engine.trust.risks import risks_in
from webhand.engine.understanding.commands import plain
from webhand.engine.understanding.quotes import FILLER, QUOTED, masked

_PRESSING = r"(?:click|press|tap|hit|push|choose|select|pick)(?: on)?(?: the)?"
_BEFORE_A_VERB = (
    rf"(?:^\W*|\b(?:(?:want|like|need|have|going|ready|time|wish|sure)(?: you)? to|let.?s|let me|please|just|now|also"
    rf"|(?:i|we|you).(?:ll|d)|will|should|must|can|could|go|{_PRESSING}) )"
)
_AS_A_NOUN = r"(?!:| (?:number|no|id|by|is|title|address|code|date)\b)"
_GAP = r"(?: \S+){0,6}"


def _wording(anywhere: str, as_a_verb: str) -> re.Pattern[str]:
    """Words such as "order" and "post" are things as well as deeds, so they count only where a verb stands."""
    return re.compile(rf"\b(?:{anywhere})(?!\w)|{_BEFORE_A_VERB}(?:{as_a_verb})\b{_AS_A_NOUN}", re.IGNORECASE)


_ACQUIRING = "(?:re-?|pre-?)?order|book|reserve|renew|subscribe|register|enrol+|join|sign(?: \\w+)? up|hire|rent"
_ASKS: dict[Risk, re.Pattern[str]] = {
    "pay": _wording(
        r"paying|buying|(?:get|have)(?: \S+){1,4} (?:paid|ordered|booked)|(?:i|we).ll take|(?:get|grab) (?:me|us)"
        r"|cough up|fork out|shell out|chip in|square up|(?:send|give|move|wire)(?: \S+){0,3} [$£€¥₹]\S+"
        r"|(?:confirm|complete|finish|finali[sz]e|place|put in|put through|make|go (?:ahead|through) with)(?: \S+){0,3}"
        r" (?:order|payment|purchase|booking|check-?out|donation|transfer)|(?:order|payment) through"
        r"|(?:confirm|place|complete|finali[sz]e) (?:it|that|this|them)|on (?:my|our|the)(?: \w+)? card",
        rf"{_ACQUIRING}|check ?out(?! (?:the|this|that)\b)|settle|top(?: \w+)? up|bid|tip|transfer|upgrade|charge"
        r"|spend|pledge|sponsor|repay",
    ),
    "delete": _wording(
        rf"deleting|removing|rid of|(?:be|get|have|want)(?: \S+){{0,4}} (?:deleted|removed|erased|gone)|do away with"
        rf"|(?:take|knock|strike|cross|scratch|kick|throw|chuck|toss|clear|clean|weed|cut|rub){_GAP}"
        r" (?:off|out|away|down)|(?:can|has to|have to|must|should|needs? to) go(?! \w)|(?:bin|dustbin|x|×|cross|minus)"
        r" (?:icon|button|sign)|(?:in|into|to) the (?:bin|rubbish|garbage)",
        r"remove|bin|drop|discard|scrap|ditch|dump|toss|chuck|junk|axe|kill|nuke|zap|lose|forget|empty|clear|cancel"
        r"|withdraw|revoke|eliminate|terminate|expunge|shred|un(?:subscribe|install|link|tag|list|friend|assign)|x|×",
    ),
    "send": _wording(
        rf"submit|sending|(?:be|get|have|want)(?: \S+){{0,4}} (?:sent|posted|published|submitted|e?mailed)"
        rf"|ask(?:ing)? for|(?:put|hand|turn){_GAP} (?:in(?! \w)|through|up|out|online)|(?:put|hand|turn) in"
        rf"|(?:fire|shoot|get){_GAP} off"
        rf"|off it goes|let{_GAP} know|(?:go|make{_GAP}) (?:live|public)|in touch|get back to|reach out|pass{_GAP} on"
        r"|(?:drop|shoot|write|leave|give|add|make|raise|open a new|log)(?: \S+){0,4} (?:line|note|message|e-?mail"
        r"|comment|review|reply|feedback|complaint|request|enquiry|inquiry|ticket|application)|write (?:back|to)"
        r"|go ahead|(?:enter|return) key|(?:press|hit) (?:enter|return)|(?:that.s|we.re|i.m) (?:all|it|done)"
        r"|paper plane",
        rf"{_ACQUIRING}|post|share|forward|e-?mail|mail|message|text|dm|ping|nudge|chase|remind|notify|invite|contact"
        r"|reply|respond|rsvp|comment|rate|tell(?! (?:me|us)\b)|ask|request|apply|file|lodge|report|claim|complain"
        r"|[ei]nquire|announce|thank|say|wish|dispatch|deliver|ship|issue|vote|sign|return|confirm|finish|complete",
    ),
}
_UNWANTED = re.compile(
    r"(?:(?:no longer|n[o'’]?t) (?:need|want)(?! (?:you )?to\b).*\b(?:any ?(?:more|longer)|after all)"
    r"|no longer (?:need|want)(?:ed)?(?! to\b))\b",
    re.IGNORECASE,
)
_REFUSAL = re.compile(
    r"(?:\b(?:do ?n[o'’]?t|never|without|must ?n[o'’]t|should ?n[o'’]t|no need to|not to|instead of|rather than|avoid"
    r"|stop before)\b)(?! forget)(.*)",
    re.IGNORECASE,
)
_QUESTION_WORD = r"(?:(?:at|in|on|for|to|of|by|from|within) )?(?:what|which|who|whose|whom|why|how(?! about))"
_QUESTION = re.compile(
    rf"(?:{_QUESTION_WORD}|when|where|is|are|was|were|do|does|did|has|have|(?:can|may) (?:i|we))\b", re.I
)
_INQUIRY = re.compile(
    rf"(?:^{_QUESTION_WORD}|\b(?:tell me|find out|explain|how (?:to|do|can|much|many)|whether))\b.*", re.I
)
_LOOKING = re.compile(
    r"(?:read|show|list|count|find|look|search|see|view|open|go|visit|browse|scroll|wait|check|collect|compare"
    r"|summari[sz]e|describe|translate|extract|download|answer|give me|hover)\b",
    re.IGNORECASE,
)
_FILLING = re.compile(r"(?:type|untick|uncheck|tick|search for)\b", re.IGNORECASE)
_SENTENCE = re.compile(r".+?(?:[.!?]+(?=\s|$)|$)", re.MULTILINE)
_JOINT = re.compile(r"[,;] | (?:and|then|but|so|[-–—]) ", re.IGNORECASE)
_LABEL = re.compile(rf"\b{_PRESSING} $", re.IGNORECASE)
_OFTEN_MISTYPED = ("delete", "remove", "publish", "submit", "purchase")


@dataclass(slots=True)
class Wishes:
    asked: set[Risk] = field(default_factory=set)
    refused: set[Risk] = field(default_factory=set)
    """Named only to be ruled out, as in "but don't send it"."""
    changes: list[str] = field(default_factory=list)
    """The clauses that want something done, and not only looked at."""

    def hear(self, words: str) -> None:
        for clause in _clauses(words):
            wanted = _INQUIRY.sub("", _REFUSAL.sub("", clause)).strip()
            asked = _kinds(wanted) | ({"delete"} if _UNWANTED.search(clause) else set())
            refusal = _REFUSAL.search(clause)
            self.asked |= asked
            self.refused = (self.refused - asked) | (_kinds(refusal[1].strip()) if refusal else set())
            if wanted and (asked or not _LOOKING.match(wanted)):
                self.changes.append(wanted)


def _clauses(words: str) -> Iterator[str]:
    """Without questions, and without what is quoted only to be typed."""
    spoken = masked(QUOTED.sub(_label_or_filler, words))
    for sentence in map(str.strip, _SENTENCE.findall(spoken)):
        if not (sentence.endswith("?") and _QUESTION.match(plain(sentence))):
            yield from filter(None, map(plain, _JOINT.split(sentence)))


def _label_or_filler(quotation: re.Match[str]) -> str:
    before = quotation.string[max(0, quotation.start() - 20) : quotation.start()]
    return quotation[0][1:-1] if _LABEL.search(before) else FILLER


def _kinds(clause: str) -> set[Risk]:
    if _FILLING.match(clause):
        return set()
    first, space, rest = clause.partition(" ")
    meant = process.extractOne(first.lower(), _OFTEN_MISTYPED, scorer=DamerauLevenshtein.distance, score_cutoff=1)
    clause = meant[0] + space + rest if meant else clause
    return {risk for risk, wording in _ASKS.items() if wording.search(clause)} | set(risks_in(clause))
