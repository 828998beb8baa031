"""Files that open in a tab, named and uploaded downloads, and warnings about unsaved work, in both browsers."""

import base64

import pytest

from support.browsers import borrow
from support.following import Untouchable
from support.stage import Approver, Stage
from webhand.automation.format import Act, Automation, Check, Presence, Repeat
from webhand.browser.page import Page
from webhand.core.actions import AnswerDialog, Click
from webhand.core.interaction import StopSignal, Unattended
from webhand.core.observations import LEAVE_WARNING
from webhand.core.steps import Step
from webhand.core.values import Values
from webhand.executor import Executor
from webhand.executor.open_dialogs import tie_up
from webhand.executor.start_page import open_start_page
from webhand.executor.stepper import Stepper
from webhand.instructions.follower import Follower
from webhand.policy.mandate import Mandate
from webhand.runtime.models import Models
from webhand.runtime.requests import ReplayRequest
from webhand.runtime.session import open_session

UPLOAD = (
    "<label>Receipt <input type=file "
    "onchange='files[0].text().then((text) => report([files[0].name, text.slice(0, 4)]))'></label>"
)
NOTES = """<title>Notes</title><label>Note <input id=note></label><a href=/away>Home</a>
<button onclick=history.back()>Previous</button><form method=post action=/away><button>Onward</button></form>
<button onclick=report(note.value)>Keep</button>
<script>onbeforeunload = () => (note.value ? "Unsaved" : undefined)</script>"""


@pytest.fixture(params=["embedded", "chrome"])
def browser(browsers, request):
    yield from borrow(browsers(request.param))


@pytest.fixture
def run(browser, site):
    page = Page(browser, StopSignal())
    site.page("<title>Away</title>", "/away")

    def follow(html, *instructions, person=None):
        person, values, start = person or Unattended(approves=True), Values(), site.page(html)
        executor = Executor(page, person, patience=3)
        open_start_page(executor, site.url("/away"))
        open_start_page(executor, start)
        stepper = Stepper(page, executor, None, Mandate.of(instructions, values, start, spelled_out=True))
        events = [
            *Follower(stepper, Untouchable(), Untouchable(), person).follow(instructions, values),
            *tie_up(stepper),
        ]
        return [event for event in events if isinstance(event, Step)]

    return follow


@pytest.fixture
def pdf(browser, site):
    return site.file(base64.b64decode(browser.print_page()), "/bill", {"Content-Type": "application/pdf"})


def failures(steps):
    return [step.message for step in steps if not step.success]


@pytest.mark.parametrize(
    "opener",
    [
        "<a href=/bill target=_blank>Bill</a>",
        "<a href=/bill>Bill</a>",
        "<button onclick=show()>Bill</button><script>"
        "const show = async () => open(URL.createObjectURL(await (await fetch('/bill')).blob()))</script>",
        "<a href=/viewer target=_blank>Bill</a>",
    ],
    ids=["new tab", "same tab", "blob", "framed"],
)
def test_a_pdf_on_show_is_left_for_the_next_step_and_can_be_named(run, site, pdf, opener, tmp_path):
    site.page("<iframe src=/bill width=600 height=400></iframe>", "/viewer")
    name = tmp_path / "kept" / "March"
    said = ("Click Bill", "Click Bill", f'Save it as "{name}"', "Upload the downloaded file with Receipt")
    assert not failures(run(opener + UPLOAD, *said))
    assert site.wait_for_reports() == [["March.pdf", "%PDF"]]
    assert [file.name for file in name.parent.iterdir()] == ["March.pdf"]


@pytest.mark.parametrize(("opens", "leave"), [("_blank", "Close the tab"), ("_self", "Go back")])
def test_a_step_that_leaves_the_pdf_does_not_leave_the_page_too(run, browser, site, pdf, opens, leave):
    html = f"<a href=/bill target={opens}>Bill</a><button onclick=report(1)>Seen</button>"
    assert not failures(run(html, "Click Bill", leave, "Click Seen"))
    assert (site.wait_for_reports(), len(browser.window_handles)) == ([1], 1)


def test_a_replayed_loop_opens_every_pdf(stage, site):
    site.file(base64.b64decode(stage.driver.print_page()), "/bill", {"Content-Type": "application/pdf"})
    stage.open("<a href=/bill target=_blank onclick=report(1)>Bill</a> <p>Your bills")
    steps = (Act(action=Click(target=stage.target("Bill"))), Check(condition=Presence(subject="Your bills")))
    automation = Automation(name="Bills", start=stage.address, steps=(Repeat(name="n", items="1, 2, 3", steps=steps),))
    session = open_session(stage.driver, Models(StopSignal()), Unattended())
    assert session.run(ReplayRequest(automation)).status == "done"
    assert (site.wait_for_reports(3), len(stage.driver.window_handles)) == ([1, 1, 1], 2)


def test_each_download_takes_one_name_and_an_earlier_runs_file_is_not_used(run, site):
    site.file(b"1,2", "/a.csv", {"Content-Disposition": "attachment"})
    html = f"<a href=/a.csv>Figures</a>{UPLOAD}"
    steps = run(html, "Click Figures", "Save it as Q1/totals.csv", "Upload Q1-totals.csv with Receipt", "Save it as B")
    assert [step.success for step in steps] == [True, True, True, False]
    assert site.wait_for_reports() == [["Q1-totals.csv", "1,2"]]
    assert "Nothing has been downloaded" in failures(run(html, "Attach the file I just downloaded to Receipt"))[0]


@pytest.mark.parametrize("leave", ["Click Home", "Click Previous", "Click Onward", "Go back"])
def test_a_warning_about_unsaved_work_is_shown_and_the_next_step_answers_it(run, browser, site, leave):
    steps = run(NOTES, 'Type "Hi" into Note', leave, "Stay on the page", "Click Keep", leave, "Click Leave")
    assert not failures(steps)
    assert [LEAVE_WARNING in step.message for step in steps] == [False, True, False, False, True, False]
    assert (site.wait_for_reports(), browser.title) == (["Hi"], "Away")


@pytest.mark.parametrize("agrees", [True, False])
def test_with_no_step_to_answer_the_warning_the_person_is_asked(run, browser, agrees):
    person = Approver()
    person.agrees = agrees
    steps = run(NOTES, 'Type "Hi" into Note', "Click Home", "Wait 0 seconds", person=person)
    assert len(person.questions) == 1
    assert "may not be saved" in steps[2].message
    assert (steps[-1].success, browser.title) == (agrees, "Away" if agrees else "Notes")


def test_a_page_with_nothing_unsaved_hears_once_that_it_is_left(run, browser, site):
    html = "<a href=/away>Home</a><script>onbeforeunload = () => void (sessionStorage.heard += '.')</script>"
    assert not failures(run(f"{html}<script>sessionStorage.heard = ''</script>", "Click Home"))
    assert (browser.title, browser.execute_script("return sessionStorage.heard")) == ("Away", ".")


def test_the_warning_of_another_sites_frame_is_shown_in_the_built_in_browser(embedded, site):
    site.page("<title>Away</title>", "/away")
    site.page(NOTES.replace("Home", "Elsewhere"), "/notes")
    stage = Stage(embedded, site)
    stage.open(f"<title>Outer</title><a href=/away>Home</a><iframe src={site.url('/notes', 'localhost')}></iframe>")
    stage.do(stage.typing("Hi", "Note"))
    for accept, title in ((False, "Outer"), (True, "Away")):
        assert stage.click("Home").is_warned
        stage.do(AnswerDialog(accept=accept))
        assert embedded.title == title
