"""Schedules on the disk, and their results in a sheet."""

import json
from datetime import UTC, datetime, time

import pytest
from openpyxl import load_workbook

from webhand.automation.format import Automation, Comparison
from webhand.automation.library import Library
from webhand.automation.schedules.results import dated_rows, findings, news
from webhand.automation.schedules.schedule import At, Schedule
from webhand.automation.schedules.store import VERSION, Logbook, Store
from webhand.core.errors import SetupError
from webhand.core.outcomes import Outcome
from webhand.core.steps import RunResult, Step
from webhand.core.tables import Table
from webhand.core.values import Variable
from webhand.sheets.reader import read_sheet

CHEAP = Comparison(subject=Variable(variable="price"), relation="below", value="50", kind="number")
SCHEDULE = Schedule(when=At(at=time(9), days=(0,)), since=datetime(2030, 1, 1, tzinfo=UTC), alert=CHEAP)


@pytest.fixture
def logbook(tmp_path):
    return Logbook(tmp_path / "rows.waiting")


def lines(path):
    sheet = read_sheet(path)
    return [sheet.columns, *(row.cells for row in sheet.rows)]


def test_a_schedule_lies_idle_while_its_automation_is_deleted():
    path = Library().add(Automation(name="Prices")).path
    Store().save(path, SCHEDULE)
    Library().delete(path)
    assert Store().automations() == []
    Library().restore(path)
    assert [Store().load(each) for each in Store().automations()] == [SCHEDULE]


@pytest.mark.parametrize(("change", "said"), [({"version": VERSION + 1}, "newer webhand"), ({"when": {}}, "damaged")])
def test_a_schedule_that_cannot_be_read_is_left_alone(home, change, said):
    path = Library().add(Automation(name="Prices")).path
    Store().save(path, SCHEDULE)
    file = home / "schedules" / path.name
    file.write_text(text := json.dumps(json.loads(file.read_text()) | change))
    with pytest.raises(SetupError, match=said):
        Store().change(path, lambda _: SCHEDULE)
    assert file.read_text() == text


@pytest.mark.parametrize(("name", "mark"), [("p.xlsx", "~$p.xlsx"), ("p.csv", ".~lock.p.csv#")])
def test_rows_wait_while_the_sheet_is_open(logbook, tmp_path, name, mark):
    sheet = tmp_path / name
    logbook.add(sheet, [{"Date": "Monday", "price": "=1+1"}])
    logbook.deliver()
    (tmp_path / mark).touch()
    for day in ("Tuesday", "Wednesday"):
        logbook.add(sheet, [{"Date": day, "stock": "007"}])
        with pytest.raises(SetupError, match=r"open in another program.*are kept"):
            logbook.deliver()
    (tmp_path / mark).unlink()
    logbook.deliver()
    logbook.deliver()
    assert lines(sheet) == [
        ("Date", "price", "stock"),
        ("Monday", "=1+1", ""),
        ("Tuesday", "", "007"),
        ("Wednesday", "", "007"),
    ]


def test_rows_that_a_damaged_sheet_cannot_take_go_to_the_next_one(logbook, tmp_path):
    (damaged := tmp_path / "old.xlsx").write_text("not a workbook")
    logbook.add(damaged, [{"Date": "Monday", "price": "1"}])
    with pytest.raises(SetupError, match="cannot be read"):
        logbook.deliver()
    logbook.add(tmp_path / "new.xlsx", [{"Date": "Tuesday", "price": "2"}])
    logbook.deliver()
    assert lines(tmp_path / "new.xlsx")[1:] == [("Monday", "1"), ("Tuesday", "2")]
    assert damaged.read_text() == "not a workbook"


def test_what_the_person_changed_in_the_sheet_is_kept(logbook, tmp_path):
    logbook.add(workbook := tmp_path / "p.xlsx", [{"Date": "Monday", "price": "1"}])
    logbook.deliver()
    book = load_workbook(workbook)
    book.active["C1"], book.active["C2"] = "Double", "=B2*2"
    book.create_sheet("Notes")["A1"] = "Mine"
    book.save(workbook)
    (text := tmp_path / "p.csv").write_text("price;Date\n1,5;Monday\n")
    for sheet in (workbook, text):
        logbook.add(sheet, [{"Date": "Tuesday", "price": "2"}])
        logbook.deliver()

    book = load_workbook(workbook)
    assert list(book.active.values)[1:] == [("Monday", "1", "=B2*2"), ("Tuesday", "2", None)]
    assert book["Notes"]["A1"].value == "Mine"
    assert text.read_text("utf-8-sig").split() == ["price;Date", "1,5;Monday", '"2";"Tuesday"']


def test_formulas_in_a_csv_stay_formulas_and_a_pages_text_stays_text(logbook, tmp_path):
    (sheet := tmp_path / "p.csv").write_bytes(b'sep=;\n"the\nday";price\n\nMonday;\'=1+1;=B3*2')
    logbook.add(sheet, [{"price": "=2+2", "stock": "7"}])
    logbook.deliver()
    assert sheet.read_bytes().decode("utf-8-sig") == (
        'sep=;\n"the\nday";price;"";"stock"\n\nMonday;\'=1+1;=B3*2\r\n"";"\'=2+2";"";"7"\r\n'
    )


def test_each_item_gets_a_dated_row():
    assert findings({"shop": ["A"], "price": ["1", "2"]}, None) == [{"shop": "A", "price": each} for each in "12"]
    found = findings({"shop": ["A"]}, Table(("Date",), (("May",), ("June",))))
    assert dated_rows(datetime(2030, 1, 2, 3, 4), RunResult("done"), found)[1] == {
        "Date": "2030-01-02 03:04:00",
        "Status": "done",
        "Note": "",
        "Date 2": "June",
        "shop": "A",
    }


@pytest.mark.parametrize(
    ("price", "said"),
    [
        ("€ 50,00", ""),
        ("$49.99", "price is below 50: $49.99"),
        ("Sold out", "Its price cannot be"),
        ("", "It found no"),
    ],
)
def test_news_of_a_watched_value(price, said):
    told = news(RunResult("done"), CHEAP, [{"price": price}])
    assert told.startswith(said) if said else not told


def test_a_failure_is_news_and_a_stop_is_not():
    steps = (Step("Click Buy", Outcome.FAILED, message="It is gone."),)
    assert news(RunResult("failed", steps), None, [{}]) == "It was not done. Click Buy: It is gone."
    assert news(RunResult("stopped"), CHEAP, [{}]) == ""


def test_half_a_character_from_a_page_does_not_cost_the_row(logbook, tmp_path):
    logbook.add(sheet := tmp_path / "p.csv", [{"Date": "Monday", "name \ud83d": "Mug \ud83d"}])
    logbook.deliver()
    assert lines(sheet)[1] == ("Monday", "Mug ?")
