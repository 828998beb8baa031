"""What a scheduled run found: news for the person, and dated rows for its sheet."""

from collections.abc import Mapping, Sequence
from datetime import datetime

from webhand.automation.conditions import UnreadableError, holds
from webhand.automation.format import Comparison
from webhand.automation.rows.attempt import trouble
from webhand.automation.schedules.schedule import Alert
from webhand.automation.wording import condition_words
from webhand.core.change_report import change_lines
from webhand.core.i18n import tr
from webhand.core.steps import RunResult
from webhand.core.tables import Table
from webhand.core.values import Variable, spell
from webhand.sheets.appender import Entry
from webhand.sheets.headings import with_more_columns

MOST_NAMED = 3
MOST_IN_A_CELL = 75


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


def dated_rows(
    moment: datetime, result: RunResult, found: Sequence[Entry], differences: Sequence[str] = ()
) -> list[Entry]:
    """The columns of changes and of differences appear with the first run that has any."""
    own = {"Date": f"{moment.astimezone():%Y-%m-%d %H:%M:%S}", "Status": result.status.replace("_", " ")}
    own["Note"] = trouble(result)
    rows = [
        dict(zip(with_more_columns(list(own), list(row)), (*own.values(), *row.values()), strict=True)) for row in found
    ]
    if changes := "\n".join(change_lines(result.changes)):
        rows = [row | {with_more_columns(list(row), ["Changes"])[-1]: changes} for row in rows]
    if differences:
        rows[0] |= {with_more_columns(list(rows[0]), ["Difference"])[-1]: in_brief(differences, MOST_IN_A_CELL, "\n")}
    return rows


def in_brief(differences: Sequence[str], most: int = MOST_NAMED, separator: str = " ") -> str:
    more = [tr("And %n more difference(s).", "", len(differences) - most)] if len(differences) > most else []
    return separator.join([*differences[:most], *more])


def news(result: RunResult, alert: Alert | None, found: Sequence[Entry]) -> str:
    """Empty if there is nothing to tell. Differences are told apart from this."""
    changes = change_lines(result.changes)
    sent = tr("Changes: {changes}", changes=". ".join(changes[:MOST_NAMED])) if changes else ""
    if result.status == "unconfirmed":
        return f"{tr('Nothing shows whether the site took what was sent. Look there.')} {sent}"
    if result.status != "done" and (result.status != "stopped" or changes):
        return " ".join(filter(None, [tr("It was not done."), trouble(result), sent]))
    if result.status == "stopped" or not isinstance(alert, Comparison) or not isinstance(alert.subject, Variable):
        return ""
    name = alert.subject.variable
    texts = list(dict.fromkeys(row[name] for row in found if row.get(name)))
    if not texts:
        return tr("It found no {name}, so there is nothing to compare. Check its steps and its schedule.", name=name)
    try:
        met = [text for text in texts if holds(alert, text, spell(alert.value))]
    except UnreadableError as error:
        return tr("Its {name} cannot be compared. {error}", name=name, error=error)
    more = f" and {len(met) - MOST_NAMED} more" if len(met) > MOST_NAMED else ""
    return f"{alert_words(alert)}: {', '.join(met[:MOST_NAMED])}{more}" if met else ""


def alert_words(alert: Comparison) -> str:
    """Such as `price is below 50`."""
    name = alert.subject.variable if isinstance(alert.subject, Variable) else ""
    return condition_words(alert).replace(f'"{{{name}}}"', name, 1)
