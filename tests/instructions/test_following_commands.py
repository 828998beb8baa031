"""Commands that name their element. They are followed with neither model."""

import pytest

from webhand.core.errors import SetupError
from webhand.core.interaction import Unattended
from webhand.core.values import Values

FORM = """
<h1>Order seeds</h1>
<form onsubmit="event.preventDefault(); report(Object.fromEntries(new FormData(this)))">
  <label>Name <input name=who></label> <label>First name <input name=first></label>
  <label>Note for the packer <textarea name=note></textarea></label> <label>PIN <input type=password name=pin></label>
  <label>Crop <select name=crop><option>Kale<option>Sweet pea<option>Pea</select></label>
  <fieldset><legend>Packet</legend><label><input type=radio name=size value=s checked> Small</label>
    <label><input type=radio name=size value=l> Large</label></fieldset>
  <label><input type=checkbox name=gift> Wrap and label it</label>
  <button>Save and continue</button>
</form>"""
ROWS = "<table>" + "".join(
    f"<tr><td><a href='#'>{city}</a><td><button onclick=\"report('{city}')\">Visit</button>"
    for city in ("Oslo West", "Oslo", "Bergen")
)
RESULTS = "<header><nav><a href='#'>Home</a> <a href='#'>Deals</a> <a href='#'>Help</a></nav></header><ol>" + "".join(
    f"<li><h3><a href='#{n}' onclick='report({n})'>{name}</a></h3><a href='#'>Compare</a>"
    for n, name in enumerate(("Blue enamel mug", "Navy travel mug", "Sky blue cup"), 1)
)


def test_a_form_is_filled_in(follow, site):
    steps = follow(
        FORM,
        "Please type Made in Wales into Note for the packer.",
        "Set Name to 'O'Neil; then some', then choose Pea as the crop",
        "Choose Large\nTick Wrap and label it",
        'Enter "Ida" in the first name field and click Save and continue',
    )
    assert [step.success for step in steps] == [True] * 7
    sent = {
        "who": "O'Neil; then some",
        "first": "Ida",
        "note": "Made in Wales",
        "crop": "Pea",
        "size": "l",
        "gift": "on",
    }
    assert site.wait_for_reports() == [{**sent, "pin": ""}]
    assert all(step.screenshot.read_bytes().startswith(b"\x89PNG") and "driver" in step.code for step in steps)


@pytest.mark.parametrize(
    ("instruction", "city"),
    [
        ("Click Visit in the row for Oslo West", "Oslo West"),
        ("Click Visit next to Oslo", "Oslo"),
        ("Click the last Visit button", "Bergen"),
        ("Click Visit for the second item", "Oslo"),
        ("Click Visit for the third to last result", "Oslo West"),
    ],
)
def test_look_alikes_are_told_apart(follow, site, instruction, city):
    follow(ROWS, instruction)
    assert site.wait_for_reports() == [city]


def test_results_are_counted_in_the_main_list(follow, site):
    follow(RESULTS, "open the second result")
    assert site.wait_for_reports() == [2]


def test_equal_fits_are_put_to_the_person(follow, site):
    class Picker(Unattended):
        def pick(self, question, choices):
            return next(index for index, choice in enumerate(choices) if "Bergen" in choice)

    follow(ROWS, "Click Visit", person=Picker())
    assert site.wait_for_reports() == ["Bergen"]


def test_equal_fits_stop_an_unattended_run(follow, site):
    (step,) = follow(ROWS, "Click Visit", "Click the last Visit button")
    assert not step.success
    assert "3 things" in step.message
    assert site.reports == []


@pytest.mark.parametrize(
    "pager",
    [
        "<a href=?1>1</a> 2 <a href=?3 id=x>3</a> <a href=?4>4</a>",
        "<a href=?9>Next year's range</a> <a href=?1>‹</a> <a href=?3 id=x>›</a> <a href=?9>»</a>",
        "<a href=?1>Назад</a> <a href=?3 id=x>Следующая страница</a>",
    ],
)
def test_the_page_is_turned(follow, site, pager):
    watch = "<script>onclick = (event) => { event.preventDefault(); report(event.target.id) }</script>"
    follow(pager + watch, "Go to the next page")
    assert site.wait_for_reports() == ["x"]


def test_variables_and_secrets_are_typed_but_secrets_never_shown(follow, site):
    values = Values({"who": "Ida"}, {"pin": "7-owls"}.get)
    steps = follow(FORM, 'Type "Dr {who}" into Name', "Type {pin} into PIN", "Click Save and continue", values=values)
    (sent,) = site.wait_for_reports()
    assert (sent["who"], sent["pin"]) == ("Dr Ida", "7-owls")
    assert "7-owls" not in repr(steps)


def test_a_password_given_in_the_instruction_is_not_repeated(follow):
    (step,) = follow(FORM, 'Type "7-owls" into PIN')
    assert step.success
    assert "7-owls" not in repr(step)


def test_punctuation_and_doubled_braces_are_typed(follow, site):
    follow(FORM, "Set Name to Is it me?", 'Type "Dear {{name}}" into First name', "Save and continue")
    (sent,) = site.wait_for_reports()
    assert (sent["who"], sent["first"]) == ("Is it me?", "Dear {name}")


@pytest.mark.parametrize(
    ("answer", "reply"), [('Answer "Yes Minister"', "Yes Minister"), ('Answer "OK"', "draft"), ("Cancel", None)]
)
def test_a_prompt_is_answered(follow, site, answer, reply):
    follow("<button onclick=\"report(prompt('Title?', 'draft'))\">Ask</button>", "Click Ask", answer)
    assert site.wait_for_reports() == [reply]


def test_a_step_for_the_page_is_not_given_to_an_open_prompt(follow, site):
    steps = follow("<button onclick=\"report(prompt('Title?'))\">Ask</button>", "Click Ask", 'Type "Ida" into Owner')
    assert "waiting for an answer" in steps[-1].message
    assert site.reports == []


def test_a_field_named_with_no_value_is_left_alone(follow):
    (step,) = follow(FORM, "Fill in First name")
    assert not step.success
    assert "not what to put there" in step.message


@pytest.mark.parametrize(
    ("instruction", "cause"),
    [("  \n", "empty"), ("Type {x} into Name", "no value"), ("a" * 30_000, "at most")],
    ids=["empty", "variable", "long"],
)
def test_bad_input_is_refused_before_anything_is_done(follow, instruction, cause):
    with pytest.raises(SetupError, match=cause):
        follow(FORM, instruction)


@pytest.mark.parametrize(
    "words", ["go to Tools > Spades", "under Tools, open the spades", "open Spades in the Tools menu"]
)
def test_a_menu_is_opened_on_the_way_to_an_item_that_it_has_not_drawn_yet(follow, site, words):
    item = "<button onclick='report(1)'>Spades</button>"
    steps = follow(f'<button onclick="menu.innerHTML = `{item}`">Tools</button><div id=menu></div>', words)
    assert [step.success for step in steps] == [True, True]
    assert site.wait_for_reports() == [1]


def test_it_may_be_plain_text_that_was_scrolled_to(follow, site):
    html = "<div>Fern</div><div>Moss</div><script>onclick = (event) => report(event.target.textContent)</script>"
    assert [step.success for step in follow(html, "scroll to Moss", "pick it")] == [True, True]
    assert site.wait_for_reports() == ["Moss"]


def test_one_verb_serves_several_tick_boxes(follow, site):
    boxes = (f"<label><input type=checkbox checked onchange='report(`{n}`)'> {n}</label>" for n in ("Wrap", "Card"))
    assert [step.success for step in follow("".join(boxes), "Untick Wrap and Card")] == [True, True]
    assert sorted(site.wait_for_reports(2)) == ["Card", "Wrap"]


def test_a_value_ends_with_its_quotation_marks(follow, site):
    follow("<label>Reference <input onchange='report(this.value)'></label>", 'Type "AB-12" next to Reference')
    assert site.wait_for_reports() == ["AB-12"]
