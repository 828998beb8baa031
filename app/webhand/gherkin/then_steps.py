"""A Then as conditions on the live page. One that cannot be pinned to something definite is refused."""

import re
from collections.abc import Collection
from functools import cache, partial

from webhand.automation.format import Comparison, Condition, Kind, PageFact, Presence, Relation
from webhand.automation.healing.labels import contradict, same_words
from webhand.automation.page_text import text_after, visible_text
from webhand.browser.page import Page
from webhand.core.errors import StepError
from webhand.core.models import Embedder, LanguageModel
from webhand.core.observations import Element
from webhand.core.values import Values
from webhand.gherkin.features import Line
from webhand.gherkin.then_reader import literal_form
from webhand.gherkin.when_steps import table_pairs
from webhand.grounding.embeddings import similarities
from webhand.text.dates import possible_dates
from webhand.text.instructions import FILLER, is_marked, masked, quotations, unquoted
from webhand.text.words import FUNCTION_WORDS, spoken, terms

NEGATION = re.compile(
    r"\b(not|no|never|neither|nor|without|cannot|disappears?|disappeared|gone|absent|hidden|removed)\b|\w+n['’]t\b",
    re.IGNORECASE,
)
FRAMING = frozenset(
    terms(
        "should must will see seen shown displayed visible appear page screen "
        "message text say told has have been get user successfully not no longer"
    )
)
_AROUND_QUOTATIONS = FRAMING | frozenset(
    terms(
        "do does can able now still also then any anymore anywhere somewhere both following show contain include read "
        "mention present listed exist receive find tell stating word visitor customer site "
        "button link field label tab item entry row list table result form"
    )
)
_KINDS_OF_TEXT = "message|text|error|warning|notice|notification|alert|banner|confirmation|greeting|heading|headline"
# "a welcome message" and "the summary says" only introduce the words.
_INTRODUCTION = re.compile(
    rf"\b(?:(?:an?|the) (?:[a-z]+ )?|success )?(?:{_KINDS_OF_TEXT})\b"
    r"|^the (?:[a-z]+ ){1,2}?(?=\s*(?:should +|must +|does +)?(?:say|show|read|display)s?\b)",
    re.IGNORECASE,
)
_MORE_THAN_PRESENCE = frozenset(["under", "next", "first", "last", "second", "only", "same", "red", "green"])
_JOINT = re.compile(r"(?:,? (?:(and|but|or)\b|(?=(?:nor|without|with no)\b))|,)", re.IGNORECASE)
ALIKE_ENOUGH = 0.6
MOST_LINES = 200

_RELATIONS: dict[Relation, str] = {
    "at_most": "at most|no more than|on or before",
    "at_least": "at least|no less than|no fewer than|on or after",
    "below": "below|under|less than|fewer than|lower than|before|earlier than",
    "above": "above|over|more than|greater than|higher than|after|later than",
    "contains": "contains?|includes?|mentions?|shows?|says?|displays?|ha(?:s|ve)(?: the (?:value|text))?",
    "is": "equals?(?: to)?|reads?|exactly|set to|",
}
_NEGATED: dict[Relation, Relation] = {
    "is": "is_not",
    "contains": "lacks",
    "below": "at_least",
    "above": "at_most",
    "at_most": "above",
    "at_least": "below",
}
_STATEMENT = re.compile(
    r"(?:the |my |a |an )?(?P<subject>.+?) "
    r"(?:(?:should|must|will|does|is|are)(?P<negated> not|n't| no longer)? (?:now |still )?(?:be )?|"
    rf"(?=(?:{_RELATIONS['contains']}|equals|reads) ))"
    + "(?:"
    + "|".join(f"(?P<{name}>{words})" for name, words in _RELATIONS.items())
    + r")(?:(?<= )| )(?P<value>.+)",
    re.IGNORECASE,
)
_STATES = {
    "checked": "yes",
    "ticked": "yes",
    "selected": "yes",
    "unchecked": "no",
    "unticked": "no",
    "empty": "",
    "blank": "",
}
_CONTROL = re.compile(r" (field|box|checkbox|tick box|input|list|dropdown|option)$", re.IGNORECASE)
_WHOLE_PAGE = re.compile(r"(I|we|they|he|she|user|visitor|customer|there|it|page|screen|site)", re.IGNORECASE)
_UNCHECKABLE = re.compile(r"\b(enabled|disabled|first|last|sorted|twice|times|\d+)\b", re.IGNORECASE)


def sightings(text: str) -> list[tuple[str, bool]]:
    """Each quotation, with whether it is there. None at all if the line says anything more than that."""
    joints = list(_JOINT.finditer(masked(text)))
    spans = zip([0, *(joint.end() for joint in joints)], [*(joint.start() for joint in joints), len(text)], strict=True)
    clauses = [text[start:end] for start, end in spans]
    if not all(map(_only_frames, clauses)):
        return []
    there = [not NEGATION.search(masked(clause)) for clause in clauses]
    # A bare quotation is part of a list, and shares the verb before it or, failing that, after it.
    worded = [index for index, clause in enumerate(clauses) if masked(clause).strip(f"{FILLER} ")] or [0]
    there = [there[max((each for each in worded if each <= index), default=worded[0])] for index in range(len(clauses))]
    for index, joint in enumerate(joints, 1):
        word = (joint[1] or "").lower()
        if (word == "or" and (there[index] or there[index - 1])) or (word == "but" and index not in worded):
            return []
    return [(words, seen) for clause, seen in zip(clauses, there, strict=True) for words in quotations(clause)]


def _only_frames(clause: str) -> bool:
    wording = masked(clause).replace(FILLER, " ").strip()
    if len(quotations(clause)) != 1 or len(NEGATION.findall(wording)) > 1 or _MORE_THAN_PRESENCE & set(spoken(wording)):
        return False
    rest = spoken(_INTRODUCTION.sub(" ", NEGATION.sub(" ", wording)))
    return all(word in FUNCTION_WORDS or set(terms(word)) <= _AROUND_QUOTATIONS for word in rest if word.isalnum())


class Outcomes:
    def __init__(self, page: Page, model: LanguageModel, embedder: Embedder, values: Values) -> None:
        self._page = page
        self._embedder = embedder
        self._values = values
        self._literal_form = cache(partial(literal_form, model=model))

    def lines_shown(self) -> list[str]:
        if self._page.dialog():
            return []
        self._page.driver.switch_to.default_content()
        return list(self._page.call("lists", "lines"))

    def conditions(self, line: Line, shown_before: Collection[str]) -> list[Condition]:
        """`shown_before` is what the page said before the last action."""
        text = line.text.strip().removesuffix(".").removesuffix(":")
        there = not NEGATION.search(masked(text))
        if line.table or line.passage is not None:
            return self._listed(line, there)
        if found := self._literal(text):
            return found
        is_told = there and not quotations(text) and not _UNCHECKABLE.search(text)
        if is_told and (told := self._told(text, shown_before, roughly=False)):
            return told
        read = self._literal_form(text)
        if read.startswith("I see ") and not quotations(text):
            found = self._told(text, shown_before, roughly=True) if is_told else []
        else:
            found = self._literal(read)
        if found:
            return found
        raise StepError(
            "I cannot tell what to look for on the page. Quote the page's own words and add nothing else, "
            'as in: Then I see "Thank you", or: Then the total is below 50.'
        )

    def _literal(self, text: str) -> list[Condition]:
        if comparison := self._comparison(text):
            return [comparison]
        return [Presence(subject=self._values.parse(words), there=there) for words, there in sightings(text)]

    def _listed(self, line: Line, there: bool) -> list[Condition]:
        pairs = table_pairs(line.table) if there and line.table and len(line.table[0]) == 2 else []
        compared = [self._comparison(f"“{label}” is “{value}”") for label, value in pairs]
        if compared and all(compared):
            return [comparison for comparison in compared if comparison]
        texts = [cell for row in line.table for cell in row if cell] or [line.passage or ""]
        return [Presence(subject=text, there=there) for text in texts]

    def _comparison(self, text: str) -> Comparison | None:
        said = _STATEMENT.fullmatch(masked(text))
        if not said or _WHOLE_PAGE.fullmatch(said["subject"]):
            return None
        subject, written = text[slice(*said.span("subject"))], text[slice(*said.span("value"))]
        relation = next(name for name in _RELATIONS if said[name] is not None)
        value = _STATES.get(written.lower(), unquoted(written))
        kind = _kind_of(value, relation, quoted=is_marked(written))
        if kind == "text" and not is_marked(written) and written.lower() not in _STATES:
            return None
        if fact := re.fullmatch(r"(?:page |page's |current )?(url|address|title)", subject, re.IGNORECASE):
            found = None if "page" in subject.lower() else self._field(subject)
            source = (
                self._page.target(found)
                if found
                else PageFact(page="title" if fact[1].lower() == "title" else "address")
            )
        elif element := self._element(unquoted(_CONTROL.sub("", subject))):
            source = self._page.target(element)
            # "Total: £12" holds the value, and is not the value.
            captioned = element.description.role == "text" and not element.description.row
            relation = "contains" if relation == "is" and kind == "text" and captioned and value else relation
        elif (
            kind == "text"
            and value
            and written.lower() not in _STATES
            and not _CONTROL.search(subject)
            and not is_marked(subject)
        ):
            return None  # "the message says …" names no element, but its words can be looked for
        else:
            raise StepError(f"Nothing on the page is clearly called {subject}. Use the words that stand next to it.")
        relation = _NEGATED[relation] if said["negated"] else relation
        return Comparison(subject=source, relation=relation, value=self._values.parse(value), kind=kind)

    def _field(self, label: str) -> Element | None:
        fields = [e for e in self._page.observe().elements if e.description.role not in ("link", "button", "clickable")]
        named = [e for e in fields if e.visibility != "hidden" and same_words(label, e.description.label)]
        return named[0] if len(named) == 1 else None

    def _element(self, label: str) -> Element | None:
        """The field with that label, the text after that caption, or the text that starts with it."""
        if field := self._field(label):
            return field
        holders = [each for each in visible_text(self._page, label) if each.description.role == "text"]
        captions = [each for each in holders if same_words(label, each.description.name)]
        if len(captions) == 1:
            return text_after(self._page, captions[0])
        starting = [each for each in holders if each.value.casefold().startswith(label.casefold())]
        return starting[0] if len(starting) == 1 and not captions else None

    def _told(self, text: str, shown_before: Collection[str], *, roughly: bool) -> list[Condition]:
        """The page's own words for what the step says, from what the last action brought up."""
        lines = [line for line in self.lines_shown() if line not in shown_before][:MOST_LINES]
        sentences = [part for line in lines for part in re.split(r"(?<=[.!?]) ", line)]
        sentences = [
            each for each in sentences if not contradict(text, each, buttons=False) and not NEGATION.search(each)
        ]
        wanted = set(terms(text)) - FRAMING
        fitting = [each for each in sentences if wanted and wanted <= set(terms(each))]
        if roughly and not fitting and sentences:
            [likeness] = similarities([text], sentences, self._embedder)
            best, sentence = max(zip(likeness, sentences, strict=True))
            fitting = [sentence] if best >= ALIKE_ENOUGH else []
        # Numbers such as an order's differ from run to run.
        steady = [max(re.split(r"(?<!\S)\S*\d\S*|[{}]", each), key=len).strip() for each in fitting[:1]]
        return [Presence(subject=self._values.parse(words)) for words in steady]


def _kind_of(value: str, relation: Relation, *, quoted: bool) -> Kind:
    ordered = relation not in ("is", "contains")
    if (ordered or not quoted) and possible_dates(value):
        return "date"
    is_number = re.fullmatch(r"\W{0,2}\d[\d.,\s]*(\W|[A-Z]{3})?", value)
    return "number" if is_number and (ordered or not quoted) else "text"
