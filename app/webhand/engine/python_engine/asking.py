"""From a question in words to a typed query, or to nothing if the table cannot answer it."""

import re
from collections.abc import Sequence
from decimal import Decimal

from webhand.core.models import Embedder, LanguageModel
from webhand.core.steps import Reasoning
from webhand.core.tables import Table
from webhand.engine.prompts import load_prompt
from webhand.engine.python_engine.columns import Column, Measure, columns_of
from webhand.engine.python_engine.filters import TAKEN, Filters
from webhand.engine.python_engine.queries import Compares, Filter, OneOf, Operation, Query
from webhand.engine.python_engine.reading import ASKING
from webhand.engine.understanding.page_commands import COUNTING
from webhand.engine.understanding.quotes import masked
from webhand.retrieval.meaning import closeness
from webhand.retrieval.query import Query as Wording
from webhand.retrieval.words import FUNCTION_WORDS, terms

LEAST = r"(?<!at )least|fewest|lowest|cheapest|smallest|shortest|earliest|minimum"
MOST = r"(?<!at )most|highest|largest|biggest|greatest|longest|latest|newest|maximum|best(?=[- ](?:rated|selling|reviewed))"
OTHER_EXTREME = r"(?!(?:inter|requ|sugg|cont|prot|harv|inv|for|hon|mod|manif|dig|arr|ch|gu|qu)est)[a-z]{3,}est"
SUPERLATIVE = re.compile(rf"(?<=\s)(?:(?P<least>{LEAST})|(?P<most>{MOST})|{OTHER_EXTREME})\b")
OPERATIONS: tuple[tuple[Operation, str], ...] = (
    ("difference", r"\bdifference\b|\bhow (much|many) (more|less|fewer|cheaper|\w+er)\b.*\bthan\b"),
    ("average", r"\b(average|mean)\b"),
    ("sort", r"\b(sort|sorted|rank|in order|ordered by)\b"),
    ("sum", r"\b(total|sum|together|altogether|combined|added up|add up)\b"),
    ("count", r"\bhow many\b|\bnumber of\b|^count\b"),
)
MEASURE_WORDS: dict[Measure, str] = {
    "money": r"[$€£¥]|\b(cheap\w*|expensive|dear\w+|pric\w+|costs?|costl\w+|how much|pay|spen[dt]|afford\w+)\b",
    "duration": r"\b(how long|shortest|longest|quickest|fastest|slowest|duration)\b",
    "date": r"\b(when|earliest|latest|newest|oldest|recent\w*)\b",
}
ANY_ROW = frozenset(terms("item row result entry record product thing one line"))
IDLE = (
    ASKING
    | ANY_ROW
    | frozenset(
        terms(
            "all any each every whole entire list listed table shown across there available overall currently number "
            "total sum together altogether combined add added up average mean difference between more less than sort "
            "sorted order rank count cost price expensive top name buy would only different between most least"
        )
    )
)
SAME_THING = 0.35
"""How close in meaning a question's words must come to a column's name."""


def superlative_in(words: str) -> re.Match[str] | None:
    return SUPERLATIVE.search(masked(words))


class QueryWriter:
    def __init__(self, model: LanguageModel, embedder: Embedder) -> None:
        self._model = model
        self._embedder = embedder

    def query(self, question: str, table: Table, about: str, reasoning: Reasoning) -> Query | None:
        """`about` has the words that describe the whole table, such as its page's title."""
        columns = columns_of(table)
        if not table.rows or not columns:
            return None
        measured = [column for column in columns if column.measure != "text"]
        title = next((one for one in columns if one.measure == "text" and one.names_rows), columns[0])
        idle = {*IDLE, *terms(about), *(term for column in columns for term in terms(column.name))}
        filters = Filters(question, columns)
        filters.take_cells()
        filters.take_comparisons(lambda words: self._column(words, measured, or_only=True))
        filters.take_words(idle)
        if _names_what_is_not_there(filters.rest, idle):
            return None
        rest, found = filters.rest, tuple(filters.found)
        if superlative := superlative_in(rest):
            return self._extreme(superlative, Query("least", title, title, found), columns, reasoning)
        operation = next((name for name, words in OPERATIONS if re.search(words, rest, re.IGNORECASE)), "read")
        if operation == "read":
            return self._reading(rest, Query("read", title, title, found), columns)
        column = self._column(rest, measured, outright=operation in ("count", "sum"))
        if operation == "count" or (column is None and re.search(dict(OPERATIONS)["count"], rest, re.IGNORECASE)):
            return _counting(rest, Query("count", title, column or title, found), about)
        descending = bool(re.search(r"\b(descending|decreasing|down)\b", rest))
        return column and Query(operation, title, column, found, amount=_multiple(rest), descending=descending)

    def _extreme(
        self, superlative: re.Match[str], draft: Query, columns: Sequence[Column], reasoning: Reasoning
    ) -> Query | None:
        rest, measured = superlative.string, [column for column in columns if column.measure != "text"]
        beside = " ".join(rest[superlative.start() :].replace(TAKEN, "").split()[:4])
        column = self._column(beside, measured) or self._column(rest, measured, or_only=True)
        if column is None:
            return None
        operation: Operation = "least" if superlative["least"] else "most"
        if superlative.lastgroup is None:
            scores = self._model.choose(load_prompt("extreme"), f"{superlative[0]}, by {column.name}", ("low", "high"))
            reasoning.exchanges.append(scores.exchange)
            operation = "most" if scores.best else "least"
        also = tuple(one for one in columns if _share_said(one, rest) == 1 or _has_measure(one, rest))
        return Query(operation, draft.title, column, draft.filters, also, _count_before(rest[: superlative.start()]))

    def _reading(self, rest: str, draft: Query, columns: Sequence[Column]) -> Query | None:
        if not draft.filters:
            return None
        given = [one.column for one in draft.filters if isinstance(one, OneOf | Compares)]
        others = [column for column in columns if column not in given]
        if draft.title not in given and re.match(r"(which|list|name|who)\b", rest, re.IGNORECASE):
            column = self._column(" ".join(rest.split()[1:3]), others, outright=True) or draft.title
        elif (column := self._column(rest, others)) is None:  # type: ignore[assignment]
            return None
        if column.measure == "money" and (times := _multiple(rest)) > 1:
            return Query("sum", draft.title, column, draft.filters, amount=times)
        also = tuple(one for one in others if " and " in rest and _share_said(one, rest) == 1)
        return Query("read", draft.title, column, draft.filters, also)

    def _column(
        self, words: str, columns: Sequence[Column], *, outright: bool = False, or_only: bool = False
    ) -> Column | None:
        """The column that the words name, or else mean."""
        scores = {column: _share_said(column, words) + 0.6 * _has_measure(column, words) for column in columns}
        if any(scores.values()):
            return max(scores, key=scores.__getitem__)
        if or_only and len(columns) == 1:
            return columns[0]
        telling = [word for word in re.findall(r"[^\W\d]+", words) if word.lower() not in FUNCTION_WORDS]
        if outright or not columns or not telling:
            return None
        meanings = closeness(" ".join(telling), [column.name for column in columns], self._embedder)
        return columns[meanings.index(max(meanings))] if max(meanings) >= SAME_THING else None


def _counting(rest: str, draft: Query, about: str) -> Query | None:
    """ "How many" counts rows, or asks for a quantity that a row gives."""
    filters: tuple[Filter, ...] = draft.filters
    counted = re.split(r"how many|number of|^count", rest, flags=re.IGNORECASE)[-1].split()[:3]
    if draft.column.measure == "number" and not any(isinstance(one, Compares) for one in filters):
        if draft.names_its_rows:
            return Query("read", draft.title, draft.column, filters)
        if _share_said(draft.column, " ".join(counted[:1])) or re.search(r"\b(units|pieces|total)\b", rest):
            return Query("sum", draft.title, draft.column, filters)
        filters += (Compares(draft.column, ">", Decimal()),)
    names_rows = {*terms(" ".join(counted))} & {*ANY_ROW, *terms(about), *terms(draft.title.name)}
    by_cell = any(isinstance(one, OneOf | Compares) and one.column is not draft.title for one in filters)
    return Query("count", draft.title, draft.title, filters) if names_rows or by_cell or TAKEN in counted else None


def _names_what_is_not_there(rest: str, idle: set[str]) -> bool:
    """Without this, "the cheapest purple mug" would be the cheapest mug of a shop that has no purple one."""
    qualifiers = [word for word in re.findall(rf"([^\W\d]+) {TAKEN}", rest) if word.lower() not in FUNCTION_WORDS]
    unknown = [word for word in qualifiers if not superlative_in(f" {word}") and word not in COUNTING]
    named = [term for term in Wording.of(rest.replace(TAKEN, "")).specifics if not term.isdigit()]
    verbs = {*terms(" ".join(unknown))} - {*terms(" ".join(word for word in unknown if not word.endswith("s")))}
    return bool({*terms(" ".join(unknown)), *named} - verbs - idle)


def _share_said(column: Column, words: str) -> float:
    name = terms(column.name)
    return sum(term in terms(words) for term in name) / len(name) if name else 0.0


def _has_measure(column: Column, words: str) -> bool:
    return column.measure in MEASURE_WORDS and bool(re.search(MEASURE_WORDS[column.measure], words, re.IGNORECASE))


def _multiple(rest: str) -> int:
    """The 3 of "What do 3 teapots cost?"."""
    return _count_before(re.sub(r"( of)?( the)? $", " ", rest.partition(TAKEN)[0])) if TAKEN in rest else 1


def _count_before(words: str) -> int:
    last = (words.split() or [""])[-1].lower()
    return max(1, int(last)) if last.isdecimal() else COUNTING.index(last) + 1 if last in COUNTING else 1
