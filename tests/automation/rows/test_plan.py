from datetime import date

import pytest
from openpyxl import Workbook

from support.automations import target
from support.school import HEADINGS, enrolment
from webhand.automation.format import Act, Automation, RelativeDate
from webhand.automation.rows.binding import check_supplies, row_automation, row_values
from webhand.automation.rows.cell_values import Choices
from webhand.automation.rows.plan import MissingColumnError, make_plan
from webhand.automation.rows.preview import notices, row_names
from webhand.automation.stages import sign_in_length, submitting_step
from webhand.automation.step_tree import walk
from webhand.automation.wording import step_words
from webhand.core.actions import Click, Type
from webhand.core.errors import SetupError
from webhand.core.values import Secret, Variable
from webhand.sheets.reader import read_sheet
from webhand.text.ambiguity import AmbiguousValueError

ADA = "Ada,24/06/2019,F,012,x,yes"


def typing(name, **described):
    return Act(action=Type(target=target(name, **described), value=Variable(variable=name)))


def click(label):
    return Act(action=Click(target=target(label, "button")))


def steps_of(plan):
    steps = row_automation(plan, plan.automation, plan.rows[0], "").steps
    return [step_words(step) for _, step in walk(steps, enabled_only=True)]


def test_columns_match_by_variable_or_by_label_and_cells_are_mapped_and_read(plan_for):
    plan = plan_for(ADA, "Bo,01/02/2019,m,,,", maps={"sex": {"F": "Female", "M": "Male"}})
    assert [list(row.values.values()) for row in plan.rows] == [
        ["Ada", "2019-06-24", "Female", "012", "yes", "yes"],
        ["Bo", "2019-02-01", "Male", "", "", ""],
    ]


def test_a_blank_cell_leaves_its_field_alone(plan_for):
    assert [step for step in steps_of(plan_for("Bo,,,,,")) if "born" in step or "Lunch" in step or "Sex" in step] == []
    search = Act(action=Type(target=target("Find"), value=Variable(variable="find"), submit=True))
    automation = Automation(name="Find", steps=(typing("name"), search))
    assert steps_of(plan_for("Bo,", headings="name,find\n", automation=automation))[1].startswith("Press Enter")


def test_a_blank_cell_that_clears_takes_no_default_chooses_nothing_and_unticks(plan_for):
    plan = plan_for("Bo,,,,,", blanks="clear")
    assert row_values(plan, plan.rows[0], lambda _: None, {}).variables["locker"] == ""
    steps = steps_of(plan)
    assert steps[:3] == ['Type "{name}" into Pupil', 'Type "{born}" into Date of birth', "Click Next"]
    assert "Untick Lunch" in steps


def test_a_missing_column_is_named_although_its_variable_has_a_default(plan_for):
    with pytest.raises(MissingColumnError, match="no column for sex, locker"):
        plan_for("Ada,,,", headings="NAME,born,Gender,Bus\n")
    plan = plan_for("Ada,,F,", headings="NAME,born,Gender,Bus\n", columns={"sex": "gender"}, fixed={"locker": "1"})
    assert plan.rows[0].values == {"name": "Ada", "born": "", "sex": "F", "bus": ""}
    assert "Tick Lunch" in steps_of(plan)


def test_mistakes_in_the_choices_and_a_missing_secret_are_refused_at_once(plan_for):
    with pytest.raises(SetupError, match="nothing called gender"):
        plan_for(ADA, maps={"gender": {}})
    with pytest.raises(SetupError, match="no column called Age"):
        plan_for(ADA, columns={"born": "Age"})
    with pytest.raises(SetupError, match="none of the steps"):
        plan_for(ADA, once=12)
    with pytest.raises(SetupError, match="WEBHAND_SECRET_PASSWORD"):
        check_supplies(plan_for(ADA), lambda _: None)


def test_a_bad_cell_spoils_only_its_row(plan_for):
    problems = [row.problem for row in plan_for("Ada,soon,,,,", "Bo,,,,perhaps,", ADA).rows]
    assert [problem.partition(".")[0] for problem in problems] == [
        '"soon" in Date of birth is not a date',
        '"perhaps" in Lunch is not yes or no',
        "",
    ]


def test_only_the_field_or_the_recorded_value_makes_a_column_dates_or_numbers(plan_for):
    steps = (typing("code"), typing("fee", input_type="number"), typing("preis"), typing("size"), typing("due"))
    defaults = {"code": "20-45-99", "preis": "3,50", "size": "4", "due": RelativeDate(date="today")}
    automation = Automation(name="Bill", steps=steps, variables=defaults)
    plan = plan_for("10-11-12;1.250,5;2.5;4,5", headings="code;fee;preis;size\n", automation=automation)
    assert plan.rows[0].values == {"code": "10-11-12", "fee": "1250.5", "preis": "2,5", "size": "4,5"}


def dates(plan_for, recorded, *cells, **choices):
    automation = Automation(name="Dates", steps=(typing("day"),), variables={"day": recorded})
    plan = plan_for(*cells, headings="day\n", automation=automation, **choices)
    return [row.problem or row.values["day"] for row in plan.rows]


def test_a_year_of_two_digits_lies_near_the_recorded_one_or_fails(plan_for):
    soon = date.today().year + 6
    assert dates(plan_for, "24/06/1980", "15/03/44", "01/02/05") == ["1944-03-15", "2005-02-01"]
    assert dates(plan_for, str(date.today()), f"24/06/{soon % 100:02}") == [f"{soon}-06-24"]
    assert "century" in dates(plan_for, "24/06/2010", f"24/06/{soon % 100:02}")[0]


def test_what_may_be_a_code_or_start_with_its_year_is_not_guessed(plan_for):
    assert dates(plan_for, "20-10-12", "20-04-15") == ["20-04-15"]
    with pytest.raises(AmbiguousValueError):
        dates(plan_for, "2020-10-12", "20-04-15")
    assert dates(plan_for, "2020-10-12", "20-04-15", dates="dmy") == ["2015-04-20"]


@pytest.mark.parametrize(
    ("value", "code", "field", "entered"),
    [
        (100 / 3, "0.00", "number", "33.33"),
        (-1234.5, '"$"#,##0.00;("$"#,##0.00)', "number", "-1234.50"),
        (1234, "#,##0", "number", "1234"),
        (0, '0.00;-0.00;"-"', "number", "0"),
        (15, "0\\%", "number", "15"),
        (0.15, "0%", "number", '"15%" in cell is not a number'),
        (12000, '0,"K"', "number", '"12K" in cell is not a number'),
        (date(2030, 2, 1), "dd/mm/yy", "date", "2030-02-01"),
        (date(2030, 2, 1), "[$-407]d mmmm yyyy", "date", "2030-02-01"),
        (date(2030, 2, 1), "[$-407]d mmmm yyyy", "text", "The cell in cell has a format that webhand cannot show"),
        (date(2030, 2, 1), "dd/mm/yy", "text", "01/02/30"),
        ("#REF!", "General", "date", '"#REF!" in cell is an error, not a value'),
        ("1.23457E+15", "General", "text", '"1.23457E+15" in cell has lost digits'),
    ],
)
def test_a_workbooks_cell_is_entered_as_shown_or_fails(tmp_path, monkeypatch, value, code, field, entered):
    monkeypatch.setenv("LC_NUMERIC", "en_GB.UTF-8")
    book = Workbook()
    book.active["A1"], book.active["A2"] = "cell", value
    book.active["A2"].number_format = code
    book.save(path := tmp_path / "cells.xlsx")
    automation = Automation(name="One", steps=(typing("cell", input_type=field),))
    (row,) = make_plan(automation, read_sheet(path), Choices()).rows
    assert (row.problem.partition(". ")[0] or row.values["cell"]) == entered


def test_a_doubtful_row_waits_for_the_persons_word(plan_for):
    def planned(**choices):
        automation = Automation(name="Fees", steps=(typing("name"), typing("fee")))
        plan = plan_for("Ann,10", "Bob,20", "Suma,30", headings="name,fee\n", automation=automation, **choices)
        return [bool(row.problem) for row in plan.rows], [notice.text for notice in notices(plan)]

    assert planned() == ([False, False, True], ["Perhaps not a record: row 4 (“Suma”, a total)."])
    assert planned(rows={4: True}) == ([False, False, False], [])
    assert planned(rows={4: False}) == ([False, False], ["Left out: row 4 (“Suma”, a total)."])


def test_hidden_rows_are_counted_and_entered_only_on_request(tmp_path):
    book = Workbook()
    for line in (["name", "fee"], ["Ann", 10], ["Bob", 20], ["All", 30]):
        book.active.append(line)
    book.active.row_dimensions[3].hidden = book.active.row_dimensions[4].hidden = True
    book.save(path := tmp_path / "fees.xlsx")
    automation = Automation(name="Fees", steps=(typing("name"), typing("fee")))
    seen, every = (make_plan(automation, read_sheet(path), Choices(hidden_rows=too)) for too in (False, True))
    assert ([row.number for row in seen.rows], notices(seen)[0].text) == ([2], "Left out: 2 hidden rows.")
    assert [bool(row.problem) for row in every.rows] == [False, False, True]


def test_unused_columns_fixed_values_and_blanks_are_named(plan_for):
    plan = plan_for("Ada,,F,no,no", headings="name,born,sex,Meals,bus\n", fixed={"locker": "1"})
    assert [notice.text for notice in notices(plan)] == [
        "Columns that are not used: Meals.",
        "The same for every row: Locker is “1”; Lunch is ticked; Bus stop is “Main gate”.",
        "1 blank cell will leave what the page has.",
    ]


def test_the_recorded_row_is_recognised_however_it_is_spelled(plan_for):
    assert plan_for(ADA, "INES VALE,24 May 2019,F,007,,", maps={"sex": {"f": "Female"}}).recorded == 3
    assert plan_for(ADA).recorded is None


def test_signing_in_runs_once_but_signing_up_does_not():
    password = Act(action=Type(target=target("Password", input_type="password"), value=Secret(secret="password")))
    assert sign_in_length(enrolment().steps) == 3
    assert sign_in_length([typing("mail"), password, click("Join")]) == 0
    assert sign_in_length([typing("name"), typing("mail"), password, click("Next"), typing("town")]) == 0


def test_a_form_that_takes_each_rows_name_is_not_run_once(tmp_path):
    password = Act(action=Type(target=target("Password", input_type="password"), value=Secret(secret="password")))
    name = Act(action=Type(target=target("Name"), value=Variable(variable="name")))
    automation = Automation(name="Add", steps=(name, password, click("OK"), name, click("Grant")))
    (sheet := tmp_path / "people.csv").write_text("name\nOla\n")
    assert make_plan(automation, read_sheet(sheet), Choices()).layout.once == 0


@pytest.mark.parametrize(
    ("steps", "index"),
    [
        ([click("Create new"), typing("a"), click("Next"), typing("b"), click("OK"), click("Add another")], 4),
        ([typing("a"), click("Save"), typing("search"), click("Find")], 1),
        ([typing("a")], None),
    ],
)
def test_the_step_that_submits(steps, index):
    assert submitting_step(steps, 0) == index


def test_a_rehearsal_ends_before_the_step_that_submits(plan_for):
    assert steps_of(plan_for(ADA, rehearse=True))[-1] == 'Type "Main gate" into Bus stop'


@pytest.mark.parametrize(
    ("lines", "names"),
    [
        (["1,Ada,,Female,1,,", "2,Bo,,Female,2,,"], ["Pupil"]),
        (["1,Ada,,Female,7,,", "1,Ada,,Female,8,,", "1,Ada,,Female,9,,"], ["Locker"]),
        (["S1,Ada,,,1,,", "S2,Ada,,,1,,"], ["Id"]),
        (["1,Ada,,,1,,", "1,Ada,,,2,,", "1,Bo,,,1,,", "1,Cy,,,1,,"], ["Pupil", "Locker"]),
    ],
)
def test_rows_are_named_by_what_tells_them_apart(plan_for, lines, names):
    assert list(row_names(plan_for(*lines, headings=f"Id,{HEADINGS}"))) == names
