import re
import socket

import pytest

from support.automations import target
from support.school import HEADINGS, PASSWORD, enrolment
from support.stage import Approver
from webhand.automation.approval import approved_risks
from webhand.automation.format import Act, Automation, Remember
from webhand.automation.rows.batch import Batch
from webhand.automation.rows.cell_values import Choices
from webhand.automation.rows.plan import make_plan
from webhand.automation.rows.progress import open_ledger
from webhand.core.actions import Click, Type, Upload
from webhand.core.errors import SetupError
from webhand.core.interaction import StopSignal, Unattended
from webhand.core.outcomes import Confirmation
from webhand.core.values import Variable
from webhand.runtime.models import Models
from webhand.runtime.row_worker import RowWorker
from webhand.runtime.session import open_session
from webhand.sheets.reader import read_sheet
from webhand.ui.controllers.library_model import LibraryModel
from webhand.ui.controllers.run_state import State


class Quiet:
    def perform(self, session, row, request):
        return session.run(request)

    def ended(self, row, result):
        pass


def run_rows(driver, plan, file, person=None):
    with open_ledger(plan, file, None) as ledger:
        batch = Batch(ledger, person or Unattended())
        RowWorker(open_session(driver, Models(StopSignal()), batch), batch, Quiet()).lead()
    return list(ledger.row_results.values())


@pytest.fixture
def enter(driver, school, stand_in, tmp_path):
    def run(*lines, person=None, **choices):
        path = tmp_path / "pupils.csv"
        path.write_text(HEADINGS + "\n".join(lines))
        plan = make_plan(enrolment(school.start), read_sheet(path), Choices(fixed={"password": PASSWORD}, **choices))
        return run_rows(driver, plan, tmp_path / "enrol.json", person)

    return run


def statuses(row_results):
    return " ".join(row_result.status for row_result in row_results)


def test_a_rehearsal_submits_nothing_and_the_next_run_is_still_signed_in(enter, school):
    assert statuses(enter("Ada,,,1,,", "Bo,,Other,2,,", rehearse=True)) == "rehearsed failed"
    assert school.pupils == []
    assert enter("Ada,,,1,,")[0].remembered == {"number": "P1"}
    assert (school.names, school.sign_ins) == (["Ada"], 1)


def test_refused_rows_have_failed_and_three_alike_stop_the_run(enter, school):
    row_results = enter("Ada,,,a,,", "Bo,,,b,,", "Cy,,,c,,", "Di,,,4,,")
    assert statuses(row_results) == "failed failed failed waiting"
    assert "Locker" in row_results[0].note
    assert school.pupils == []


def test_rows_sign_in_again_and_a_submission_that_met_a_sign_in_page_is_not_called_done(enter, school, site):
    def expire_before_enrolling(request):
        answer = second_page(request)
        if b"name=Bo" in request.body:
            school.sign_everyone_out()
        return answer

    second_page = site.routes["/second"]
    site.route("/second", expire_before_enrolling)
    school.on_enrol = lambda: school.names == ["Ada"] and school.sign_everyone_out()
    assert statuses(enter("Ada,,,1,,", "Bo,,,2,,", "Cy,,,3,,")) == "done unsure done"
    assert school.names == ["Ada", "Cy"]
    assert school.sign_ins == 3


def test_rows_pause_if_signing_in_again_does_not_help(enter, school, site):
    class Watching(Unattended):
        def take_over(self, request):
            asked.append(request)
            return False

    def lock_out():
        school.sign_everyone_out()
        site.route("/enter", site.routes["/"])

    asked, school.on_enrol = [], lock_out
    assert statuses(enter("Ada,,,1,,", "Bo,,,2,,", person=Watching())) == "done waiting"
    assert asked == ["Paused. The site is asking you to sign in."]


def test_an_alert_left_by_one_row_does_not_spoil_the_next(enter, school, site):
    def with_a_fussy_form(request):
        status, headers, html = second_page(request)
        check = b"locker.value || (alert('Error: please enter a locker'), false)"
        return status, headers, html.replace(b"action=/enrol", b'action=/enrol onsubmit="return %s"' % check)

    second_page = site.routes["/second"]
    site.route("/second", with_a_fussy_form)
    assert statuses(enter("Ada,,,,,", "Bo,,,2,,")) == "unsure done"
    assert school.names == ["Bo"]


def test_after_the_site_was_cut_off_only_the_rows_that_it_cannot_have_are_entered(enter, school, site):
    def hang_up(request):
        request.connection.shutdown(socket.SHUT_RDWR)
        return 200, {}, b""

    def enrol_and_go_down(request):
        routes["/enrol"](request)
        site.routes.update(dict.fromkeys(routes, hang_up))
        return hang_up(request)

    routes, lines = dict(site.routes), [f"{name},,,1,," for name in "ABCDE"]
    site.route("/enrol", enrol_and_go_down)
    row_results = enter(*lines)
    assert statuses(row_results) == "unsure failed failed failed waiting"
    assert "Nothing answered there" in row_results[1].note
    site.routes.update(routes)
    assert statuses(enter(*lines[:2])) == "unsure done"
    assert school.names == ["A", "B"]


def test_each_risk_is_asked_about_once_though_each_row_has_its_own_file(driver, site, stand_in, tmp_path):
    start = site.page(
        "<label>Photo <input id=photo type=file></label>"
        '<button id=send onclick="report(photo.files[0].name); done.hidden = false">Send</button>'
        "<p id=done class=success hidden>Done"
    )
    steps = (
        Act(action=Upload(target=target("Photo", "button", "#photo"), value=Variable(variable="photo"))),
        Act(action=Click(target=target("Send", "button", "#send"))),
    )
    files, sheet, person = [tmp_path / "ada.txt", tmp_path / "bo.txt"], tmp_path / "photos.csv", Approver()
    for file in files:
        file.write_text("picture")
    sheet.write_text("\n".join(["Photo", *map(str, files)]))
    automation = Automation(name="Photos", start=start, variables={"photo": ""}, steps=steps)
    with open_ledger(make_plan(automation, read_sheet(sheet), Choices()), tmp_path / "photos.json", None) as ledger:
        batch = Batch(ledger, person)
        RowWorker(open_session(driver, Models(StopSignal()), batch), batch, Quiet()).lead()
    assert statuses(ledger.row_results.values()) == "done done"
    assert sorted(site.wait_for_reports(2)) == ["ada.txt", "bo.txt"]
    assert [question.split()[0] for question in person.questions] == ["Send", "Press"]
    assert approved_risks(batch.automation) == ()


def test_an_only_if_can_name_a_column_that_no_step_types():
    library_model = LibraryModel(State())
    library_model.add(enrolment())
    assert library_model.parse_freely("{boarder}") == Variable(variable="boarder")
    with pytest.raises(SetupError, match="no variable called password"):
        library_model.parse_freely("{password}")


@pytest.mark.parametrize(
    ("form", "runs_again"),
    [
        ("<form role=search action=/answer>%s<button id=go>Look</button></form>", True),
        ("<form action=/answer>%s<button id=go>Track</button></form>", True),
        ("<form action=/answer>%s<button id=go>Save</button></form>", False),
        ("<form method=post action=/answer>%s<button id=go>Go</button></form>", False),
    ],
)
def test_only_a_row_that_looked_something_up_runs_a_second_time(driver, site, stand_in, tmp_path, form, runs_again):
    def answer(_):
        asked.append(1)
        return 200, {"Content-Type": "text/html"}, b"<label>State <input id=state readonly value=Sent></label>"

    asked, sheet = [], tmp_path / "parcels.csv"
    site.route("/answer", answer)
    steps = (
        Act(action=Type(target=target("Parcel", css="#parcel"), value=Variable(variable="parcel"))),
        Act(action=Click(target=target(re.search(r"go>(\w+)", form)[1], "button", "#go"))),
        Remember(target=target("State", css="#state"), name="state"),
    )
    start = site.page(form % "<label>Parcel <input id=parcel name=parcel></label>")
    sheet.write_text("Parcel\nAB12")
    plan = make_plan(Automation(name="Parcels", start=start, steps=steps), read_sheet(sheet), Choices())
    _, second = (run_rows(driver, plan, tmp_path / "parcels.json") for _ in range(2))
    assert (statuses(second), len(asked)) == (("done", 2) if runs_again else ("earlier", 1))


def test_a_refusal_after_a_page_that_announced_a_record_is_to_be_checked(enter, site):
    def announcing(request):
        status, headers, html = second_page(request)
        return status, headers, html.replace(b"<form", b"<p class=success>The pupil was added.</p><form")

    second_page = site.routes["/second"]
    site.route("/second", announcing)
    assert statuses(enter("Ada,,,a,,")) == "unsure"


@pytest.mark.parametrize(("after_success", "status"), [("gone", "failed"), ("cleared", "unsure")])
def test_an_error_over_an_empty_form_is_a_refusal_if_success_takes_the_form_away(
    driver, site, stand_in, tmp_path, after_success, status
):
    form = "<form method=post action=/add><label>Name <input id=who name=who></label><button id=go>Add</button></form>"
    site.route("/add", lambda _: (200, {"Content-Type": "text/html"}, f"{form}<p class=error>Not valid".encode()))
    confirmation = Confirmation(effect="write", texts=("Added",), form=after_success)
    steps = (
        Act(action=Type(target=target("Name", css="#who"), value=Variable(variable="name"))),
        Act(action=Click(target=target("Add", "button", "#go")), confirmation=confirmation),
    )
    (sheet := tmp_path / "names.csv").write_text("Name\nAda")
    plan = make_plan(Automation(name="Names", start=site.page(form), steps=steps), read_sheet(sheet), Choices())
    assert statuses(run_rows(driver, plan, tmp_path / "names.json")) == status
