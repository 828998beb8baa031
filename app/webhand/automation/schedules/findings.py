"""What a scheduled run has to show: rows for its sheet, and news for the person."""

from collections.abc import Mapping, Sequence
from datetime import datetime

from webhand.automation.comparing import UnreadableError, holds
from webhand.automation.format import Comparison
from webhand.automation.rows.attempt import trouble
from webhand.automation.wording import condition_words
from webhand.core.steps import RunResult
from webhand.core.tables import Table
from webhand.core.values import Variable, spell
from webhand.sheets.appending import Entry
from webhand.sheets.headings import with_more_columns

OWN_COLUMNS = ("Date", "Status", "Note")
MOST_NAMED = 3


def findings(remembered: Mapping[str, Sequence[str]], table: Table | None) -> list[Entry]:
    """A row for each collected item, or for each round of a repeat. A value remembered once is in every row."""
    columns, lines = (table.columns, table.rows) if table else ((), ())
    rows = [dict(zip(columns, line, strict=True)) for line in lines]
    rows = rows or [{} for _ in range(max(map(len, remembered.values()), default=1))]
    for name, texts in remembered.items():
        column = with_more_columns(columns, [name])[-1]
        for index, row in enumerate(rows):
            row[column] = texts[index] if len(texts) == len(rows) else "; ".join(texts)
    return rows


def dated_rows(moment: datetime, result: RunResult, found: Sequence[Entry]) -> list[Entry]:
    own = (f"{moment.astimezone():%Y-%m-%d %H:%M:%S}", result.status.replace("_", " "), trouble(result))
    return [dict(zip(with_more_columns(OWN_COLUMNS, list(row)), (*own, *row.values()), strict=True)) for row in found]


def news(result: RunResult, alert: Comparison | None, found: Sequence[Entry]) -> str:
    """Empty if there is nothing to tell."""
    if result.status not in ("done", "stopped"):
        return f"It was not done. {trouble(result)}"
    if result.status == "stopped" or alert is None or not isinstance(alert.subject, Variable):
        return ""
    name = alert.subject.variable
    texts = list(dict.fromkeys(row[name] for row in found if row.get(name)))
    if not texts:
        return f"It found no {name}, so there is nothing to compare. Check its steps and its schedule."
    try:
        met = [text for text in texts if holds(alert, text, spell(alert.value))]
    except UnreadableError as error:
        return f"Its {name} cannot be compared. {error}"
    more = f" and {len(met) - MOST_NAMED} more" if len(met) > MOST_NAMED else ""
    return f"{alert_words(alert)}: {', '.join(met[:MOST_NAMED])}{more}" if met else ""


def alert_words(alert: Comparison) -> str:
    """Such as `price is below 50`."""
    name = alert.subject.variable if isinstance(alert.subject, Variable) else ""
    return condition_words(alert).replace(f'"{{{name}}}"', name, 1)
