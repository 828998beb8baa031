"""Plans on pages that are built otherwise than the help desk's."""

from dataclasses import replace
from urllib.parse import parse_qsl, urlsplit

import pytest

from support.pursuing import SENDS, THANKS, Planning
from webhand.core.errors import StoppedError
from webhand.core.interaction import Unattended
from webhand.core.steps import Step
from webhand.storage.site_maps import load_map

MENU = "<table><tr><td><a href=/>Start</a><td><a href=/stores>Stores</a><td><a href=/people>People</a></table>"
COST = 'find("flag pole")\nchange(cost="99")'
NOTE_EACH = 'each("job", type="repair"):\n  comment("Checked")'


@pytest.fixture
def register(site):
    """Tables for layout, no headings, a list two levels down that hides some records, and a pencil for one field."""

    def serve(path, render):
        def respond(request):
            body = render(dict(parse_qsl(urlsplit(request.path).query)), dict(parse_qsl(request.body.decode())))
            if body.startswith("/"):
                return 303, {"Location": body}, b""
            return 200, {"Content-Type": "text/html"}, f"<!doctype html><title>{path}</title>{MENU}{body}".encode()

        site.route(path, respond)

    def listing(query, _):
        state = query.get("state", "Current")
        shown = [pair for pair in enumerate(people) if state in ("All", pair[1]["State"])]
        head = "".join(f"<td><a href='?by={name}'>{name}</a>" for name in ("Surname", "Given", "Town", "State"))
        options = "".join(f"<option{' selected' * (one == state)}>{one}" for one in ("All", "Current", "Left"))
        boxes = f"<td><input><td><td><td><select name=state aria-label=State>{options}</select><button>Filter</button>"
        cells = {at: "<td>".join(one[name] for name in names[:4]) for at, one in shown}
        rows = "".join(f"<tr><td>{cells[at]}<td><a href=/card?id={at}>Open</a>" for at in cells)
        return f"<form><table><tr>{head}<td><tr>{boxes}<td>{rows}</table></form>"

    def card(query, form):
        person, here = people[int(query["id"])], f"/card?id={query['id']}"
        if form:
            person |= form if form.get("Desk") != "13" else {}
            return here
        facts = "".join(f"<tr><td>{name}<td>{person[name]}" for name in ("Surname", "Given", "Town", "State"))
        pencil = f"<table><tr><td>Desk<td><a href='{here}&edit=desk' title=Edit><img width=9 height=9></a></table>"
        editor = f"<form method=post action={here}><input name=Desk value={person['Desk']}><button>OK</button></form>"
        return f"<table>{facts}<tr><td>{pencil}<td>{editor if 'edit' in query else person['Desk']}</table>"

    names = ("Surname", "Given", "Town", "State", "Desk")
    rows = ["Lee Ann York Current 4", "Lee Bo York Current 5", "Ray Ann Hull Current 6", "Fox Cy York Left 7"]
    people = [dict(zip(names, row.split(), strict=True)) for row in rows]
    serve("/", lambda *_: "<p>Welcome")
    serve("/stores", lambda *_: "<a href=/stores/new>New shelf</a> <a href=/stores?purge=1&token=ab12>Tidy up</a>")
    serve("/people", lambda *_: "<a href=/staff/list>List</a>")
    serve("/staff/list", listing)
    serve("/card", card)
    return people


@pytest.mark.parametrize(("name", "at"), [("Bo Lee", 1), ("Cy Fox", 3)])
def test_a_record_is_found_two_levels_down_even_if_its_list_hides_it(carry_out, register, site, name, at):
    result = carry_out(site.url("/"), f'find("{name}")\nchange(desk="9")')
    assert (result.status, [number for number, one in enumerate(register) if one["Desk"] == "9"]) == ("done", [at])
    assert not [step for step in result.steps if "Tidy" in step.instruction or "shelf" in step.instruction]
    assert load_map(site.url("/")).pages[site.url("/staff/list")].fields == ("Surname", "Given", "Town", "State")


def test_a_change_that_the_record_does_not_show_afterwards_is_not_done(carry_out, register, site):
    result = carry_out(site.url("/staff/list"), 'find("Bo Lee")\nchange(desk="13")')
    assert (result.status, register[1]["Desk"]) == ("unconfirmed", "5")


@pytest.mark.parametrize(
    ("plan", "answer"),
    [('count("staff", town="York")', "3 in all; 2 with State: Current"), ('count("staff", state="left")', "1")],
)
def test_a_count_takes_in_what_the_list_hides_at_first(carry_out, register, site, plan, answer):
    assert carry_out(site.url("/staff/list"), plan, intent="look").answer == answer


def test_a_menu_that_saves_unseen_is_confirmed_by_the_record(carry_out, site):
    def respond(request):
        owner[:] = dict(parse_qsl(urlsplit(request.path).query)).values() or owner
        items = "".join(f"<li><button onclick=\"new Image().src = '?to={to}'\">{to}</button>" for to in ("Ann", "Bo"))
        menu = f"<button onclick='list.hidden ^= 1'>Owner</button><ul id=list hidden aria-label=Owner>{items}</ul>"
        return 200, {"Content-Type": "text/html"}, f"<h1>Flag pole</h1>{menu}<p>With {owner[0]}</p>".encode()

    owner = ["Ann"]
    site.route("/job", respond)
    result = carry_out(site.url("/job"), 'find("Flag pole")\nchange(owner="Bo")')
    assert (result.status, [(change.field, change.new) for change in result.changes]) == ("done", [("Owner", "Bo")])


def test_lines_go_into_a_blank_row_and_then_into_added_ones(pursue, site):
    row = "<tr><td><input name=item aria-label=Item><td><input name=count aria-label=Quantity value=1>"
    html = f"""<form onsubmit="event.preventDefault(); report([...new FormData(this).values()]); this.remove()">
    <label>Customer <input name=customer></label><table><tbody id=lines>{row}</table><div class=footer>
    <button type=button onclick="lines.insertAdjacentHTML('beforeend', '{row}')">Add a line</button>
    <button>Save</button></div></form>"""
    plan = 'create("order", customer="Birch")\nline(item="Mop", quantity="2")\nline(item="Pail", quantity="2")'
    assert pursue(html, "order for Birch: 2 Mop and 2 Pail", model=Planning(plan)).status == "done"
    assert site.wait_for_reports() == [["Birch", "Mop", "2", "Pail", "2"]]


def test_figures_and_dates_are_written_as_the_form_has_them(carry_out, site):
    fields = "<label>Preis <input name=price value=1,00></label><label>Tag <input name=day value=2030-01-02></label>"
    address = site.page(
        f"<script>document.documentElement.lang = 'de'</script><form {SENDS}>{fields}<button>OK</button>"
    )
    assert carry_out(address, 'change(preis="12.50", tag="3 May 2031")').status == "done"
    assert site.wait_for_reports() == [{"price": "12,50", "day": "2031-05-03"}]


@pytest.mark.parametrize("cut_at", ["Type", "Click Save"])
def test_each_record_gets_its_note_once_however_often_the_run_is_cut_off(carry_out, desk, cut_at):
    def cut(event):
        if isinstance(event, Step) and event.instruction.startswith(cut_at):
            seen.append(event)
            if len(seen) == 2:
                raise StoppedError

    seen = []
    assert carry_out(desk.address, NOTE_EACH, watch=cut).status == "stopped"
    assert [carry_out(desk.address, NOTE_EACH).status for _ in range(2)] == ["done", "done"]
    assert desk.changed() == {number: {"comments": ["Checked"]} for number in (0, 1, 2, 4)}


def test_a_loop_goes_on_past_a_record_that_fails_and_lists_every_one(carry_out, desk):
    result = carry_out(desk.address, 'each("job", owner="mary fox"):\n  replace("key is", "code is")')
    assert (result.status, desk.changed()) == ("failed", {5: {"details": "The code is {key}."}})
    assert [row[:2] for row in result.table.rows] == [("Loose tile", "failed"), ("Flag pole", "done")]


def rows_with_commands(*names):
    rows = (
        f"<tr><td>{name}<td>12<td><button onclick=\"report('{name}'); this.remove()\">Delete</button>" for name in names
    )
    return f"<table><tr><th>Name<th>Quantity<th>{''.join(rows)}</table>"


@pytest.mark.parametrize(
    ("html", "plan"),
    [
        ("<h1>Acme</h1>" + rows_with_commands("Mop", "Pail"), 'find("Acme")\ndo("delete")'),
        ("<h1>Acme</h1><button onclick=report(1)>Delete</button>", 'find("Acme")\ndo("delete attachment")'),
        ("<h1>Stock</h1>" + rows_with_commands("Mop", "Pail"), 'find("12")\ndo("delete")'),
        (
            "<h1>Stock</h1><a href=?open>Open</a>" + rows_with_commands("Mop", "Pail"),
            'each("stock", supplier="Open Systems"):\n  do("delete")',
        ),
        (
            f"<form {SENDS}><label>Assignee <select><option>Ann</select></label>"
            "<label>Reporter <select><option>Ann<option>Tom</select></label><button>Save</button>",
            'change(assignee="Tom")',
        ),
    ],
)
def test_something_that_only_resembles_what_was_asked_is_left_alone(carry_out, site, html, plan):
    result = carry_out(html, plan, intent="delete")
    assert (result.status in ("failed", "impossible"), result.changes, site.reports) == (True, (), [])


def test_the_plain_button_sends_a_form_and_a_deed_of_its_own_still_follows(carry_out, site):
    buttons = "".join(
        f"<button onclick=\"report('{label}')\">{label}</button>" for label in ("Email claim", "Save as draft", "Save")
    )
    approval = "<button onclick=\"report('sent'); this.remove()\">Submit for approval</button>"
    html = f'<form onsubmit="event.preventDefault(); {THANKS}"><label>Amount <input></label>{buttons}</form>{approval}'
    assert carry_out(html, 'create("claim", amount="9")\ndo("submit")').status == "done"
    assert site.wait_for_reports(2) == ["Save", "sent"]


def test_an_option_that_turns_the_value_round_is_not_chosen(pursue, site):
    class SeesTheNot(Planning):
        def choose(self, prompt, text, options):
            scores = super().choose(prompt, text, options)
            return replace(scores, values=(0.0, 1.0)) if text.startswith("Not paid") else scores

    html = f"<form {SENDS}><label>Bill <select><option>Due<option>Not paid</select></label><button>Save</button>"
    result = pursue(html, "the bill is paid", model=SeesTheNot('change(bill="paid")'))
    assert (result.status, site.reports) == ("impossible", [])


@pytest.mark.parametrize(
    ("said", "plans", "changed"),
    [
        ("flag pole is 99 now, not 120", [COST], {5: {"cost": "99"}}),
        ("flag pole is 99, title Mast 2", [COST], {}),
        (
            "flag pole is 99, title Mast 2",
            [COST, COST[:-1] + ', title="Mast 2")'],
            {5: {"cost": "99", "title": "Mast 2"}},
        ),
    ],
)
def test_a_figure_that_the_plan_leaves_out_must_describe_the_record_or_be_planned(pursue, desk, said, plans, changed):
    result = pursue(desk.address, said, model=Planning(*plans))
    assert (result.status, desk.changed()) == ("done" if changed else "failed", changed)


def test_a_box_that_is_ticked_only_after_sending_is_not_done(carry_out):
    fields = "<label>Town <input name=town></label><label><input type=checkbox> Receipt</label>"
    result = carry_out(
        f"<form {SENDS}>{fields}<button>Book</button></form>", 'create("trip", town="York")\nstep("tick Receipt")'
    )
    assert (result.status, "only after" in result.steps[-1].message) == ("failed", True)


def test_a_records_own_button_makes_what_holds_only_that_record(carry_out, site):
    rows = "".join(
        f"<tr><td>{name}<td>{fee}<td><button onclick=\"report('{name}'); this.remove()\">Start a loan</button>"
        for name, fee in (("Saw", 2), ("Drill", 4), ("Ladder", 3))
    )
    html = f"<h1>Tools</h1><table><tr><th>Name<th>Fee<th>{rows}</table>"
    assert carry_out(html, 'most("tool", "fee")\ncreate("loan", tool="{answer}")').status == "done"
    assert site.wait_for_reports() == ["Drill"]


@pytest.mark.parametrize(("start", "status"), [("/jobs/5", "done"), ("/", "needs_approval")])
def test_with_nobody_to_ask_only_the_page_that_was_given_is_changed(carry_out, desk, start, status):
    assert carry_out(desk.site.url(start), COST, person=Unattended()).status == status
    assert desk.changed() == ({5: {"cost": "99"}} if status == "done" else {})


def serve_job(site, body):
    """A job whose form is a page of its own. Returns what is posted."""

    def respond(request):
        if request.body:
            posted.append(dict(parse_qsl(request.body.decode())))
            return 303, {"Location": "/job"}, b""
        return 200, {"Content-Type": "text/html"}, f"<h1>Flag pole</h1><form method=post>{body}</form>".encode()

    posted = []
    site.page("<h1>Flag pole</h1><a href=/job/edit>Edit</a> <a href=/job/edit?view=print>Print</a>", "/job")
    site.route("/job/edit", respond)
    return posted


def test_a_value_that_neither_the_record_nor_its_form_has_afterwards_is_not_done(carry_out, site):
    posted = serve_job(site, "<label>Cost <input name=cost value=5></label><button>Save</button>")
    assert (carry_out(site.url("/job"), COST).status, posted) == ("unconfirmed", [{"cost": "99"}])


def test_a_button_that_sends_nothing_has_not_saved(carry_out, site):
    serve_job(site, "<label>Cost <input value=5></label><button type=button onclick='this.title+=1'>Save</button>")
    assert carry_out(site.url("/job"), COST).status != "done"


def test_a_link_that_only_opens_a_page_is_no_deed(carry_out, site):
    serve_job(site, "<p>Nothing to press")
    result = carry_out(site.url("/job"), 'find("flag pole")\ndo("print")')
    assert (result.status, "only opened a page" in result.steps[-1].message) == ("failed", True)


def test_a_deed_may_be_a_state_in_the_records_form(carry_out, site):
    posted = serve_job(
        site, "<label>Status <select name=to><option>Sent<option>Paid</select></label><button>OK</button>"
    )
    carry_out(site.url("/job"), 'find("flag pole")\ndo("mark as paid")')
    assert posted == [{"to": "Paid"}]


@pytest.mark.parametrize(("label", "reports"), [("Close job", ["pressed"]), ("Close account of customer", [])])
def test_a_state_may_be_a_button_that_says_no_more(carry_out, site, label, reports):
    html = f"<h1>Flag pole</h1><button onclick=\"report('pressed'); this.remove()\">{label}</button>"
    carry_out(html, 'find("flag pole", "job")\nchange(status="closed")')
    assert site.reports == reports


@pytest.mark.parametrize(("other", "reports"), [("", [["Pail"]]), ("checked", [])])
def test_a_lists_own_button_is_pressed_only_with_that_row_alone_selected(carry_out, site, other, reports):
    states = {"Mop": other, "Pail": "", "Rake": ""}
    rows = "".join(
        f"<tr><td><input type=checkbox value={name} {state}><td>{name}<td>12" for name, state in states.items()
    )
    send = "report([...document.querySelectorAll(':checked')].map(box => box.value)); this.remove()"
    carry_out(
        f'<table><tr><th><th>Name<th>Stock{rows}</table><button onclick="{send}">Reorder</button>',
        'find("Pail")\ndo("reorder")',
    )
    assert site.reports == reports


def test_a_new_password_is_typed_twice(carry_out, site):
    fields = "".join(f"<label>{name} <input name={name} type=password></label>" for name in ("Passphrase", "Again"))
    carry_out(
        f"<form {SENDS}><label>Login <input name=Login></label>{fields}<button>Add</button></form>",
        'create("user", login="jo", passphrase="tin-owl")',
    )
    assert site.wait_for_reports() == [{"Login": "jo", "Passphrase": "tin-owl", "Again": "tin-owl"}]


def test_a_kind_may_be_a_word_in_some_of_the_names(carry_out):
    rows = "".join(f"<tr><td>{name}<td>{price}" for name, price in [("Desk lamp", 9), ("Stool", 4), ("Floor lamp", 7)])
    html = f"<h1>Goods</h1><table><tr><th>Name<th>Price{rows}</table>"
    assert carry_out(html, 'least("lamp", "price")', intent="look").answer == "Floor lamp, 7"


@pytest.mark.parametrize(("place", "status", "path"), [("north totals", "done", "/b"), ("east totals", "failed", "/")])
def test_of_two_links_with_one_label_the_place_picks_by_its_other_words(carry_out, page, site, place, status, path):
    html = f"<h2>South</h2><a href={site.page('<p>1', '/a')}>Totals</a>"
    html += f"<h2>North</h2><a href={site.page('<p>2', '/b')}>Totals</a>"
    assert carry_out(site.page(html, "/"), f'show("{place}")', intent="look").status == status
    assert page.address() == site.url(path)
