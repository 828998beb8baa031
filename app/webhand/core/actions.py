"""Everything that webhand can do to a page. Each action's class has its fields, its wording and its Selenium code.

Its stored form and its call (`core/calls.py`) follow from the fields. `executor/handlers.py` performs it.
"""

from abc import abstractmethod
from typing import Annotated, Literal, TypeAlias

from pydantic import Field

from webhand.core import codegen
from webhand.core.codegen import fill_code, find_code, literal, value_code
from webhand.core.errors import StepError
from webhand.core.file_patterns import ORIGINAL_NAME, Filing, spell_name
from webhand.core.i18n import tr, translatable
from webhand.core.record import Record
from webhand.core.risks import Risk
from webhand.core.targets import Point, Target
from webhand.core.values import Value, spell

Spot: TypeAlias = Target | Point
Direction: TypeAlias = Literal["up", "down", "left", "right", "top", "bottom"]
LONGEST_WAIT = 3600.0
DOWNLOADED_FILE = "the downloaded file"
"""In place of a path, it means the file that the run downloaded last."""


class BaseAction(Record):
    do: str
    """Its name, in files and in calls."""

    @abstractmethod
    def words(self) -> str:
        """As a person would say it, such as `Type "Oslo" into City`."""

    @abstractmethod
    def statements(self) -> str:
        """Selenium that does it to a plain control, once the driver is in the target's frame."""

    def code(self) -> str:
        """What is shown before it is done. Afterwards, an `Effect` has the code for the widget that was there."""
        try:
            statements = self.statements()
        except StepError as error:  # such as a key that does not exist: the code fails as the step would
            return f"raise ValueError({literal(str(error))})"
        if (target := target_of(self)) and target.frames:
            return "\n".join([*codegen.enter_frames(target.frames), statements, codegen.LEAVE_FRAMES])
        return statements


class Click(BaseAction):
    do: Literal["click"] = "click"
    target: Spot
    how: Literal["single", "double", "right"] = "single"
    risk: Risk | None = None
    """One that the page showed when this was done, and that the target's name does not."""

    def words(self) -> str:
        return tr(_CLICKS[self.how], label=self.target.label)

    def statements(self) -> str:
        gesture = codegen.CLICKS[self.how]
        if isinstance(self.target, Point):
            return codegen.point_code(self.target, f"{gesture}()")
        element = find_code(self.target)
        return f"{element}.click()" if self.how == "single" else f"ActionChains(driver).{gesture}({element}).perform()"


class Hover(BaseAction):
    do: Literal["hover"] = "hover"
    target: Spot

    def words(self) -> str:
        return tr("Hover over {label}", label=self.target.label)

    def statements(self) -> str:
        if isinstance(self.target, Point):
            return codegen.point_code(self.target)
        return f"ActionChains(driver).move_to_element({find_code(self.target)}).perform()"


class Type(BaseAction):
    """Make a field hold the value, in place of what it held. An empty value clears it."""

    do: Literal["type"] = "type"
    target: Spot
    value: Value
    submit: bool = False
    """Press Enter afterwards, as in a search box."""
    append: bool = False
    """Keep what the field holds, and add the value after it."""
    after: str | None = None
    """Keep what the field holds, and put the value after these words of it. Empty means at its start."""
    replaces: str = ""
    """Keep what the field holds but for these words, which follow `after` if that is given."""
    risk: Risk | None = None
    """That of the button which Enter pressed when this was done."""

    @property
    def edits_within(self) -> bool:
        return self.after is not None or bool(self.replaces)

    def words(self) -> str:
        parts = {"value": spell(self.value).strip(), "label": self.target.label}
        if self.replaces and self.value == "":
            return tr('Take "{old}" out of {label}', old=self.replaces, label=self.target.label)
        if self.replaces:
            return tr('Replace "{old}" with "{value}" in {label}', old=self.replaces, **parts)
        if self.after:
            return tr('Add "{value}" after "{words}" in {label}', words=self.after, **parts)
        if self.after == "":
            return tr('Add "{value}" to the start of {label}', **parts)
        if self.append:
            return tr('Add "{value}" to the end of {label}', value=spell(self.value).strip(), label=self.target.label)
        if self.value == "":
            return tr("Clear {label}", label=self.target.label)
        if self.submit:
            return tr('Type "{value}" into {label} and press Enter', value=spell(self.value), label=self.target.label)
        return tr('Type "{value}" into {label}', value=spell(self.value), label=self.target.label)

    def statements(self) -> str:
        enter = f"\n{find_code(self.target)}.send_keys(Keys.ENTER)" if self.submit else ""
        if self.edits_within:
            field, kept = find_code(self.target), literal(self.after or "")
            old = literal(" ".join(filter(None, [self.after, self.replaces])))
            new = f"{kept} + {literal(' ' if self.after and self.replaces else '')} + {value_code(self.value)}"
            edited = f'{field}.get_property("value").replace({old}, {new}, 1)'
            return f"{field}.send_keys({', '.join(map(codegen.key_code, codegen.SELECT_ALL))}, {edited}){enter}"
        if self.append:
            return f"{find_code(self.target)}.send_keys({value_code(self.value)}){enter}"
        return fill_code(self.target, self.value) + enter


class Choose(BaseAction):
    """Pick the value in a list, radio group, calendar or slider."""

    do: Literal["choose"] = "choose"
    target: Target
    value: Value
    how: Literal["set", "add", "remove"] = "set"
    """In a tag picker or a list that allows several, `add` and `remove` leave the other choices as they are."""

    def words(self) -> str:
        if self.how == "add":
            return tr('Add "{value}" to {label}', value=spell(self.value), label=self.target.label)
        if self.how == "remove":
            return tr('Remove "{value}" from {label}', value=spell(self.value), label=self.target.label)
        about = self.target.description
        place = about.group if about.role == "radio" else self.target.label if about.role == "gridcell" else about.label
        return _inside(tr('Choose "{value}"', value=spell(self.value)), place)

    def statements(self) -> str:
        if self.how == "remove":
            return f"Select({find_code(self.target)}).deselect_by_visible_text({value_code(self.value)})"
        return fill_code(self.target, self.value)


class Tick(BaseAction):
    do: Literal["tick"] = "tick"
    target: Target
    on: bool = True

    def words(self) -> str:
        return tr("Tick {label}", label=self.target.label) if self.on else tr("Untick {label}", label=self.target.label)

    def statements(self) -> str:
        return f"box = {find_code(self.target)}\nif {'not ' if self.on else ''}box.is_selected():\n    box.click()"


class Expand(BaseAction):
    """Open or close a branch of a tree, a section or a drop-down."""

    do: Literal["expand"] = "expand"
    target: Target
    on: bool = True

    def words(self) -> str:
        return (
            tr("Expand {label}", label=self.target.label)
            if self.on
            else tr("Collapse {label}", label=self.target.label)
        )

    def statements(self) -> str:
        state = f'control.get_attribute("aria-expanded") != "{str(self.on).lower()}"'
        return f"control = {find_code(self.target)}\nif {state}:\n    control.click()"


class Press(BaseAction):
    """Press keys together, such as `("Control", "a")`, in the target or wherever the focus is."""

    do: Literal["press"] = "press"
    keys: tuple[str, ...]
    """Names as in the DOM's `KeyboardEvent.key`."""
    target: Target | None = None
    risk: Risk | None = None
    """That of the button which the keys pressed when this was done."""

    def words(self) -> str:
        keys = "+".join("Space" if key == " " else key for key in self.keys)
        return _inside(tr("Press {keys}", keys=keys), self.target.label if self.target else "")

    def statements(self) -> str:
        keys = [codegen.key_constant(key) for key in self.keys]
        if self.target is None:
            return codegen.chord_code(keys)
        return f"{find_code(self.target)}.send_keys({', '.join(map(codegen.key_code, keys))})"


class Drag(BaseAction):
    do: Literal["drag"] = "drag"
    target: Spot
    to: Spot

    def words(self) -> str:
        return tr("Drag {label} to {place}", label=self.target.label, place=self.to.label)

    def statements(self) -> str:
        return f"ActionChains(driver).drag_and_drop({find_code(self.target)}, {find_code(self.to)}).perform()"


class Scroll(BaseAction):
    """Scroll the page, or the container that is or holds the target. With no direction, bring the target into view."""

    do: Literal["scroll"] = "scroll"
    direction: Direction | None = "down"
    target: Spot | None = None

    def words(self) -> str:
        if self.target and not self.direction:
            return tr("Scroll to {label}", label=self.target.label)
        return _inside(tr(_WAYS[self.direction or "down"]), self.target.label if self.target else "")

    def statements(self) -> str:
        to_target = self.target and not self.direction
        script = codegen.SCROLL_INTO_VIEW if to_target else codegen.scroll_script(self.direction or "down")
        return f"driver.execute_script({literal(script)}{f', {find_code(self.target)}' if self.target else ''})"


class Upload(BaseAction):
    do: Literal["upload"] = "upload"
    target: Target
    value: Value
    """The path of the file, or of several on a line each."""

    def words(self) -> str:
        files = ", ".join(path if path == DOWNLOADED_FILE else f'"{path}"' for path in spell(self.value).split("\n"))
        return tr("Upload {files} with {label}", files=files, label=self.target.label)

    def statements(self) -> str:
        return f"{find_code(self.target)}.send_keys({value_code(self.value)})"


class Download(BaseAction):
    """Click the target and wait until the file that it starts has been saved."""

    do: Literal["download"] = "download"
    target: Target
    filing: Filing | None = None
    """Without it, the file stays where the browser saves it."""

    def words(self) -> str:
        return _named(tr("Download {label}", label=self.target.label), self.filing)

    def statements(self) -> str:
        return f"{find_code(self.target)}.click()"


class SaveAs(BaseAction):
    """Name the file that was downloaded last. It keeps its ending."""

    do: Literal["save_as"] = "save_as"
    value: Value
    """The name, or a whole path."""

    def words(self) -> str:
        return f'Save the download as "{spell(self.value)}"'

    def statements(self) -> str:
        return f"# The last download is renamed to {value_code(self.value)}\npass"


class SavePdf(BaseAction):
    """Print the page to a file. Its original name is the page's title."""

    do: Literal["save_pdf"] = "save_pdf"
    filing: Filing = Filing()

    def words(self) -> str:
        return _named(tr("Save the page as PDF"), self.filing)

    def statements(self) -> str:
        return 'with open("page.pdf", "xb") as file:\n    file.write(base64.b64decode(driver.print_page()))'


class AnswerDialog(BaseAction):
    do: Literal["answer_dialog"] = "answer_dialog"
    accept: bool = True
    value: Value | None = None
    risk: Risk | None = None
    """What the page's question declared when this was done."""

    def words(self) -> str:
        if self.value is not None:
            return tr('Answer "{value}"', value=spell(self.value))
        return tr("Answer OK") if self.accept else tr("Answer Cancel")

    def statements(self) -> str:
        if not self.accept:
            return "driver.switch_to.alert.dismiss()"
        answer = "" if self.value is None else f"driver.switch_to.alert.send_keys({value_code(self.value)})\n"
        return f"{answer}driver.switch_to.alert.accept()"


class GoTo(BaseAction):
    do: Literal["go_to"] = "go_to"
    value: Value
    """The address."""

    def words(self) -> str:
        return tr("Go to {value}", value=spell(self.value))

    def statements(self) -> str:
        return f"driver.get({value_code(self.value)})"


class Navigate(BaseAction):
    do: Literal["navigate"] = "navigate"
    way: Literal["back", "forward", "reload"]

    def words(self) -> str:
        return tr(_WAYS[self.way])

    def statements(self) -> str:
        return f"driver.{codegen.NAVIGATIONS[self.way]}()"


class NewTab(BaseAction):
    do: Literal["new_tab"] = "new_tab"
    value: Value | None = None
    """The address to open in it."""

    def words(self) -> str:
        return tr("Open {value} in a new tab", value=spell(self.value)) if self.value else tr("Open a new tab")

    def statements(self) -> str:
        return 'driver.switch_to.new_window("tab")' + (f"\ndriver.get({value_code(self.value)})" if self.value else "")


class SwitchTab(BaseAction):
    do: Literal["switch_tab"] = "switch_tab"
    tab: int

    def words(self) -> str:
        return tr("Switch to tab {number}", number=self.tab + 1)

    def statements(self) -> str:
        return f"driver.switch_to.window(driver.window_handles[{self.tab}])"


class CloseTab(BaseAction):
    do: Literal["close_tab"] = "close_tab"

    def words(self) -> str:
        return tr("Close the tab")

    def statements(self) -> str:
        return f"driver.close()\n{codegen.FOLLOW_NEWEST_TAB}"


class Wait(BaseAction):
    do: Literal["wait"] = "wait"
    seconds: float = Field(ge=0, le=LONGEST_WAIT)

    def words(self) -> str:
        return tr("Wait 1 second") if self.seconds == 1 else tr("Wait {seconds} seconds", seconds=f"{self.seconds:g}")

    def statements(self) -> str:
        return f"time.sleep({self.seconds:g})"


class WaitForText(BaseAction):
    do: Literal["wait_for_text"] = "wait_for_text"
    value: Value
    seconds: float = Field(default=30, ge=0, le=LONGEST_WAIT)
    """How long to wait before giving up."""

    def words(self) -> str:
        return tr('Wait for "{value}"', value=spell(self.value))

    def statements(self) -> str:
        return codegen.awaited(f"{value_code(self.value)} in {codegen.PAGE_TEXT}", self.seconds)


Action: TypeAlias = Annotated[
    Click
    | Hover
    | Type
    | Choose
    | Tick
    | Expand
    | Press
    | Drag
    | Scroll
    | Upload
    | Download
    | SaveAs
    | SavePdf
    | AnswerDialog
    | GoTo
    | Navigate
    | NewTab
    | SwitchTab
    | CloseTab
    | Wait
    | WaitForText,
    Field(discriminator="do"),
]


def target_of(action: BaseAction) -> Target | None:
    """The element that the action is aimed at, if any."""
    target = getattr(action, "target", None)
    return target if isinstance(target, Target) else None


def value_of(action: BaseAction) -> Value | None:
    return getattr(action, "value", None)


_CLICKS = {
    "single": translatable("Click {label}"),
    "double": translatable("Double-click {label}"),
    "right": translatable("Right-click {label}"),
}
_WAYS = {
    "up": translatable("Scroll up"),
    "down": translatable("Scroll down"),
    "left": translatable("Scroll left"),
    "right": translatable("Scroll right"),
    "top": translatable("Scroll to the top"),
    "bottom": translatable("Scroll to the bottom"),
    "back": translatable("Go back"),
    "forward": translatable("Go forward"),
    "reload": translatable("Reload the page"),
}


def _inside(step: str, place: str) -> str:
    return tr("{step} in {place}", step=step, place=place) if place else step


def _named(step: str, filing: Filing | None) -> str:
    if filing and filing.name != (ORIGINAL_NAME,):
        return tr('{step}, named "{name}"', step=step, name=spell_name(filing.name))
    return step
