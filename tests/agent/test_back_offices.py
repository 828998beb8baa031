"""Plans on the layouts of administration pages: a form beside a list, rows to select, and records with tabs."""

from dataclasses import replace

import pytest

from support.pursuing import SENDS, THANKS, Planning, paged_table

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
        ("<select aria-label=Action><option>Choose<option>Delete selected users</select><button>Go</button>", "Go"),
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


def table(*rows, head):
    return (
        "<table>"
        + "".join(
            "<tr>" + "".join(f"<{tag}>{cell}" for cell in row)
            for tag, row in [("th", head), *(("td", row) for row in rows)]
        )
        + "</table>"
    )


JOBS = table(
    ("3D printer", "Ann Lee", "2 days ago", "1:30", "-", "2031-03-03"),
    ("Roof leak", "Bo Ray", "3 months ago", "0:45", "Job", "2031-03-04"),
    ("Cannot open gate", "Cy Fox", "1 year ago", "3:00", "Bug", "2031-03-03"),
    head=("Subject", "Owner", "Updated", "Hours", "Type", "Due"),
)


@pytest.mark.parametrize(
    ("plan", "answer"),
    [
        ('count("job")', "3"),
        ('names("job", hours>"2")', "Cannot open gate"),
        ('names("job", type="")', "3D printer"),
        ('names("job", due="4 March 2031")', "Roof leak"),
        ('most("job", "updated")', "3D printer, 2 days ago"),
        ('count("job", status="open")', "N/A: These records show no “status”."),
    ],
)
def test_a_condition_is_held_against_what_the_cells_mean(carry_out, plan, answer):
    assert carry_out(f"<h1>Jobs</h1>{JOBS}", plan, intent="look").answer == answer


def test_a_dashboards_excerpt_is_not_counted_as_the_list(carry_out, site):
    recent = table(("Roof leak", "Bo Ray"), ("Gate", "Cy Fox"), head=("Subject", "Owner"))
    html = f"<nav><a href={site.page(f'<h1>Jobs</h1>{JOBS}', '/jobs')}>Jobs</a></nav><h3>Recent jobs</h3>{recent}"
    assert carry_out(html, 'count("job")', intent="look").answer == "3"


def test_a_filter_link_is_taken_from_its_own_group(carry_out, site):
    def respond(request):
        rows = {"staff=1": PEOPLE[:1], "active=1": PEOPLE[1:]}.get(request.path.partition("?")[2], PEOPLE)
        group = "<h3>By {0}</h3><ul><li><a href=?{0}=1>Yes</a><li><a href=?{0}=0>No</a></ul>"
        links = "".join(map(group.format, ("staff", "active")))
        return 200, {"Content-Type": "text/html"}, (people(rows=rows) + links).encode()

    site.route("/users", respond)
    assert carry_out(site.url("/users"), 'count("user", active="yes")', intent="look").answer == "2"


@pytest.mark.parametrize(
    "html",
    [
        "<p><b>Phone:</b> 555 0170<br><b>Town:</b> York</p>",
        "<table><tr><td>Town:<td>York<td>Phone:<td>555 0170</table>",
        "<div><label for=a>Phone</label><input id=a value='555 0170'><div>With the area code</div></div>",
    ],
)
def test_a_fact_is_read_apart_from_its_neighbours(carry_out, html):
    assert carry_out(f"<h1>Acme</h1>{html}", 'find("Acme")\nread("phone")', intent="look").answer == "555 0170"


def inputs(**values):
    return "".join(
        f"<label>{name.replace('_', ' ')} <input name={name} value='{value}'></label>" for name, value in values.items()
    )


@pytest.mark.parametrize(
    ("held", "term", "changed"),
    [
        ({"Name": "Jo Park", "Job_title": "Clerk"}, 'title="Buyer"', {"Job_title": "Buyer"}),
        ({"First_name": "Jo", "Last_name": "Park"}, 'name="Jo Ray"', {"Last_name": "Ray"}),
        ({"Phone": "1", "Mobile": "2"}, 'mobile_phone="3"', None),
    ],
)
def test_a_value_is_not_put_in_a_field_that_only_shares_a_word(carry_out, site, held, term, changed):
    carry_out(
        f"<h1>Jo Park</h1><form {SENDS}>{inputs(**held)}<button>Save</button>", f'find("Jo Park")\nchange({term})'
    )
    assert site.reports == ([held | changed] if changed else [])


def test_a_change_is_not_made_through_a_form_that_adds_something(carry_out, site):
    adding = f"<form {SENDS}>{inputs(Email='')}<button>Add contact</button></form>"
    site.page(
        f"<h1>Acme</h1><form {SENDS}>{inputs(Email='a@acme.test', Town='York')}<button>Save</button>", "/acme/edit"
    )
    start = site.page(f"<h1>Acme</h1><a href=/acme/edit>Edit</a>{adding}", "/acme")
    carry_out(start, 'find("Acme")\nchange(email="b@acme.test")')
    assert site.wait_for_reports() == [{"Email": "b@acme.test", "Town": "York"}]


def test_a_record_is_not_saved_without_a_value_by_a_button_that_says_continue(carry_out, site):
    buttons = "<button>Save</button><button>Save and continue editing</button>"
    result = carry_out(f"<form {SENDS}>{inputs(Name='')}{buttons}", 'create("user", name="Jo", colour="red")')
    assert (result.status, site.reports) == ("impossible", [])


def test_a_note_is_not_sent_as_a_reply(pursue, site):
    boxes = "".join(
        f'<form {SENDS}><label>{name} <textarea name="{name}"></textarea></label><button>Save</button></form>'
        for name in ("Reply", "Internal note")
    )
    pursue(
        f"<h1>Roof leak</h1>{boxes}",
        "note on roof leak: call Bo",
        model=Planning('find("roof leak")\ncomment("call Bo")'),
    )
    assert site.wait_for_reports() == [{"Internal note": "call Bo"}]


def test_the_record_is_deleted_and_not_its_picture(pursue, site):
    class KnowsAPart(Planning):
        def choose(self, prompt, text, options):
            scores = super().choose(prompt, text, options)
            return replace(scores, values=(0.0, 1.0)) if text.startswith("Delete image") else scores

    buttons = "".join(
        f"<button onclick=\"report('{label}'); this.remove()\">{label}</button>" for label in ("Delete image", "Delete")
    )
    pursue(f"<h1>Acme</h1>{buttons}", "delete Acme", model=KnowsAPart('find("Acme")\ndo("delete")', intent="delete"))
    assert site.wait_for_reports() == ["Delete"]


def test_the_exact_name_on_a_later_page_beats_a_near_one(carry_out, site):
    start = paged_table(
        site, ("Tea", "Price"), [("Sencha (old)", 1), ("Assam", 2), ("Chai", 3), ("Sencha", 4), ("Mate", 5)]
    )
    assert carry_out(start, 'find("Sencha")\nread("price")', intent="look").answer == "4"


def test_a_phone_number_that_shares_its_start_with_the_old_one_is_not_read_back_as_new(carry_out, site):
    start = site.page("<h1>Acme</h1><p>Phone: 555 0100</p><a href=/acme/edit>Edit</a>", "/acme")
    form = f"<form method=post action=/save>{inputs(Phone='555 0100')}<button>Save</button></form>"
    site.page(f"<h1>Acme</h1>{form}", "/acme/edit")
    site.route("/save", lambda _: (303, {"Location": "/acme"}, b""))
    assert carry_out(start, 'find("Acme")\nchange(phone="555 0199")').status == "unconfirmed"
