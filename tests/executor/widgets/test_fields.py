import pytest

from webhand.core import actions

PLAIN = "<input id=f value=old oninput='if (event.isTrusted) seen = value'>"
CONTROLLED = """<input id=f value=old><script>seen = 'old';
    f.oninput = e => { if (e.isTrusted) seen = f.value }; setInterval(() => f.value = seen, 20)</script>"""
ON_BLUR = "<input id=f onblur='seen = value'>"
UNDER_A_LABEL = """<div style='position: relative'><input id=f oninput='seen = value'>
    <span style='position: absolute; inset: 0'>Town</span></div>"""
REDRAWN = """<p id=p><input id=f></p><script>p.onchange = e => { seen = e.target.value;
    queueMicrotask(() => p.replaceChildren(Object.assign(document.createElement('input'), {id: 'f', value: seen}))) }
    </script>"""
RICH = "<div id=f contenteditable oninput='seen = innerText.trim()'><p>Old <b>words</b></p><p>More</p></div>"


@pytest.mark.parametrize("field", [PLAIN, CONTROLLED, ON_BLUR, UNDER_A_LABEL, REDRAWN, RICH])
def test_typing_replaces_what_was_there(stage, field):
    stage.open(field)
    stage.do(stage.typing("Åse & <Bo> 北京 🙂!", "#f"))
    stage.confirm("Åse & <Bo> 北京 🙂!")


@pytest.mark.parametrize("field", [PLAIN, RICH])
def test_clearing(stage, field):
    stage.open(field)
    stage.do(stage.typing("", "#f"))
    stage.confirm("")


@pytest.mark.parametrize(("tag", "held"), [("input", "a\tb c"), ("textarea", "a\tb\nc")])
def test_tabs_and_line_breaks_neither_leave_the_field_nor_send_the_form(stage, tag, held):
    stage.open(f"<form><{tag} id=f oninput='seen = value'></{tag}></form>")
    stage.do(stage.typing("a\tb\r\nc", "#f"))
    stage.confirm(held)


@pytest.mark.parametrize(
    "mask",
    [
        "f.oninput = () => seen = f.value = dress(f.value.replace(/\\D/g, ''))",
        """let digits = ''; f.value = '___-____';
        f.onkeydown = e => { if (e.ctrlKey) return; e.preventDefault();
          digits = e.key == 'Backspace' ? '' : (digits + e.key.replace(/\\D/g, '')).slice(0, 7);
          seen = f.value = dress(digits.padEnd(7, '_')) }""",
    ],
)
def test_masks(stage, mask):
    stage.open(
        f"<input id=f><script>const dress = d => d.length > 3 ? d.slice(0, 3) + '-' + d.slice(3) : d; {mask}</script>"
    )
    assert "555-0100" in stage.do(stage.typing("555 0100", "#f")).message
    stage.confirm("555-0100")


def test_a_code_with_a_box_for_each_digit(stage):
    box = """<input maxlength=1
        oninput="seen = [...parentNode.children].map(b => b.value).join(''); value && nextSibling?.focus()">"""
    stage.open(f"<div>{box.replace('input ', 'input id=f ', 1)}{box * 3}</div>")
    stage.do(stage.typing("4071", "#f"))
    assert stage.seen == "4071"


@pytest.mark.parametrize(
    "field", ["<input id=f type=number>", "<input id=f onblur=\"value = ''\">", "<input id=f readonly>"]
)
def test_text_that_a_field_does_not_keep_is_a_failure(stage, field):
    stage.open(field)
    stage.refusal(stage.typing("seven", "#f"))


def test_an_editor_that_closes_on_leaving_stays_open_for_enter(stage):
    stage.open(
        "<input id=f onblur='remove()' onkeydown=\"if (event.key == 'Enter') seen = value\"><script>f.focus()</script>"
    )
    stage.do(stage.typing("New name", "#f"))
    stage.do(actions.Press(keys=("Enter",)))
    stage.confirm("New name")


@pytest.mark.parametrize(
    "box",
    [
        "<label><input type=checkbox onchange='seen = checked'> Agree</label>",
        "<input id=b type=checkbox hidden onchange='seen = checked'><label for=b aria-label=Agree>Agree</label>",
        "<div role=switch aria-checked=false onclick=\"ariaChecked = seen = ariaChecked != 'true'\">Agree</div>",
        "<div style='cursor: pointer' onclick=\"seen = classList.toggle('is-on')\">Agree</div>",
        """<p id=p></p><script>const draw = () => p.innerHTML =
           `<label><input type=checkbox ${window.seen ? 'checked' : ''}
            onchange='seen = checked; draw()'> Agree</label>`;
           draw()</script>""",
    ],
)
def test_ticking(stage, box):
    stage.open(box)
    for on in (True, True, False, False):
        stage.do(actions.Tick(target=stage.target("Agree"), on=on))
        assert stage.seen is on


def test_a_link_in_a_label_is_not_followed(stage):
    stage.open(
        "<input id=b type=checkbox hidden onchange='seen = checked'>"
        "<label for=b style='display: inline-block'>I take <a href=/x>all the long terms</a></label>"
    )
    stage.do(actions.Tick(target=stage.target("#b")))
    stage.confirm(True)


def test_a_box_that_will_not_tick(stage):
    stage.open("<input id=b type=checkbox onclick='return false'>")
    assert "does not show as ticked" in stage.refusal(actions.Tick(target=stage.target("#b")))


@pytest.mark.parametrize(
    "option",
    [
        "<label><input type=radio name=size onchange='seen = \"{0}\"'> {0}</label>",
        "<input type=radio name=size onchange='seen = \"{0}\"'> {0}<br>",
        "<span role=radio aria-checked=false onclick='ariaChecked = true; seen = \"{0}\"'>{0}</span> ",
    ],
)
def test_any_radio_stands_for_its_group(stage, option):
    stage.open(f"<div>{''.join(map(option.format, ['Small', 'Large', 'Extra large']))}</div>")
    assert "Extra large; Large; Small" in stage.refusal(stage.choosing("Huge", "Small"))
    stage.effects.clear()
    stage.do(stage.choosing("large", "Small"))
    stage.confirm("Large")


@pytest.mark.parametrize(
    ("kind", "text", "value"),
    [
        ("date", "the 9th of May 1984", "1984-05-09"),
        ("time", "2:05 pm", "14:05"),
        ("datetime-local", "May 9, 2031 at 08:30", "2031-05-09T08:30"),
    ],
)
def test_native_dates_are_typed(stage, kind, text, value):
    stage.open(f"<input id=f type={kind} oninput='if (event.isTrusted) seen = value'>")
    stage.do(stage.typing(text, "#f"))
    stage.confirm(value)


def test_native_dates_that_cannot_be(stage):
    stage.open("<input id=f type=date min=2030-01-01><input id=m type=month oninput='seen = value'>")
    assert "could mean" in stage.refusal(stage.typing("03/04/2031", "#f"))
    assert "does not allow" in stage.refusal(stage.typing("2020-01-01", "#f"))
    stage.do(stage.typing("May 2031", "#m"))
    assert stage.seen == "2031-05"


@pytest.mark.parametrize(("hint", "held"), [("DD.MM.YYYY", "09.05.2031"), ("Any note", "9 May 2031")])
def test_a_date_is_written_as_a_text_field_asks(stage, hint, held):
    stage.open(f"<input id=f placeholder='{hint}' oninput='seen = value'>")
    stage.do(stage.typing("9 May 2031", "#f"))
    stage.confirm(held)


def test_a_field_that_is_drawn_anew_for_every_key(stage):
    stage.open("""<p id=p><input id=f></p><script>p.oninput = e => { seen = e.target.value;
        p.innerHTML = `<input id=f value="${seen}">`; f.focus(); f.setSelectionRange(99, 99) }</script>""")
    stage.do(stage.typing("Newt", "#f"))
    assert stage.seen == "Newt"


def test_what_the_page_takes_back_is_not_done(stage):
    stage.open("""<input id=f onchange="setTimeout(() => value = '', 200)">
        <input id=t type=checkbox onchange='setTimeout(() => checked = false, 200)'>""")
    assert "did not take" in stage.refusal(stage.typing("AB", "#f"))
    assert "does not show as ticked" in stage.refusal(actions.Tick(target=stage.target("#t"), on=True))


def test_an_editor_that_is_a_whole_frame(stage):
    stage.open("""<div>Story</div><iframe id=f></iframe><script>const inner = f.contentDocument;
        inner.designMode = 'on'; inner.oninput = () => seen = inner.body.innerText.trim()</script>""")
    stage.do(stage.typing("Once", "Story"))
    assert stage.seen == "Once"


def test_an_empty_field_that_fills_itself_on_getting_the_focus(stage):
    stage.open("<input id=f onfocus=\"value ||= 'None'\" oninput='seen = value'>")
    stage.do(stage.typing("Ludlow", "#f"))
    stage.confirm("Ludlow")
