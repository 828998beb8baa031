"""From the stream of what happened in the browser to the few steps that the person meant."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from typing import Any, TypeAlias

from webhand.automation.format import Pause
from webhand.automation.from_run import is_password
from webhand.automation.text_edits import edits_of
from webhand.core import actions
from webhand.core.actions import Action
from webhand.core.i18n import tr
from webhand.core.targets import Frame, Point, Target
from webhand.policy.risks import risk_of_agreeing

Message: TypeAlias = dict[str, Any]
"""A report from resources/scripts/recorder, or from the browser around the page."""

ENTER_CODE = tr("Type the one-time code into the page, then continue.")


@dataclass(frozen=True)
class _Line:
    step: Action | Pause
    key: str = ""
    """The node that it was done to."""
    id: str = ""
    """The press of the mouse button that it came from."""
    visit: str = ""
    """The visit to a field that it was part of. The field's value replaces the whole visit."""
    focuses: bool = False
    """It is a click that may have done no more than put the cursor in a field."""
    picked: bool = False
    """Its value was picked from a list."""


def transcribe(
    messages: Sequence[Message], start: str, first_tabs: Sequence[str], open_tabs: Collection[str]
) -> tuple[str, list[Action | Pause]]:
    """The address to start from, and the steps, with passwords still plain. The shown tab is first of `first_tabs`."""
    steps = _Transcript(messages, first_tabs, open_tabs).steps()
    # A blank tab or the demo shop was only on the way there.
    if not start.startswith("http") and steps and isinstance(first := steps[0], actions.GoTo):
        return str(first.value), steps[1:]
    return start, steps


class _Transcript:
    def __init__(self, messages: Sequence[Message], first_tabs: Sequence[str], open_tabs: Collection[str]) -> None:
        self._messages = [message for message in messages if message["kind"] != "frame"]
        self._frames = {message["child"]: message for message in messages if message["kind"] == "frame"}
        self._lines: list[_Line] = []
        self._paths: list[str] = []
        self._older_tabs = first_tabs[1:]
        self._tabs = [first_tabs[0]]
        """The tabs that a replay has open at this point. It starts with one, and follows those that pages open."""
        self._tab = first_tabs[0]
        self._last_news = {message["tab"]: place for place, message in enumerate(self._messages)}
        self._open_tabs = open_tabs

    def steps(self) -> list[Action | Pause]:
        for place, message in enumerate(self._messages):
            self._leave_closed_tabs(place)
            self._hear(message, self._messages[place + 1 : place + 2])
        following = [*(line.step for line in self._lines[1:]), None]
        return [line.step for line, after in zip(self._lines, following, strict=False) if _matters(line, after)]

    def _hear(self, message: Message, upcoming: Sequence[Message]) -> None:
        match message:
            case {"kind": "opened", "tab": tab}:
                if tab not in (*self._tabs, *self._older_tabs):
                    self._open(tab)
            case {"kind": "new_tab", "tab": tab}:
                self._add(actions.NewTab())
                self._open(tab)
            case {"kind": "close_tab", "tab": tab}:
                self._close(message)
            case {"kind": "download"}:
                if isinstance(click := self._last(), actions.Click) and isinstance(click.target, Target):
                    self._lines[-1] = _Line(actions.Download(target=click.target))
            case {"kind": "files", "paths": paths}:
                # A replay downloads a file of its own, and must not send this one again.
                has_downloaded = any(isinstance(line.step, actions.Download) for line in self._lines)
                self._paths = [actions.DOWNLOADED_FILE] if has_downloaded and message.get("is_last_download") else paths
                # A field that is not in the page announces nothing, so its button stands for it.
                if not any(each["kind"] == "upload" for each in upcoming) and isinstance(self._last(), actions.Click):
                    self._upload(actions.target_of(self._lines.pop().step))  # type: ignore[arg-type]
            case _:
                self._go_to_tab(message)
                self._hear_in_tab(message)

    def _hear_in_tab(self, message: Message) -> None:
        match message:
            case {"kind": "address", "url": url}:
                if self._last() == actions.NewTab():
                    self._lines[-1] = _Line(actions.NewTab(value=url))
                else:
                    self._add(actions.GoTo(value=url))
            case {"kind": "link_in_tab", "url": url}:
                self._add(actions.NewTab(value=url))
            case {"kind": "navigate", "way": way}:
                self._add(actions.Navigate(way=way))
            case {"kind": "dialog", "accept": accept}:
                risk = risk_of_agreeing(message.get("question", "")) if accept else None
                self._add(actions.AnswerDialog(accept=accept, value=message.get("reply"), risk=risk))
            case {"kind": "cancel", "visit": visit}:
                self._lines = [line for line in self._lines if line.visit != visit]
            case {"kind": "key", "keys": keys}:
                self._press(tuple(keys), message)
            case {"target": _}:
                self._hear_of_element(message, self._target(message["target"], message))

    def _hear_of_element(self, message: Message, target: Target) -> None:
        match message:
            case {"kind": "click"}:
                self._add(actions.Click(target=target), message)
            case {"kind": "double_click", "key": key}:
                for _ in range(2):
                    if isinstance(self._last(), actions.Click) and self._lines[-1].key == key:
                        self._lines.pop()
                self._add(actions.Click(target=target, how="double"), message)
            case {"kind": "right_click"}:
                self._add(actions.Click(target=target, how="right"))
            case {"kind": "hover"}:
                self._add(actions.Hover(target=target))
            case {"kind": "drag", "id": press, "to": to}:
                self._forget(press)
                self._add(actions.Drag(target=target, to=Point(**to) if "x" in to else self._target(to, message)))
            case {"kind": "tick", "on": on, "choice": choice}:
                tick = actions.Choose(target=target, value=choice) if choice else actions.Tick(target=target, on=on)
                self._set(tick, message)
            case {"kind": "item", "visit": visit, "value": value, "how": how}:
                self._lines = [line for line in self._lines if line.visit != visit or line.picked]
                self._add(actions.Choose(target=target, value=value, how=how), message)
            case {"kind": "expand", "on": on}:
                self._add(actions.Expand(target=target, on=on))
            case {"kind": "upload", "id": press}:
                button = self._forget(press)
                self._upload(button or target)
            case {"kind": "value"}:
                self._fill(target, message)

    def _fill(self, target: Target, message: Message) -> None:
        adds = message["adds"]
        self._lines = [line for line in self._lines if line.visit != message["visit"] or (adds and line.picked)]
        if message["secrecy"] == "code":
            # A code may be spread over several boxes.
            if not isinstance(self._last(), Pause):
                self._add(Pause(request=ENTER_CODE, code_field=target))
        elif message["secrecy"] == "password":
            # Frameworks copy a shown password into the attribute that can pass for a prompt.
            prompt = target.description.placeholder if is_password(target) else ""
            description = target.description.model_copy(update={"input_type": "password", "placeholder": prompt})
            hidden = target.model_copy(update={"description": description})
            self._set(actions.Type(target=hidden, value=message["value"]), message)
        elif message.get("held"):
            for edit in edits_of(target, message["held"], message["value"]):
                self._add(edit, message)
        else:
            verb = actions.Type if message["verb"] == "type" else actions.Choose
            self._set(verb(target=target, value=message["value"]), message)

    def _press(self, keys: tuple[str, ...], message: Message) -> None:
        typed = self._last()
        sends = keys == ("Enter",) and isinstance(typed, actions.Type) and self._lines[-1].key == message.get("key")
        if sends and isinstance(typed, actions.Type) and not typed.submit:
            sent = typed.model_copy(update={"submit": True})
            self._lines[-1] = replace(self._lines[-1], step=sent, visit=message.get("visit", ""))
        else:
            target = self._target(message["target"], message) if "target" in message else None
            self._add(actions.Press(keys=keys, target=target), message)

    def _upload(self, target: Target | None) -> None:
        paths, self._paths = self._paths, []
        if target and paths:
            self._add(actions.Upload(target=target, value="\n".join(paths)))

    def _set(self, action: Action, message: Message) -> None:
        """A control that is set twice running is set once."""
        last = self._last()
        is_setting = isinstance(last, actions.Type | actions.Choose | actions.Tick) and not getattr(
            last, "submit", False
        )
        if is_setting and self._lines[-1].key == message["key"] and not message.get("adds"):
            self._lines.pop()
        self._add(action, message)

    def _add(self, step: Action | Pause, message: Message | None = None) -> None:
        about = {name: told for name, told in (message or {}).items() if name in _Line.__dataclass_fields__}
        self._lines.append(_Line(**{**about, "step": step}))

    def _last(self) -> Action | Pause | None:
        return self._lines[-1].step if self._lines else None

    def _forget(self, press: str) -> Target | None:
        """Take back the click that turned out to begin something else, and return its target."""
        if not (press and self._lines and self._lines[-1].id == press):
            return None
        step = self._lines.pop().step
        return None if isinstance(step, Pause) else actions.target_of(step)

    def _target(self, parts: dict[str, Any], message: Message) -> Target:
        frames: list[Frame] = []
        document, unused = message["document"], dict(self._frames)
        while link := unused.pop(document, None):
            frames.insert(0, Frame(**link["step"]))
            document = link["document"]
        return Target(**parts, frames=tuple(frames), tab=self._tabs.index(self._tab))

    def _open(self, tab: str) -> None:
        if tab not in self._tabs:
            self._tabs.append(tab)
        self._tab = tab

    def _go_to_tab(self, message: Message) -> None:
        tab = message["tab"]
        if tab in self._tabs and tab != self._tab:
            self._add(actions.SwitchTab(tab=self._tabs.index(tab)))
        elif tab not in self._tabs and tab in self._older_tabs:
            self._add(actions.NewTab(value=message.get("address") or None))
        self._open(tab)

    def _close(self, message: Message) -> None:
        if message["tab"] in self._tabs and len(self._tabs) > 1:
            self._go_to_tab(message)
            self._add(actions.CloseTab())
            self._tabs.remove(self._tab)
            self._tab = self._tabs[-1]

    def _leave_closed_tabs(self, place: int) -> None:
        """A tab that closes by itself, such as a sign-in window, needs no step."""
        for tab in self._tabs[1:]:
            if tab not in self._open_tabs and self._last_news[tab] < place:
                self._tabs.remove(tab)
        if self._tab not in self._tabs:
            self._tab = self._tabs[-1]


def _matters(line: _Line, after: Action | Pause | None) -> bool:
    """A click into a field counts only if it led to a click on something else. One on a file field never does."""
    if not isinstance(line.step, actions.Click) or not isinstance(line.step.target, Target):
        return True
    return line.step.target.description.input_type != "file" and (not line.focuses or isinstance(after, actions.Click))
