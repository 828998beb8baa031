"""Real input becomes steps, and the steps do the same again."""

from pathlib import Path

import pytest
from selenium.webdriver import Keys
from selenium.webdriver.common.actions.action_builder import ActionBuilder
from selenium.webdriver.common.actions.mouse_button import MouseButton

from support.people import User
from webhand.automation.format import Pause
from webhand.automation.recorder import Recorder
from webhand.automation.wording import step_words
from webhand.browser.launcher import downloaded_files, posted_messages
from webhand.browser.page import Page
from webhand.core.interaction import StopSignal, Unattended
from webhand.executor import Executor

WIDGETS = (Path(__file__).parent / "pages" / "widgets.html").read_text(encoding="utf-8")
SEND = "onsubmit='report(Object.fromEntries(new FormData(this))); return false'"


class Studio:
    def __init__(self, driver, site):
        self.driver, self.site = driver, site
        self.page = Page(driver, StopSignal())
        self.executor = Executor(self.page, Unattended(approves=True))
        self.recorder = Recorder(self.page)

    def record(self, html):
        self.driver.get(self.site.page(html))
        self.page.settle()
        self.recorder.start()
        return User(self.page)

    def words(self):
        self.automation = self.recorder.finish()
        return [step_words(step) for step in self.automation.steps]

    def assert_replays(self):
        [recorded] = self.site.wait_for_reports(1)
        self.driver.get(self.automation.start)
        for step in self.automation.steps:
            *_, effect = self.executor.perform(step.action, self.recorder.values)
            assert effect.success, effect.message
        assert self.site.wait_for_reports(2) == [recorded, recorded]


@pytest.fixture
def studio(embedded, site):
    studio = Studio(embedded, site)
    yield studio
    studio.recorder.finish()


def test_a_form(studio):
    user = studio.record(
        f"<form {SEND}><label>City <input name=city></label><label>Size <select name=size><option>Small<option>Large"
        "</select></label><label><input type=checkbox name=wrap hidden>Wrap it</label><fieldset><legend>Speed</legend>"
        "<label><input type=radio name=speed value=1>Slow</label><label><input type=radio name=speed value=2>Fast"
        "</label></fieldset><button>Send</button></form>"
    )
    user.type("[name=city]", "Osloo", Keys.BACKSPACE, Keys.TAB, "L")
    assert [step_words(step) for step in studio.recorder.poll()] == ['Type "Oslo" into City', 'Choose "Large" in Size']
    user.click("Wrap it", "Slow", "Fast", "Send")
    assert studio.words()[2:] == ["Tick Wrap it", 'Choose "Fast" in Speed', "Click Send"]
    studio.assert_replays()


def test_a_widgets_many_clicks_become_one_step(studio):
    user = studio.record(WIDGETS)
    user.click("#bread", "Rye", "#bread", "Spelt")
    user.type("#park", "Mill")
    user.click("Mill Pond", "#day", "Next", "Next", "14")
    user.type("#phone", "5550123")
    user.drag(".thumb", 128, 0)
    user.type("#invitation", "Do come")
    user.hover("More")
    user.click("Share")
    user.drag("#apple", 0, 45)
    user.click("Done")
    assert studio.words() == [
        'Choose "Spelt" in Bread',
        'Type "Mill Pond" into Park',
        'Choose "14 July 2031" in Day',
        'Type "555-0123" into Phone',
        'Choose "4" in Guests',
        'Type "Do come" into Invitation',
        "Hover over More",
        "Click Share",
        "Drag Apple to Basket",
        "Click Done",
    ]
    studio.assert_replays()


def test_each_of_several_choices_is_a_step(studio):
    user = studio.record(
        "<p>Tags</p><div id=tags role=combobox onclick='list.hidden = false' style='min-height: 20px'></div>"
        "<ul id=list role=listbox hidden onclick='tags.innerHTML += `<p>${event.target.textContent}</p>`'>"
        "<li role=option>Red<li role=option>Blue</ul>"
    )
    user.click("#tags", "Red", "Blue")
    assert studio.words() == ['Choose "Red" in Tags', 'Choose "Blue" in Tags']


def test_enter_joins_the_typing_and_a_cleared_field_is_not_a_step(studio):
    user = studio.record("<form onsubmit='report(q.value); q.value = null; return false'>Find <input id=q><button>Go")
    user.type("#q", "mugs", Keys.ENTER)
    assert studio.words() == ['Type "mugs" into Find and press Enter']
    studio.assert_replays()


def test_clicks_that_leave_the_page_or_remove_their_row_are_kept(studio, site):
    rows = "".join(
        f"<tr><td>{city}<td><button id={city} onclick='report(id); closest(`tr`).remove()'>Drop</button>"
        for city in ("Oslo", "Rome")
    )
    user = studio.record(f"<p>Welcome</p><a href={site.page(f'<table>{rows}</table>')}>Cities</a>")
    user.click("Welcome", "Cities", "#Rome")
    assert studio.words() == ["Click Cities", "Click Drop"]
    studio.assert_replays()


def test_double_clicks_and_buttons_pressed_by_key(studio):
    user = studio.record("<p ondblclick='this.id = 1'>Photo</p><button onclick='report(!!window[1])'>Keep</button>")
    user.double_click("Photo")
    user.press(Keys.TAB, Keys.ENTER)
    assert studio.words() == ["Double-click Photo", "Click Keep"]
    studio.assert_replays()


def test_a_password_becomes_a_secret_even_when_shown(studio):
    user = studio.record(
        f"<form {SEND}><label>Key <input id=key name=key type=password></label>"
        "<button type=button onclick='key.type = `text`'>Show</button><button>Enter</button></form>"
    )
    user.click("Show")
    user.type("#key", "hunter22")
    user.click("Enter")
    assert studio.words() == ["Click Show", 'Type "{password}" into Key', "Click Enter"]
    assert "hunter" not in studio.automation.model_dump_json()
    studio.assert_replays()


@pytest.mark.parametrize(
    "fields",
    ["<input id=a autocomplete=one-time-code>", "<input id=a maxlength=1>" + "<input maxlength=1>" * 3],
)
def test_a_one_time_code_becomes_a_pause(studio, fields):
    user = studio.record(f"<p oninput=event.target.nextSibling?.focus()>{fields}</p><button>Verify</button>")
    user.type("#a", "8342")
    user.click("Verify")
    assert studio.words()[1:] == ["Click Verify"]
    assert isinstance(studio.automation.steps[0], Pause)


def test_frames_and_closed_shadow_roots(studio, site):
    site.page(
        "<p id=host></p><script>const root = host.attachShadow({mode: 'closed'});"
        "root.innerHTML = `<input aria-label=Code style='width: 100%'>`</script>"
        "<button onclick='report(root.firstChild.value)'>Pay</button>",
        "/inner",
    )
    user = studio.record(f"<iframe></iframe><iframe id=till src={site.url('/inner', 'localhost')}></iframe>")
    studio.driver.switch_to.frame(user.find("#till"))
    user.type("#host", "A1")
    user.click("Pay")
    assert studio.words() == ['Type "A1" into Code', "Click Pay"]
    studio.assert_replays()


def test_tabs(studio, site):
    other = site.page("<button onclick='opener.agreed = true'>Agree</button>")
    user = studio.record(f"<a href={other} target=terms>Terms</a><button onclick='report(window.agreed)'>Go</button>")
    driver = studio.driver
    user.click("Terms")
    first, second = driver.window_handles
    driver.switch_to.window(second)
    user.click("Agree")
    driver.switch_to.window(first)
    user.click("Go")
    assert studio.words() == ["Click Terms", "Click Agree", "Switch to tab 1", "Click Go"]
    driver.switch_to.window(second)
    driver.close()
    driver.switch_to.window(first)
    studio.assert_replays()


def test_pages_get_their_scripts_first_after_a_tab_has_closed(studio, site):
    """It follows the test of tabs, in the same browser."""
    studio.record("<script>report(Symbol.for('webhand.modules') in document)</script>")
    assert site.wait_for_reports() == [True]


def test_dialogs(studio):
    user = studio.record("<button onclick='report(prompt(`Name?`))'>Rename</button>")
    user.click("Rename")
    assert len(studio.recorder.poll()) == 1
    studio.driver.switch_to.alert.send_keys("Summer")
    studio.driver.switch_to.alert.accept()
    assert studio.words() == ["Click Rename", 'Answer "Summer"']
    studio.assert_replays()


def test_uploads(studio, tmp_path):
    (photo := tmp_path / "photo.txt").write_text("A photo")
    user = studio.record("<label>Photo <input id=photo type=file onchange='report(files[0].name)'></label>")
    user.find("#photo").send_keys(str(photo))
    assert studio.words() == [f'Upload "{photo}" with Photo']
    studio.assert_replays()


def test_a_file_that_was_just_downloaded_is_downloaded_anew_for_its_upload(studio):
    studio.site.file(b"May", "/sums.csv", {"Content-Disposition": "attachment"})
    field = "<label>Sums <input id=sums type=file onchange='files[0].text().then(report)'></label>"
    user = studio.record(f"<a href=/sums.csv>Export</a>{field}")
    before = len(downloaded_files(user.driver))
    user.click("Export")
    (file,) = StopSignal().until(lambda: downloaded_files(user.driver)[before:], 60, 0.05)
    user.find("#sums").send_keys(str(file))
    assert studio.words() == ["Download Export", "Upload the downloaded file with Sums"]
    file.unlink()
    studio.assert_replays()


@pytest.mark.parametrize("together", [True, False])
def test_several_files_all_arrive(studio, tmp_path, together):
    paths = [tmp_path / "a.txt", tmp_path / "b.txt"]
    for path in paths:
        path.write_text("A photo")
    user = studio.record(
        "<form onsubmit='report([...photos.files].map((file) => file.name)); return false'>"
        "<label>Photos <input id=photos name=photos type=file multiple></label><button>Save</button></form>"
    )
    for text in ["\n".join(map(str, paths))] if together else map(str, paths):
        user.find("#photos").send_keys(text)
    user.click("Save")
    assert len(studio.words()) == (2 if together else 3)
    studio.assert_replays()
    assert studio.site.reports[1] == ["a.txt", "b.txt"]


@pytest.mark.parametrize(
    ("field", "text"),
    [
        ("<textarea id=notes aria-label=Notes>{}</textarea>", "value"),
        ("<div id=notes aria-label=Notes contenteditable>{}</div>", "innerHTML"),
    ],
)
def test_text_added_to_a_long_field_leaves_another_records_text_whole(studio, field, text):
    page = f"{field}<button onclick='report(notes.{text})'>Save</button>"
    user = studio.record(page.format("Likes tea."))
    user.find("#notes").send_keys(" Called today.")
    user.click("Save")
    assert studio.words() == ['Add "Called today." to the end of Notes', "Click Save"]
    studio.driver.get(studio.site.page(page.format("<b>Owes</b> a fine.")))
    for step in studio.automation.steps:
        assert [*studio.executor.perform(step.action, studio.recorder.values)][-1].success
    assert studio.site.wait_for_reports(2)[1] == "<b>Owes</b> a fine. Called today."


@pytest.mark.parametrize("rich", [False, True])
def test_changes_within_a_long_text_are_made_to_another_records_text(studio, rich):
    def page(*lines):
        field = "<div id=notes aria-label=Notes contenteditable><div>{}</div></div>".format("</div><div>".join(lines))
        plain = "<textarea id=notes aria-label=Notes rows=9>{}</textarea>".format("\n".join(lines))
        return f"{field if rich else plain}<button onclick='report(notes.value ?? notes.innerText)'>Save</button>"

    user = studio.record(page("To bring:", "tea for Ann", "Meet in room 4"))
    user.type("#notes", Keys.DOWN * 3, Keys.END, Keys.BACKSPACE, "7", Keys.TAB)
    user.type("#notes", Keys.UP * 3, Keys.END, Keys.ENTER, "cups", Keys.TAB)
    user.click("Save")
    assert studio.words()[:2] == ['Replace "4" with "7" in Notes', 'Add "cups" after "To bring:" in Notes']

    def replay(*lines):
        studio.driver.get(studio.site.page(page(*lines)))
        for step in studio.automation.steps:
            *_, effect = studio.executor.perform(step.action, studio.recorder.values)
            if not effect.success:
                return effect.message
        return ""

    assert not replay("Room 4, not 41", "To bring:", "maps")
    assert studio.site.wait_for_reports(2)[1] == "Room 7, not 41\nTo bring:\ncups\nmaps"
    assert replay("Room 41") == 'Notes does not have "4", so I changed nothing.'


def test_a_side_button_of_the_mouse_goes_back(studio):
    user = studio.record(f"<a href={studio.site.page('<h1>Second</h1>')}>On</a>")
    user.click("On")
    (actions := ActionBuilder(studio.driver)).pointer_action.move_to_location(50, 200).click(button=MouseButton.BACK)
    actions.perform()
    assert studio.page.stop.until(lambda: studio.page.find_text("On"), 30, 0.05)
    assert studio.words() == ["Click On", "Go back"]


def test_scripted_events_are_not_recorded_and_nothing_is_heard_after_stopping(studio):
    user = studio.record("<button id=a>One</button><input id=b>")
    studio.driver.execute_script("a.click(); b.value = 1; b.dispatchEvent(new Event('input'))")
    assert studio.words() == []
    user.type("#b", "private")
    studio.driver.refresh()
    user.type("#b", "private")
    assert posted_messages(studio.driver) == []


def test_a_recording_remembers_what_the_site_answered(studio):
    thanks = "note.append(`Takk, ${this.who.value} er nummer 12.`); return false"
    user = studio.record(
        f"<h1>Kurs</h1><form onsubmit='{thanks}'><input name=who><button>Meld på</button></form><p id=note>"
    )
    user.type("[name=who]", "Ann Lee")
    studio.recorder.poll()
    user.click("Meld på")
    typing, press = studio.recorder.finish().steps
    assert (typing.confirmation, press.confirmation.texts) == (None, ("Takk, … er nummer 1.",))
