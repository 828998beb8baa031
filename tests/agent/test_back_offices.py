"""Plans on the layouts of administration pages: a form beside a list, rows to select, and records with tabs."""

from dataclasses import replace

import pytest

from support.pursuing import SENDS, THANKS, Planning

PEOPLE = [("park.jo", "Jo", "Park"), ("ray.bo", "Bo", "Ray"), ("lee.ann", "Ann", "Lee")]
SELECTED = "[...document.querySelectorAll(':checked[name=login]')].map(box => box.value)"


def people(commands="", rows=PEOPLE):
    """A table in a form, with a filter above a column and a box to select each row."""
    body = "".join(
        f"<tr><td><input type=checkbox name=login value={login} aria-label=Select><td><a href=/{login}>{login}</a>"
        f"<td>{given}<td>{family}<td><button type=button onclick=\"report('{login}'); this.remove()\">Lock</button>"
        for login, given, family in rows
    )
    head = "<tr><th><th>Login<th>Given<th>Family<th>"
    sends = f"event.preventDefault(); report([event.submitter.textContent, ...{SELECTED}]); {THANKS}"
    return f'<h1>Users</h1><form onsubmit="{sends}"><table>{head}{body}</table>{commands}</form>'


def test_a_row_is_known_by_its_cells_even_if_its_link_has_the_same_words(carry_out, site):
    assert carry_out(people(), 'find("Bo Ray")\ndo("lock")').status == "done"
    assert site.wait_for_reports() == ["ray.bo"]


def test_the_only_row_is_not_named_after_the_box_that_selects_it(carry_out):
    row = "<tr><td><button aria-label='Pick this row'></button><td>Time keeping<td>Bo Ray<td>12"
    html = f"<h1>Courses</h1><table><tr><th><th>Course<th>Trainer<th>Fee{row}</table>"
    assert carry_out(html, 'names("course")', intent="look").answer == "Time keeping"


@pytest.mark.parametrize(
    ("commands", "pressed"),
    [
        ("<button>Delete selected</button>", "Delete selected"),
        ("<select aria-label=Action><option>Choose<option>Delete</select><button>Apply</button>", "Apply"),
    ],
)
def test_a_lists_command_is_given_with_the_row_selected(carry_out, site, commands, pressed):
    assert carry_out(people(commands), 'find("Bo Ray")\ndo("delete")', intent="delete").status == "done"
    assert site.wait_for_reports() == [[pressed, "ray.bo"]]


def test_a_form_beside_a_list_is_told_from_the_lists_filter(carry_out, site):
    login = "<label>Login <input name=login></label>"
    html = f"{people(login)}<h2>Add user</h2><form {SENDS}>{login}<button>Add</button></form>"
    assert carry_out(html, 'create("user", login="fox.cy")').status == "done"
    assert site.wait_for_reports() == [{"login": "fox.cy"}]


def test_a_value_does_not_tick_a_box_whose_label_it_only_contains(carry_out, site):
    html = f"<h1>Bo Ray</h1><form {SENDS}><label><input type=checkbox> bo</label><button>Save</button></form>"
    assert (carry_out(html, 'change(email="bo@example.org")').status, site.reports) == ("impossible", [])


def test_a_button_for_something_else_does_not_send_a_change(carry_out, site):
    buttons = "<button>Export</button><button>Print</button>"
    html = f"<h1>Flag pole</h1><form {SENDS}><label><input type=checkbox> Urgent</label>{buttons}</form>"
    assert (carry_out(html, 'find("flag pole")\nchange(urgent="yes")').status, site.reports) == ("failed", [])


def test_a_comment_goes_behind_its_own_link_and_not_into_the_records_text(carry_out, site):
    def closed(label, name, text):
        form = f"<form hidden {SENDS}><textarea name={name} aria-label={name}>{text}</textarea><button>Save</button>"
        return f"<button onclick='this.nextSibling.hidden = false'>{label}</button>{form}</form>"

    html = f"<h1>New courier</h1>{closed('Edit', 'Text', 'We have one.')}{closed('Add a comment', 'Comment', '')}"
    carry_out(html, 'find("new courier")\ncomment("Good news")')
    assert site.wait_for_reports() == [{"Comment": "Good news"}]


def test_a_text_with_no_record_is_not_added_on_some_other_page(carry_out, site):
    site.page(f"<h1>Profile</h1><form {SENDS}><textarea aria-label=Text>Hi</textarea><button>Save</button>", "/me")
    result = carry_out("<h1>Welcome</h1><a href=/me>Profile</a>", 'append("Lock the safe")')
    assert (result.status, site.reports) == ("impossible", [])


def test_a_comment_on_a_new_record_goes_into_its_form(carry_out, site):
    fields = "".join(f"<label>{name} <input name={name}></label>" for name in ("Hours", "Comment"))
    result = carry_out(
        f"<form {SENDS}>{fields}<button>Add</button></form>", 'create("time", hours="3")\ncomment("VAT")'
    )
    assert (result.status, site.wait_for_reports()) == ("done", [{"Hours": "3", "Comment": "VAT"}])


def test_a_form_for_another_kind_is_not_taken_for_its_everyday_fields(carry_out, site):
    fields = "".join(f"<label>{name} <input name={name}></label>" for name in ("Name", "Owner", "Description"))
    site.page(f"<h1>New folder</h1><form method=post {SENDS}>{fields}<button>Create</button></form>", "/new")
    result = carry_out("<nav><a href=/new>New</a></nav>", 'create("team", name="Saws", owner="Jo", description="Wood")')
    assert (result.status, site.reports) == ("failed", [])


def test_a_record_is_not_changed_in_place_of_those_that_it_holds(carry_out, site):
    html = "<h1>Front office</h1><a href=/office/documents>Documents</a><button onclick=report(1)>Delete</button>"
    result = carry_out(site.page(html, "/office"), 'find("Front office", "document")\ndo("delete")', intent="delete")
    assert (result.status, site.reports) == ("failed", [])


def test_a_deed_may_be_a_button_of_the_records_form(carry_out, site):
    form = f"<form {SENDS}><label>Title <input name=title value=Oak></label><button>Publish</button></form>"
    site.page(f"<h1>Oak</h1>{form}", "/oak/edit")
    result = carry_out(site.page("<h1>Oak</h1><a href=/oak/edit>Edit</a>", "/oak"), 'find("Oak")\ndo("publish")')
    assert (result.status, site.wait_for_reports()) == ("done", [{"title": "Oak"}])


def test_a_fact_is_read_from_another_tab(carry_out):
    tab = "<button role=tab onclick=\"panel.textContent = 'Room: Atrium'\">Schedule</button>"
    html = f"<h1>First aid</h1>{tab}<p id=panel>Level: Beginner"
    assert carry_out(html, 'find("first aid")\nread("room")', intent="look").answer == "Atrium"


def test_a_heading_that_has_a_links_words_does_not_make_its_list_an_excerpt(carry_out):
    html = people().replace("<h1>Users</h1>", "<h1>Users <a href=/groups>Groups</a></h1>")
    assert carry_out(html, 'count("user")', intent="look").answer == "3"


def test_a_value_is_copied_in_the_direction_that_the_model_gives_when_asked(pursue, desk):
    class KnowsTheDirection(Planning):
        def choose(self, prompt, text, options):
            scores = super().choose(prompt, text, options)
            return replace(scores, values=(5.0, 0.0)) if "Records:" in text else scores

    backwards = 'find("loose tile grout")\nread("details")\nfind("flag pole")\ncomment("{answer}")'
    result = pursue(
        desk.address, "note on loose tile grout the flag pole's details", model=KnowsTheDirection(backwards)
    )
    assert (result.status, desk.changed()) == ("done", {1: {"comments": ["The key is {key}."]}})


@pytest.mark.parametrize("plan", ['find("flag pole")', 'names("job", name="flag pole")'])
def test_a_question_is_not_done_without_an_answer(pursue, desk, plan):
    assert (
        pursue(desk.address, "who painted the flag pole?", model=Planning(plan, intent="look")).status == "impossible"
    )
