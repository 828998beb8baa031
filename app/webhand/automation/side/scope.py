"""What the commands so far have settled for those that follow: the window, the frame and the variables."""

from dataclasses import dataclass, field, replace

from webhand.automation.format import Act, SavedStep
from webhand.automation.side.locators import fallbacks_of, label_of, selector_of
from webhand.automation.side.project import Command, UnmappableError
from webhand.automation.side.variables import Variables
from webhand.core.actions import SwitchTab
from webhand.core.i18n import tr
from webhand.core.targets import Description, Query, Selector, Target


@dataclass(frozen=True, slots=True)
class Place:
    """A window is known by a number that counts up as windows open."""

    windows: tuple[int, ...] = (0,)
    window: int = 0
    frames: tuple[Selector, ...] = ()


@dataclass(slots=True)
class Scope:
    base_url: str
    variables: Variables
    place: Place = Place()
    shown: int | None = 0
    """The window that webhand is in, if that is known. Unlike Selenium, it follows one that opens."""
    handles: dict[str, int] = field(default_factory=dict)
    is_conditional: bool = False
    """Whether the command is one that may run twice, or never."""
    remarks: list[str] = field(default_factory=list)
    """How the steps for the current command differ from it."""
    _opened: int = 0

    def move(self, **changes: object) -> None:
        self.place = replace(self.place, **changes)  # type: ignore[arg-type]

    def open_window(self, name: str) -> None:
        self._opened += 1
        self.shown = self.handles[name] = self._opened
        self.move(windows=(*self.place.windows, self._opened))

    def catch_up(self) -> list[SavedStep]:
        """The step, if any is needed, that takes webhand to the window that Selenium is in."""
        windows, window = self.place.windows, self.place.window
        if window == self.shown or window not in windows:
            return []
        self.shown = window
        return [Act(action=SwitchTab(tab=windows.index(window)))]

    def target(
        self, command: Command, locator: str | None = None, *, label: str = "{label}", **query: object
    ) -> Target:
        """With a `locator`, in place of the command's own, there are no fallbacks."""
        if self.place.window not in self.place.windows:
            raise UnmappableError(tr("Its window has been closed, and no other has been selected."))
        selector = selector_of(command.target if locator is None else locator, self.variables)
        fallbacks = fallbacks_of(command, self.variables) if locator is None else ()
        name = label.replace("{label}", label_of((selector, *fallbacks)))
        found = Query.model_validate(
            {"selector": selector, "fallbacks": fallbacks, "frames": self.place.frames, **query}
        )
        return Target(description=Description(role="element", name=name), locators=(), query=found)
