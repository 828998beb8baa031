"""The page scripts over random nestings of what pages are built from, and over elements that cannot be read."""

import json
import os
import random

import pytest

from webhand.browser import frames, scripts
from webhand.core.actions import Click, Hover
from webhand.extraction import lists_on
from webhand.extraction.answering.passages import passages_of

SEEDS = range(int(os.environ.get("WEBHAND_NESTINGS", "20")))
STYLE = """<style>.rel { position: relative } .abs { position: absolute } .hand { cursor: pointer }
.caret::after { content: "▾" } .shut { display: none } .box { border: 1px solid; width: 300px; display: block }
.flat { display: contents } .clip { overflow: hidden; height: 0 }</style>"""
TAGS = [
    "div",
    "div",
    "span",
    "span",
    "ul",
    "li",
    "li",
    "a",
    "button",
    "label",
    "form",
    "fieldset",
    "legend",
    "table",
    "tr",
    "td",
    "th",
    "nav",
    "details",
    "summary",
    "h2",
    "p",
    "dl",
    "dt",
    "dd",
    "dialog",
    "select",
    "option",
    "input",
    "input",
    "textarea",
    "img",
    "svg",
    "slot",
    "x-box",
]
CLASSES = [
    "rel",
    "rel",
    "abs",
    "abs",
    "hand",
    "caret",
    "caret",
    "shut",
    "box",
    "flat",
    "clip",
    "dropdown",
    "checkbox",
    "btn",
    "active",
]
ROLES = [
    "button",
    "combobox",
    "listbox",
    "option",
    "menu",
    "menuitem",
    "tree",
    "treeitem",
    "grid",
    "row",
    "gridcell",
    "tab",
    "slider",
    "radiogroup",
]
NAMES = ["id", "name", "children", "parentNode", "rows", "cells", "type", "form", "control"]
WORDS = ["Save", "Town:", "Select…", "12", "Yearly figures", "×", ""]
BUILD = """
const build = ([tag, attributes, listens, shadow, parts]) => {
  const element = document.createElement(tag);
  for (const [name, value] of attributes) element.setAttribute(name, value);
  if (listens) element.addEventListener(listens, () => {});
  const inside = shadow && /^(div|span|x-box)$/.test(tag) ? element.attachShadow({ mode: shadow }) : element;
  inside.append(...parts.map((part) => (typeof part === "string" ? part : build(part))));
  return element;
};
document.body.replaceChildren(...arguments[0].map(build));
"""
# Each is described in a look of its own, in which nothing has been worked out yet.
DESCRIBE_EACH = """
const [eyes, reach] = ["eyes", "executor/reach"].map(document[Symbol.for("webhand.modules")].use);
const entries = arguments[0].map(eyes.inspectKey);
for (const key of arguments[0]) eyes.target(key), eyes.cardCells(key), reach.aim(key, true, false);
return entries;
"""


def nesting(chance, depth):
    """A tag, its attributes, the event that it listens for, its shadow root's mode, and what it holds."""
    if depth and chance.random() < 0.25:  # a menu: its title, then its list
        title = ["span", [("class", chance.choice(CLASSES))], "", "", [chance.choice(WORDS)]]
        items = ["ul", [("class", "abs")], "", "", [nesting(chance, depth - 1) for _ in range(chance.randint(1, 2))]]
        return ["li", [("class", "rel")], chance.choice(["", "mouseenter"]), "", [title, items]]
    offered = {
        "class": (0.7, " ".join(chance.sample(CLASSES, 2))),
        "role": (0.15, chance.choice(ROLES)),
        "type": (0.4, chance.choice(["checkbox", "radio", "file", "submit", "range"])),
        **{name: (0.2, chance.choice(NAMES)) for name in ("id", "name", "for", "aria-labelledby", "aria-controls")},
        **dict.fromkeys(("contenteditable", "draggable", "aria-haspopup", "aria-checked"), (0.06, "true")),
        "tabindex": (0.1, "0"),
        "href": (0.5, "#"),
    }
    parts = [
        nesting(chance, depth - 1) if depth and chance.random() < 0.7 else chance.choice(WORDS)
        for _ in range(chance.randint(0, 3))
    ]
    attributes = [(name, value) for name, (odds, value) in offered.items() if chance.random() < odds]
    listens, shadow = chance.choice(["", "", "", "click", "mouseover"]), chance.choice([*[""] * 8, "open", "closed"])
    return [chance.choice(TAGS), attributes, listens, shadow, parts]


def test_random_nestings_are_read_whole_and_alike_in_any_order(stage):
    page, driver = stage.page, stage.driver
    stage.open(f"{STYLE}<body>")
    scripts.call(driver, "executor/reach", "elementAt", 0, 0)
    listed = 0
    for seed in SEEDS:
        chance = random.Random(seed)
        driver.execute_script(BUILD, [nesting(chance, 5) for _ in range(4)])
        observation = page.observe()
        assert not observation.notices, f"seed {seed}"
        page.find_text("Yearly")
        page.call("shown", "text")
        passages_of(page)
        lists_on(page)
        entries = driver.execute_script(scripts.ISOLATED + DESCRIBE_EACH, [one.key for one in observation.elements])
        alone = [page.parse_element(entry, 0).description for entry in entries]
        assert alone == [one.description for one in observation.elements], f"seed {seed}"
        listed += len(alone)
    assert listed > 5 * len(SEEDS)


def test_a_menu_within_a_menu_is_followed_to_its_item(stage):
    def menu(title, items):
        return f"<div class=menu><b>{title}</b><div class=list>{items}</div></div>"

    stage.open(
        "<style>.menu { position: relative; width: 6em } b { display: block } b::after { content: '▸' }"
        ".list { display: none; position: absolute; left: 100%; top: 0 } .menu:hover > .list { display: block }</style>"
        + menu("File", menu("Export", menu("Sheet", "<button onclick='seen = 1'>Wide</button>")))
    )
    for title in ("File", "Export", "Sheet"):
        stage.do(Hover(target=stage.target(title)))
    stage.do(Click(target=stage.target("Wide")))
    assert stage.seen == 1


@pytest.mark.parametrize("broken", ["type", "value", "form"])
def test_an_element_that_cannot_be_read_costs_only_itself(stage, broken):
    stage.open("<label>Town <input></label><label>Bad <input id=bad></label><button>Send</button>")
    spoil = f"Object.defineProperty(document.getElementById('bad'), {json.dumps(broken)}, {{ get() {{ throw 1 }} }})"
    stage.driver.execute_script(scripts.ISOLATED + spoil)
    observation = stage.page.observe()
    assert [one.description.name for one in observation.elements if one.description.name != "Bad"] == ["Town", "Send"]
    assert observation.notices == (frames.FAULTY,)
    stage.do(stage.typing("Ludlow", "Town"))
