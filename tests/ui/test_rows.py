from datetime import date
from urllib.parse import parse_qs

from openpyxl import Workbook, load_workbook
from PySide6.QtWidgets import QComboBox, QTreeWidget

from support.school import HEADINGS, PASSWORD, enrolment
from webhand.automation.library import Library
from webhand.sheets.reader import read_sheet
from webhand.storage.history import History

SEND = "report([...new FormData(this).values()]); this.outerHTML += '<p class=success>Noted'; return false"


def choose(user, name, words):
    box = user.find(name, QComboBox)
    box.setCurrentIndex(next(index for index in range(box.count()) if words in box.itemText(index)))


def save_pupils(path):
    book = Workbook()
    book.active.title = "Last year"
    for line in (["Pupil", "Locker"], ["Old Hand", 1]):
        book.active.append(line)
    sheet = book.create_sheet("New pupils")
    for line in (
        ["Autumn intake"],
        [],
        ["PUPIL", "Birthday", "Gender", "Lunch", "Bus", "No."],
        ["Ines Vale", date(2019, 5, 24), "F", "x", None, 7],
        ["Zoë Adair", "01/02/2019", "F", "yes", "Yes", 12],
        ["Tom Reyes", date(2018, 12, 3), "M", None, None, "none"],
        ["=Kit Oke", None, None, "no", "no", None],
    ):
        sheet.append(line)
    sheet["F4"].number_format = sheet["F5"].number_format = "000"
    sheet["A7"].data_type = "s"
    book.save(path)


def test_enter_pupils_from_excel_into_a_form_of_two_pages_behind_a_sign_in(launch, school, tmp_path):
    sheet = tmp_path / "pupils.xlsx"
    save_pupils(sheet)
    Library().add(enrolment(school.start))
    user = launch(school.start)
    user.pick_row("Automations", "Enrol a pupil")
    user.press("Run for every row…")
    user.pick_file(sheet)

    choose(user, "Worksheet", "Last year")
    user.see("Choose a column for born, Sex, bus.")
    choose(user, "Worksheet", "New pupils")
    user.see("Choose a column for born, Sex, Locker.")
    for name, heading in (("born", "Birthday"), ("sex", "Gender"), ("locker", "No.")):
        choose(user, f"Column for {name}", heading)
    user.see("could mean 1 February 2019 or 2 January 2019")
    choose(user, "The sheet’s dates", "Day first")
    user.press("Replace values for sex")
    user.fill("In place of F", "Female")
    user.fill("In place of M", "Male")
    user.press("Use them")
    assert user.find("Skip row 4, which was entered while recording").isChecked()
    previewed = user.find("Preview").topLevelItem(1)
    assert [previewed.text(index) for index in range(5)] == ["5", "Zoë Adair", "2019-02-01", "Female", "012"]
    user.press("Rehearse")
    user.fill("password", PASSWORD)
    user.press("Run")
    assert (user.ending(), school.pupils) == ("done", [])
    user.see("3 rehearsed, 1 skipped")
    assert [run.title for run in History().runs()] == ["Rehearsal: Enrol a pupil, for pupils.xlsx"]

    user.press("Run them for real")
    assert user.ending() == "failed"
    user.see("2 done, 1 skipped, 1 failed")
    user.see("Row 6: failed")
    assert school.pupils == [
        {
            "name": "Zoë Adair",
            "born": "2019-02-01",
            "sex": "Female",
            "locker": "012",
            "lunch": "yes",
            "stop": "Main gate",
        },
        {"name": "=Kit Oke", "sex": "Not given"},
    ]

    book = load_workbook(sheet)
    book["New pupils"]["F6"] = 30
    book.save(sheet)
    user.press("Retry the failed rows")
    assert user.ending() == "done"
    assert school.pupils[2:] == [{"name": "Tom Reyes", "born": "2018-12-03", "sex": "Male", "locker": "30"}]
    results = read_sheet(tmp_path / "pupils results.xlsx")
    assert results.column("Status") == ["skipped", "done", "done", "done"]
    assert (results.column("number"), school.sign_ins) == (["", "P1", "P3", "P2"], 1)


def test_a_row_that_the_site_may_have_waits_for_the_person(launch, school, site, tmp_path, monkeypatch):
    def fail_after_enrolling(request):
        enrol(request)
        return 500, {}, b"Something broke"

    monkeypatch.setenv("WEBHAND_SECRET_PASSWORD", PASSWORD)
    enrol = site.routes["/enrol"]
    site.route("/enrol", fail_after_enrolling)
    (tmp_path / "pupils.csv").write_text(f"{HEADINGS}Ada,,,1,,")
    Library().add(enrolment(school.start))
    user = launch(school.start)
    user.pick_row("Automations", "Enrol a pupil")
    user.press("Run for every row…")
    user.pick_file(tmp_path / "pupils.csv")
    user.press("Run the rows")
    assert user.ending() == "unconfirmed"
    user.see("Row 2: to check")
    assert not user.all("Retry the failed rows")

    user.press("Automation")
    user.press("Run for every row…")
    user.pick_file(tmp_path / "pupils.csv")
    user.see("From earlier runs: 1 to check.")
    user.press("Run the rows")
    assert user.ending() == "unconfirmed"
    user.press("The site has it")
    user.see("1 entered before")
    assert school.names == ["Ada"]


def test_a_copy_with_more_rows_enters_those_and_offers_to_enter_the_others_again(launch, site, tmp_path):
    def run_rows(name, *lines):
        (tmp_path / name).write_text("\n".join(["Town,Owner", *lines]))
        user.press("Run for every row…")
        user.pick_file(tmp_path / name)
        user.press("Run the rows")
        assert user.ending() == "done"

    def add(request):
        owners.append(parse_qs(request.body.decode())["owner"][0])
        answer = f"<p class=success>Kettle <a href=/kettles/{len(owners)}>K-{len(owners)}</a> was added.".encode()
        return 200, {"Content-Type": "text/html"}, answer

    owners, fields = [], "".join(f"<p><label>{name} <input name={name.lower()}></label>" for name in ("Town", "Owner"))
    user = launch(
        site.page(f"<form method=post action={site.route('/add', add)}>{fields}<button>Apply</button></form>")
    )
    user.instruct("Type Bath into Town\nType Zed into Owner\nClick Apply")
    assert user.ending() == "done"
    user.press("Save as automation")
    run_rows("kettles.csv", "Oslo,Ada", "Oslo,Bo")
    user.press("Automation")
    run_rows("kettles (1).csv", "Oslo,Ada", "Oslo,Bo", "Oslo,Cy")
    assert owners == ["Zed", "Ada", "Bo", "Cy"]
    rows = map(user.find("Rows", QTreeWidget).topLevelItem, range(3))
    assert [[row.text(1), row.text(2)] for row in rows] == [
        ["entered before", "Ada"],
        ["entered before", "Bo"],
        ["done", "Cy"],
    ]
    user.see("Record number: K-2")

    user.press("Enter it again")
    assert user.ending() == "done"
    assert owners[4:] == ["Ada"]
    results = read_sheet(tmp_path / "kettles (1) results.xlsx")
    assert results.column("Status") == ["done", "entered before", "done"]
    assert results.column("Record number") == ["K-5", "K-3", "K-4"]
    assert [address.rpartition("/")[2] for address in results.column("Record address")] == ["5", "3", "4"]


def test_a_sheet_fills_in_an_automation_that_has_no_variables_yet(launch, site, tmp_path):
    fields = "".join(f"<p><label>{name} <input name={name}></label>" for name in ("Owner", "Fault", "Town"))
    user = launch(site.page(f'<form onsubmit="{SEND}">{fields}<button>Apply</button></form>'))
    user.instruct("Type Ada into Owner\nType leaks into Fault\nType Oslo into Town\nClick Apply")
    assert user.ending() == "done"
    user.press("Save as automation")
    (tmp_path / "faults.csv").write_text("Owner,Trouble,Town\nAda,leaks,Oslo\nAlan,rust,Bath\nGrace,dent,York\n")
    user.press("Run for every row…")
    user.pick_file(tmp_path / "faults.csv")
    choose(user, "Column for town", "Always “Oslo”")
    user.see("Columns that are not used: Town.")
    user.see("The same for every row: Town is “Oslo”.")
    user.press("Run the rows")

    user.see("2 done, 1 skipped")
    assert site.wait_for_reports(3)[1:] == [["Alan", "rust", "Oslo"], ["Grace", "dent", "Oslo"]]
    assert [entry.automation.variables for entry in Library().entries()] == [{"owner": "Ada", "fault": "leaks"}]


def test_hidden_rows_doubtful_rows_and_blank_cells_are_settled_before_the_run(launch, site, tmp_path):
    fields = "<p><label>Owner <input name=owner></label><p><label>Fee <input name=fee value=99></label>"
    user = launch(site.page(f'<form onsubmit="{SEND}">{fields}<button>Apply</button></form>'))
    user.instruct("Type Zed into Owner\nType 1 into Fee\nClick Apply")
    assert user.ending() == "done"
    user.press("Save as automation")
    book = Workbook()
    for line in (["Owner", "Fee"], ["Ann", 10], ["Bob", None], ["Cy", 20], ["Suma", 30]):
        book.active.append(line)
    book.active.row_dimensions[4].hidden = True
    book.save(tmp_path / "fees.xlsx")
    user.press("Run for every row…")
    user.pick_file(tmp_path / "fees.xlsx")
    user.see("Left out: 1 hidden row.")
    user.see("1 blank cell will leave what the page has.")
    user.see("Choose whether to enter row 5.")
    choose(user, "Row 5", "Enter")
    user.press("Run the rows")

    user.see("3 done")
    assert site.wait_for_reports(4)[1:] == [["Ann", "10"], ["Bob", "99"], ["Suma", "30"]]
