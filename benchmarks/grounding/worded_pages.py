"""Instructions in free wording, on small pages built from a short description.

A control is `KIND Label`, with `: a, b, c` for its options or rows. An errand is a run of `said -> meant`.
`meant` is `Label` (click or tick), `!Label` (untick), `Label = value`, `Label @ row` or `(a step with no element)`,
and ` + ` joins the actions of one sentence. `(nothing)` means that declining is right.
"""

import tomllib
from dataclasses import dataclass
from html import escape
from pathlib import Path

from webhand.core.observations import Element, Observation

FRAME = """<!doctype html><title>{title} | {site}</title>
<header><a href="/">{site}</a> <nav><a href="/news">News</a> <a href="/help">Help</a> <a href="/us">Who we are</a></nav>
<form action="/find"><input type="search" aria-label="Search"><button>Find</button></form></header>
<main><h1>{title}</h1><form>{controls}</form></main>
<footer><a href="/legal">Legal</a> <a href="/jobs">Careers</a> <a href="/contact">Contact us</a></footer>"""


@dataclass(frozen=True)
class Meant:
    label: str
    value: str | None
    row: str
    on: bool
    has_element: bool


@dataclass(frozen=True)
class WordedPage:
    html: str
    errands: list[list[tuple[str, list[Meant]]]]


def load_pages(name: str) -> list[WordedPage]:
    pages = tomllib.loads(Path(__file__).with_name(f"{name}.toml").read_text(encoding="utf-8"))["page"]
    return [
        WordedPage(
            FRAME.format(title=page["title"], site=page["site"], controls="".join(map(_control, page["controls"]))),
            [[_case(line) for line in errand] for errand in page["errands"]],
        )
        for page in pages
    ]


def _case(line: str) -> tuple[str, list[Meant]]:
    said, meant = line.split(" -> ")
    return said, [_meant(part) for part in meant.split(" + ")]


def _meant(text: str) -> Meant:
    text, _, value = text.partition(" = ")
    label, _, row = text.partition(" @ ")
    return Meant(label.strip("!()"), value or None, row, not label.startswith("!"), not label.startswith("("))


def _control(description: str) -> str:
    kind, _, rest = escape(description, quote=False).partition(" ")
    label, _, listed = rest.partition(": ")
    items = listed.split(", ")
    match kind:
        case "select":
            return f"<p><label>{label} <select>{''.join(f'<option>{item}' for item in items)}</select></label>"
        case "radio":
            radios = "".join(f'<label><input type="radio" name="r"> {item}</label>' for item in items)
            return f"<fieldset><legend>{label}</legend>{radios}</fieldset>"
        case "rows":
            buttons = "".join(f'<button type="button">{name}</button>' for name in label.split(", "))
            return f"<ul>{''.join(f'<li><span>{item}</span> {buttons}' for item in items)}</ul>"
        case "tick" | "ticked":
            return f'<p><label><input type="checkbox" {"checked" * (kind == "ticked")}> {label}</label>'
        case "pick":
            return f'<div role="combobox" tabindex="0" aria-label="{label}">Select…</div>'
        case "area":
            return f"<p><label>{label} <textarea></textarea></label>"
        case "submit" | "button":
            return f'<p><button type="{kind}">{label}</button>'
        case "icon":
            return f'<button type="button" aria-label="{label}"><svg width="16" height="16"></svg></button>'
        case "link":
            return f'<p><a href="/{len(label)}">{label}</a>'
        case _:
            return f'<p><label>{label} <input type="{kind}"></label>'


def element_meant(meant: Meant, observation: Observation) -> Element:
    elements = observation.elements
    (element,) = (one for one in elements if one.description.name == meant.label and meant.row in one.description.row)
    return element
