"""Pages, and seeded redesigns of them, for benchmarks/healing.py. `data-truth` says what each control really is."""

import random
import tomllib
from dataclasses import dataclass, field
from html import escape
from pathlib import Path

MUTATIONS = ("ids", "classes", "nesting", "order", "wording", "removal")
FIELD_LAYOUTS = (
    "<div class='{style}'>{label} {control}</div>",
    "<div class='{style}'><div>{label}</div><div><span>{control}</span></div></div>",
    "<ul><li class='{style}'>{label}<br>{control}</li></ul>",
    "<table><tr><th>{label}</th><td class='{style}'>{control}</td></tr></table>",
)
OTHER_TICKS = ("Share my details with partners", "This is a gift", "Add insurance")
# Look-alikes that a redesign adds in other forms.
DECOYS = (
    "<form role=search><input type=search aria-label='Search'> <button>Go</button></form>",
    "<form><h3>Hear from us</h3><input type=email name=email aria-label=Email> <button>Submit</button></form>",
    "<form><h3>Call me back</h3><label>Name <input name=name></label><label>Phone <input type=tel name=phone></label>"
    "<button>Send</button></form>",
)


def load_pages(name):
    return tomllib.loads(Path(__file__).with_name(f"{name}.toml").read_text(encoding="utf-8"))["pages"]


def targets_of(page):
    """What an automation of the page uses, in order."""
    fields = [f"field{number}" for number, each in enumerate(page.get("fields", ())) if each.get("used", True)]
    buttons = [f"row{number + 1}-{number}" for number, _ in enumerate(page.get("row_buttons", ()))]
    links = [f"link{number}" for number, _ in enumerate(page.get("links", ()))]
    return [*fields, *buttons, *links, *(["submit"] if fields else [])]


def chosen_value(page, truth):
    return page["fields"][int(truth[5:])].get("options", [""])[-1] if truth.startswith("field") else ""


@dataclass
class Design:
    """The page as first built, or with some of the mutations."""

    page: dict
    mutations: frozenset = frozenset()
    chance: random.Random = field(default_factory=lambda: random.Random(0))

    def __post_init__(self):
        self.removed = self.chance.choice(targets_of(self.page)) if "removal" in self.mutations else None
        self._replaced = self.chance.random() < 0.7  # by something else, under the same id
        self._layout = self.chance.choice(FIELD_LAYOUTS[1:]) if "nesting" in self.mutations else FIELD_LAYOUTS[0]

    def html(self):
        body = self._form() if "fields" in self.page else self._rows()
        if "nesting" in self.mutations:
            body = f"<section><div class='{self._class('panel')}'>{body}</div></section>"
        decoy = self.chance.choice(DECOYS) if self.mutations & {"nesting", "order"} else ""
        around = self.chance.choice(("footer", "aside", "section"))
        return (
            "<!doctype html><meta charset=utf-8><header><nav><a href=/home>Home</a> <a href=/about>About</a></nav>"
            f"</header><main><h1>{self._words(self.page['title'])}</h1>{body}<p>{self._links()}</p></main>"
            f"<{around}>{decoy}</{around}>"
        )

    def _form(self):
        fields = self._ordered([self._field(number, each) for number, each in enumerate(self.page["fields"])])
        truth, words = self._fate("submit", self.page["submit"], self.page["other_buttons"])
        attributes = f"id={self._id('go')} class='{self._class('primary')}' data-truth={truth}"
        return f"<form>{''.join(fields)}{f'<button {attributes}>{words}</button>' if words else ''}</form>"

    def _field(self, number, spec):
        others = OTHER_TICKS if spec["kind"] == "checkbox" else self.page["other_fields"]
        truth, words = self._fate(f"field{number}", spec["words"], others)
        if not words:
            return ""
        name = self._id(f"f{'abcdefghijk'[number]}")
        attributes = f"id={name} name={name} class='{self._class('control')}' data-truth={truth}"
        kind = "text" if truth == "other" and spec["kind"] in ("select", "date", "password") else spec["kind"]
        options = "".join(f"<option>{option}</option>" for option in spec.get("options", ()))
        controls = {
            "select": f"<select {attributes}>{options}</select>",
            "textarea": f"<textarea {attributes}></textarea>",
        }
        control = controls.get(kind, f"<input type={kind} {attributes}>")
        return self._layout.format(
            style=self._class("field"), label=f"<label for={name}>{words}</label>", control=control
        )

    def _rows(self):
        labels = [self._words(words) for words in self.page["row_buttons"]]
        cards = "nesting" in self.mutations
        rows = []
        for number, cells in enumerate(self.page["rows"]):
            if not str(self.removed).startswith(f"row{number}-"):
                buttons = [
                    f"<button class='{self._class('act')}' data-truth=row{number}-{place}>{label}</button>"
                    for place, label in enumerate(labels)
                ]
                parts = [*cells, " ".join(self._ordered(buttons))]
                rows.append("".join(f"<div>{part}</div>" if cards else f"<td>{part}</td>" for part in parts))
        row, table = ("<li>{}</li>", "<ul>{}</ul>") if cards else ("<tr>{}</tr>", "<table>{}</table>")
        return table.format("".join(map(row.format, self._ordered(rows))))

    def _links(self):
        links = []
        for number, link in enumerate(self.page.get("links", ())):
            truth, words = self._fate(f"link{number}", link["words"], link["others"])
            name = self._id(f"l{'abc'[number]}")
            links += [f"<a id={name} href=/{name} data-truth={truth}>{words}</a>"] if words else []
        return " ".join(self._ordered(links))

    def _fate(self, truth, wordings, others):
        if truth != self.removed:
            return truth, self._words(wordings)
        return "other", escape(self.chance.choice(others)) if self._replaced and others else ""

    def _words(self, wordings):
        reworded = "wording" in self.mutations and self.chance.random() < 0.6
        return escape(self.chance.choice(wordings[1:]) if reworded else wordings[0])

    def _id(self, name):
        return self._invented() if "ids" in self.mutations else name

    def _class(self, name):
        return self._invented() if "classes" in self.mutations else name

    def _invented(self):
        return "".join(self.chance.choices("bcdfghjklmnpqrstvwxz", k=6))

    def _ordered(self, parts):
        return self.chance.sample(parts, len(parts)) if "order" in self.mutations else parts


def redesign(page, seed):
    """Each mutation with an even chance, and at least one."""
    chance = random.Random(seed)
    mutations = {name for name in MUTATIONS if chance.random() < 0.5} or {chance.choice(MUTATIONS)}
    return Design(page, frozenset(mutations), chance)
