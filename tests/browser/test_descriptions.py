"""What controls are found, and what they are called."""

import pytest

from support.pages import named, summary

NAMES = {
    "label": ("<label for=a>Town *</label><input id=a>", ["Town"]),
    "wrapping label": ("<label>Size <select><option>S<option>M</select></label>", ["Size"]),
    "labelledby": ("<p id=a>Delivery</p><p id=b>day</p><input aria-labelledby='a b'>", ["Delivery day"]),
    "text before": ("Town: <input><br>Street: <input>", ["Town", "Street"]),
    "block before": ("<div><p>Town</p><div><span><input></span></div></div>", ["Town"]),
    "text after ticks": ("Extras <input type=checkbox> Milk <input type=checkbox> Sugar", ["Milk", "Sugar"]),
    "text before ticks, line by line": (
        "<div style='display:grid;grid:auto-flow 30px/200px 50px'><div>Milk</div><div><input type=checkbox></div>"
        "<div>Sugar</div><div><input type=checkbox></div></div>",
        ["Milk", "Sugar"],
    ),
    "past a scale's end": ("<div><b>Volume</b><div><span>0%</span><input type=range></div></div>", ["Volume"]),
    "past an editor's hint": (
        "<div><b>Your post</b><div><div>Write here…</div><div contenteditable><br></div></div></div>",
        ["Your post"],
    ),
    "cell to the left": ("<table><tr><td>Town<td><input><td>Street<td><input></table>", ["Town", "Street"]),
    "cell above": ("<table><tr><td>From<td colspan=2>To<tr><td><input><td><input></table>", ["From", "To"]),
    "column heading": ("<table><tr><th>Item<th>Count<tr><td>Pens<td><input></table>", ["Count"]),
    "geometry": (
        "<div style='display:grid;grid:auto auto/auto-flow 200px'><div>Town</div><div>Street</div><input><input></div>",
        ["Town", "Street"],
    ),
    "placeholder over heading": ("<h2>Join us</h2><input placeholder=Email>", ["Email"]),
    "picture": ("<a href=/a><img alt=Home></a><button><svg><title>Print</title></svg></button>", ["Home", "Print"]),
    "button value": ("<input type=submit><input type=button value=Save>", ["Submit", "Save"]),
    "symbol with title": ("<button title=Close>×</button><button>»</button>", ["Close", "»"]),
    "title with a shortcut": ("<a href=/a accesskey=e title='Edit [e]'>✎</a>", ["Edit"]),
    "icons": (
        "<button><i class='fa fa-pencil'></i></button><button><svg><use href='#icon-cog'/></svg></button>"
        "<a href=/a><img src=/img/shoppingCart.png></a>",
        ["pencil", "cog", "shopping cart"],
    ),
    "hidden text": ("<button>Pay<span hidden> now</span><span aria-hidden=true>→</span></button>", ["Pay"]),
    "file opener": ("<button>Add a photo</button><input type=file hidden>", ["Add a photo", "Add a photo"]),
}


@pytest.mark.parametrize(("html", "names"), NAMES.values(), ids=NAMES)
def test_names(show, html, names):
    assert [element.description.name for element in show(html)] == names


LISTEN = """<script>
for (const each of document.querySelectorAll('[data-on]')) each.addEventListener(each.dataset.on, () => {})
</script>"""
CONTROLS = {
    "listener": ("<div data-on=click><b>Open</b> it</div><p>Plain</p>", [("clickable", "Open it")]),
    "property": ("<span id=a>Open</span><script>a.onmousedown = () => {}</script>", [("clickable", "Open")]),
    "framework": (
        "<span id=a>Open</span><script>a.__reactProps$x = {onMouseDown() {}}</script>",
        [("clickable", "Open")],
    ),
    "cursor": ("<div style=cursor:pointer><span>Open</span></div>", [("clickable", "Open")]),
    "draggable": ("<p draggable=true>Card</p><p tabindex=0>Stop</p>", [("clickable", "Card"), ("clickable", "Stop")]),
    "wrapper": ("<div data-on=click>Hello <button><i data-on=click>Go</i></button></div>", [("button", "Go")]),
    "delegating list": ("<ul data-on=click><li>One<li>Two</ul>", [("clickable", "One"), ("clickable", "Two")]),
    "card with a button": (
        "<div style=cursor:pointer>Teapot <button>Buy</button></div>",
        [("clickable", "Teapot"), ("button", "Buy")],
    ),
    "editor": ("<p>Story</p><div contenteditable><p>Once</p></div>", [("textbox", "Story")]),
    "drawn tick box": (
        "<label style=cursor:pointer><input type=checkbox hidden><i style=cursor:grab></i> Wrap</label>",
        [("checkbox", "Wrap")],
    ),
    "menu title": (
        "<div style=position:relative><b>File</b><div hidden style=position:absolute><a href=/a>New</a></div></div>",
        [("clickable", "File"), ("link", "New")],
    ),
    "opener that calls itself a menu": (
        "<div role=menu tabindex=0 aria-expanded=false aria-controls=a>Order<p id=a hidden><a href=/a>Oldest</a></div>",
        [("button", "Order"), ("link", "Oldest")],
    ),
}


@pytest.mark.parametrize(("html", "controls"), CONTROLS.values(), ids=CONTROLS)
def test_controls_without_a_role(show, html, controls):
    assert summary(show(html + LISTEN)) == controls


def test_a_drawn_select_is_named_by_its_caption_and_holds_what_it_shows(show):
    [select] = show("<div><span>Fruit</span><div data-on=mousedown>Pear ▾</div></div>" + LISTEN)
    assert (select.description.role, select.description.name, select.value) == ("combobox", "Fruit", "Pear")


def test_a_widget_over_a_hidden_select_is_one_control(show):
    [select] = show(
        "<label for=a>Fruit</label><select id=a hidden><option>Fig<option selected>Pear</select>"
        "<span><span role=combobox tabindex=0>Pear</span></span>"
    )
    assert (select.description.name, select.description.tag) == ("Fruit", "span")
    assert (select.value, select.options, select.visibility) == ("Pear", ("Fig", "Pear"), "visible")


def test_a_select_that_is_searched_holds_the_choices_beside_its_input(show):
    [select] = show(
        "<label for=a>Tags</label><div style='border:1px solid'><div>Red</div><div>Blue</div>"
        "<input id=a role=combobox style='border:0;width:2px;padding:0'></div>"
    )
    assert (select.description.name, select.value, select.visibility) == ("Tags", "Red, Blue", "visible")


def test_a_handle_on_a_track_is_a_slider(show):
    [slider] = show(
        "<p>Volume: 40%</p><div data-on=mousedown style='position:relative;width:300px;height:4px'>"
        "<i style='position:absolute;left:40%;top:-6px;width:16px;height:16px'></i></div>" + LISTEN
    )
    assert (slider.description.role, slider.description.name, slider.value) == ("slider", "Volume", "40%")


def test_rows_set_look_alikes_apart(show):
    elements = show(
        "<table><tr><td>Oslo<td>3<td><button>Edit</button><tr><td>Rome<td>5<td><button>Edit</button></table>"
        "<div><h3>Mug</h3><p><button>Buy</button></div><div><h3>Jug</h3><p><button>Buy</button></div>"
        "<div><b>Tea</b><button>Add</button><b>Milk</b><button>Add</button></div>"
    )
    assert [element.description.row for element in elements] == ["Oslo · 3", "Rome · 5", "Mug", "Jug", "Tea", "Milk"]


def test_context(show):
    elements = show(
        "<nav><a href=/help/contactUs.html rel=help class='btn css-1x2y3z'>Ask</a></nav><main><h2>Returns</h2>"
        "<form id=refundForm action=/claims><fieldset><legend>Reason</legend><label><input type=radio> Broken</label>"
        "</fieldset><p>Pay by</p><label><input type=radio name=p> Card</label><label><input type=radio name=p> Cash"
        "</label><button>Claim</button></form></main>"
    )
    ask, broken = named(elements, "Ask").description, named(elements, "Broken").description
    assert (ask.region, ask.hints) == ("nav", "help contact us")
    assert (broken.group, broken.section, broken.region) == ("Reason", "Returns", "main")
    assert broken.form == "Returns Claim refund claims"
    assert named(elements, "Cash").description.group == "Pay by"
    assert named(elements, "Claim").submits


def test_forms_without_a_form_element(show):
    user, enter, query, go = show(
        "<div><h2>Members</h2><p>User <input></p><button>Enter</button></div><div>Find <input><button>Go</button></div>"
    )
    assert user.form == enter.form != query.form == go.form
    assert user.description.form == "Members Enter"


def test_state(show):
    elements = show(
        "<input aria-label=Pin type=password value=1234><input aria-label=Town value=Oslo readonly>"
        "<fieldset disabled><button>Off</button></fieldset><a href=/a aria-current=page>Here</a>"
        "<details><summary>More</summary></details><label><input type=checkbox checked style=display:none>Wrap</label>"
    )
    pin, town, off, here, more, wrap = elements
    assert (pin.value, town.value, town.readonly, off.disabled, here.current) == ("", "Oslo", True, True, True)
    assert (more.expanded, wrap.checked, wrap.visibility) == (False, True, "visible")


def test_visibility(show):
    elements = show(
        "<button>visible</button><button hidden>hidden</button>"
        "<div style='height:0;overflow:hidden'><button>hidden</button></div>"
        "<div style=position:relative><button>covered</button><div style='position:absolute;inset:0'></div></div>"
        "<div style='height:30px;overflow:auto'><button style=margin-top:90px>offscreen</button></div>"
        "<button style=margin-top:4000px>offscreen</button>"
    )
    assert [element.visibility for element in elements] == [element.description.name for element in elements]


@pytest.mark.parametrize(
    ("html", "expected"),
    [
        ("<div>Day out</div><button>Pick a date</button>", [("combobox", "Day out")]),
        ("<label for=b>Shade</label><button id=b>Teal</button>", [("combobox", "Shade")]),
        ("<div>Gold plan</div><button>Select</button>", [("button", "Select")]),
        ("<div style='cursor: pointer'><i class=checkbox></i> Insured</div>", [("checkbox", "Insured")]),
        ("<p><input><br>Town</p><p><input><br>County</p>", [("textbox", "Town"), ("textbox", "County")]),
        ("<p>Your code</p><input maxlength=1 size=1><input maxlength=1>", [("textbox", "Your code"), ("textbox", "")]),
    ],
)
def test_controls_that_only_their_surroundings_explain(show, html, expected):
    assert summary(show(html)) == expected
