"""Fields that take typed text: plain, masked, controlled by a framework, committed on leaving, or rich."""

from contextlib import suppress
from dataclasses import replace

from selenium.common.exceptions import StaleElementReferenceException
from selenium.webdriver import Keys

from webhand.core.errors import StepError
from webhand.core.i18n import tr
from webhand.executor.gestures import SECOND_THOUGHTS, Gestures, Node, Wanted
from webhand.executor.widgets import keyboard
from webhand.executor.widgets.autocomplete import Suggestions
from webhand.executor.widgets.widget import Widget

# Many fields take their value only on losing the focus. Getting it back lets "press Enter" follow.
COMMIT = "arguments[0].blur(); arguments[0].focus()"
CARET_TO_END = "arguments[0].focus(); getSelection().modify('move', 'forward', 'documentboundary')"
LONGEST_QUOTE = 80


def fill(gestures: Gestures, widget: Widget, wanted: Wanted, *, leave: bool) -> str:
    wanted = _fit_for(widget, wanted)
    field, suggestions = widget.node, Suggestions(gestures, widget, wanted)
    if widget.kind == "rich_text":
        gestures.click(field)  # editors keep their own idea of the caret
    # A field that came with the focus may be an in-place editor, which closes when it loses it.
    commits = leave and (not widget.focused or (widget.suggests and widget.type != "search"))
    commits_at_once = commits and not widget.suggests
    shown = ""
    for way in keyboard.ways_to_type(wanted.text, gestures.attempts, is_empty=widget.is_empty):
        way(gestures, field, wanted)
        try:
            reacted = gestures.ask("widgets", "reacted", field, commits_at_once)
        except StaleElementReferenceException:  # the page draws the field anew for every key
            if keyboard.holds(_read(gestures, field), wanted.text):
                return ""
            raise
        may_suggest = (reacted or widget.suggests) and widget.kind == "text"
        if leave and may_suggest and (chosen := suggestions.take_match()) is not None:
            return chosen
        if commits_at_once and not reacted:
            gestures.note_script(COMMIT, field)
        elif commits:
            gestures.script(COMMIT, field)
        shown = _read_at_rest(gestures, field) if commits else _read(gestures, field)
        if keyboard.holds(shown, wanted.text):
            same = shown.split() == wanted.text.split() or wanted.secret or not wanted.text
            return "" if same else tr('{label} shows it as "{shown}".', label=widget.label, shown=shown)
        if (widget.suggests or suggestions.offered) and wanted.text not in shown:
            return suggestions.insist()
    holding = (
        tr("holds {shown}", shown=wanted.quote(shown[:LONGEST_QUOTE]))
        if shown and widget.type != "password"
        else tr("is not filled")
    )
    raise StepError(
        tr(
            "{label} did not take the text: it {holding}. Check what the field allows.",
            label=widget.label,
            holding=holding,
        )
    )


def append(gestures: Gestures, widget: Widget, wanted: Wanted) -> str:
    """What the field holds is not typed again, so it keeps its formatting."""
    _check_takes_text(widget)
    before = _read(gestures, widget.node)
    gestures.script(CARET_TO_END, widget.node)
    return _write_between(gestures, widget, wanted, before, "")


def edit(gestures: Gestures, widget: Widget, wanted: Wanted, after: str, replaces: str) -> str:
    """Type at the one place that the words mark, and leave the rest of the text as it is."""
    _check_takes_text(widget)
    around = gestures.ask("text_places", "select", widget.node, after, replaces)
    if isinstance(around, int):
        parts = {"label": widget.label, "words": f"{after} {replaces}".strip()[:LONGEST_QUOTE]}
        raise StepError(
            tr('{label} has "{words}" more than once, so I changed nothing. Record this step again.', **parts)
            if around
            else tr('{label} does not have "{words}", so I changed nothing.', **parts)
        )
    if replaces and not wanted.text:
        gestures.keys(widget.node, Keys.BACKSPACE)
    return _write_between(gestures, widget, wanted, *around)


def _check_takes_text(widget: Widget) -> None:
    if widget.kind not in ("text", "rich_text"):
        raise StepError(tr("{label} is not a field that text can be added to.", label=widget.label))


def _write_between(gestures: Gestures, widget: Widget, wanted: Wanted, before: str, rest: str) -> str:
    field, wanted = widget.node, _fit_for(widget, wanted)
    keyboard.write(gestures, field, wanted.text)
    gestures.improvised = True
    if not widget.focused:
        gestures.script(COMMIT, field)
    if "".join(_read(gestures, field).split()) != "".join((before + wanted.text + rest).split()):
        raise StepError(tr("{label} did not take the added text. Check what it holds now.", label=widget.label))
    return ""


def _read(gestures: Gestures, field: Node) -> str:
    try:
        return str(gestures.ask("widgets", "valueOf", field))
    except StaleElementReferenceException:
        if (successor := gestures.ask("widgets", "successor")) is None:
            raise
        return str(gestures.ask("widgets", "valueOf", successor))


def _read_at_rest(gestures: Gestures, field: Node) -> str:
    """A busy page may yet take the value back."""
    with suppress(StaleElementReferenceException):
        if held := gestures.ask("widgets", "valueAtRest", field):
            return str(held[0])
    gestures.await_work(SECOND_THOUGHTS)
    return _read(gestures, field)


def _fit_for(widget: Widget, wanted: Wanted) -> Wanted:
    """In a field of one line, a line break would send the form."""
    text = wanted.text.replace("\r\n", "\n")
    text = " ".join(text.splitlines()) if widget.type else text
    if text == wanted.text:
        return wanted
    separator = '" "' if widget.type else '"\\n"'
    return replace(wanted, text=text, code=f"{separator}.join(({wanted.code}).splitlines())")
