"""A saved target in the row of the record that this run's values name, such as the person who was searched for."""

from collections.abc import Sequence
from contextlib import suppress

from webhand.automation.format import Act, Automation
from webhand.automation.step_tree import StepPath, walk
from webhand.automation.variables import default_text
from webhand.browser.identity import same_control
from webhand.browser.page import Page
from webhand.browser.records import AROUND_THE_CONTENT, Hit, cells_of, destination, hits_in, key_from, rows_named
from webhand.core.actions import Type
from webhand.core.errors import AmbiguousStepError, SetupError, TargetMissingError
from webhand.core.i18n import tr
from webhand.core.interaction import Person
from webhand.core.observations import Element
from webhand.core.targets import Description, RecordKey, Target
from webhand.core.values import Value, Values, holds_secret
from webhand.text.matching import nearest

MOST_CHOICES = 9


class RecordNotFoundError(TargetMissingError):
    def __init__(self, name: str, near: Sequence[str] = ()) -> None:
        nearby = tr("The nearest are: {listed}.", listed="; ".join(near)) if near else ""
        message = tr("No record here is called “{name}”, so I did nothing.", name=name)
        super().__init__(f"{message} {nearby}".strip())


class NamesakesError(AmbiguousStepError):
    def __init__(self, name: str, count: int) -> None:
        super().__init__(
            tr(
                "{count} records are called “{name}”, so I did nothing. Give its number, or do it by hand.",
                count=count,
                name=name,
            )
        )


def typed_texts(automation: Automation) -> list[str]:
    """What the steps type when every variable has its default."""
    defaults = Values({name: default_text(default) for name, default in automation.variables.items()})
    texts = []
    for _, step in walk(automation.steps, enabled_only=True):
        if isinstance(step, Act) and isinstance(step.action, Type) and not holds_secret(step.action.value):
            with suppress(SetupError):
                texts.append(defaults.resolve(step.action.value))
    return list(dict.fromkeys(filter(None, texts)))


class RecordFinder:
    """One for each run."""

    def __init__(self, page: Page, person: Person, automation: Automation) -> None:
        self._page = page
        self._person = person
        self._automation = automation
        self._defaults = Values({name: default_text(default) for name, default in automation.variables.items()})
        self._values = Values()
        self._typed: dict[str, str] = {}
        """What went into the last form when the automation was made, each with what goes in this time."""

    def move_to(self, position: StepPath, values: Values) -> None:
        """The typing is read from the steps and not watched, because a run may start after it."""
        self._values, self._typed, form = values, {}, None
        for path, step in walk(self._automation.steps):
            typing = step.action if path < position and isinstance(step, Act) else None
            if not isinstance(typing, Type) or not isinstance(typing.target, Target) or holds_secret(typing.value):
                continue
            if form != typing.target.description.form:
                form, self._typed = typing.target.description.form, {}
            with suppress(SetupError):  # A variable need not have a default.
                self._typed[self._defaults.resolve(typing.value)] = values.resolve(typing.value)

    def key_of(self, saved: Target) -> RecordKey | None:
        """Its own key or, for a recorded target, one made of the typed values that its row or name repeats."""
        about = saved.description
        if saved.record or about.role == "text" or about.region in AROUND_THE_CONTENT:
            return saved.record
        # Beside other fields, a short text such as a quantity equals a cell by chance.
        typed = [old for old in self._typed if len(self._typed) == 1 or len(old) > 2]
        # The only result of a search may be a card, which has a heading and no row.
        around = cells_of(about.row) or [about.section] * (about.role in ("button", "link") and about.section in typed)
        for own_name, cells in ((True, [about.name] * (about.role == "link")), (False, around)):
            found = zip(typed, hits_in(cells, typed), strict=True)
            hits: dict[Value, Hit] = {old: hit for old, hit in found if hit and hit.fit != "words"}
            if any(old in hits and self._typed[old] != old for old in typed):
                return key_from(hits, own_name=own_name)
        return None

    def names(self, key: RecordKey) -> list[str]:
        """A literal follows the typing that it repeats, which may have become a variable since."""
        return [self._typed.get(one, one) if isinstance(one, str) else self._values.resolve(one) for one in key.values]

    def matches(self, saved: Description, key: RecordKey, elements: Sequence[Element]) -> list[Element]:
        """The controls like the saved one that are in the named record. Links to one address count once."""
        found = rows_named(self._rows(saved, key, elements), self.names(key), key.fit, leading=key.leading)
        found = [each for each in found if each.visibility != "hidden"] or found
        return list({destination(each): each for each in reversed(found)}.values())[::-1]

    def row_named(self, key: RecordKey, elements: Sequence[Element]) -> str:
        """The text of the one row that is named, whatever controls it has now."""
        rows = {each.description.row: cells_of(each.description.row) for each in elements}
        named = rows_named(rows, self.names(key), key.fit, leading=key.leading)
        return named[0] if len(named) == 1 and not key.own_name else ""

    def one_of(self, found: Sequence[Element], key: RecordKey) -> Element:
        if len(found) == 1:
            return found[0]
        name, choices = " ".join(self.names(key)), found[:MOST_CHOICES]
        self._page.outline(choices)
        try:
            rows = [each.description.row or each.description.label for each in choices]
            picked = self._person.pick(tr("Which one is the “{name}” that you mean?", name=name), rows)
        finally:
            self._page.outline(())
        if picked is None:
            raise NamesakesError(name, len(found))
        return choices[picked]

    def not_found(self, saved: Description, key: RecordKey, elements: Sequence[Element]) -> TargetMissingError:
        name = " ".join(self.names(key))
        cells = (cell for row in self._rows(saved, key, elements).values() for cell in row)
        return RecordNotFoundError(name, nearest(name, cells, limit=3, least=0.6))

    def _rows(self, saved: Description, key: RecordKey, elements: Sequence[Element]) -> dict[Element, Sequence[str]]:
        if key.own_name:
            kind = (saved.role, saved.tag, saved.region)
            alike = [e for e in elements if (e.description.role, e.description.tag, e.description.region) == kind]
            return {each: [each.description.name] for each in alike}
        alike = [each for each in elements if same_control(saved, each.description)]
        if len(alike) == 1:
            heading = [alike[0].description.section] * (not saved.row and saved.section in key.values)
            return {alike[0]: heading + self._page.cells_around(alike[0])}
        return {each: cells_of(each.description.row) for each in alike}
