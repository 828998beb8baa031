"""Code editors. Text is pasted, because they answer typing with brackets, indents and completions of their own."""

from selenium.webdriver import Keys

from webhand.core.codegen import SELECT_ALL
from webhand.core.errors import StepError
from webhand.core.i18n import tr
from webhand.executor.gestures import Gestures, Wanted
from webhand.executor.widgets.widget import Widget

PASTE = """
const clipboardData = new DataTransfer();
clipboardData.setData('text/plain', arguments[1]);
const paste = new ClipboardEvent('paste', {clipboardData, bubbles: true, cancelable: true, composed: true});
if (arguments[0].dispatchEvent(paste)) document.execCommand('insertText', false, arguments[1])
"""
SCREENFUL = 12
"""Lines. An editor draws at least this many of a long text."""
_MODIFIER = SELECT_ALL[0]
_TO_END = (_MODIFIER, Keys.DOWN if _MODIFIER == Keys.COMMAND else Keys.END)


def fill(gestures: Gestures, widget: Widget, wanted: Wanted) -> str:
    gestures.click(widget.face)
    for is_pasted in (True, False)[: gestures.attempts]:
        gestures.chord(*SELECT_ALL[:2])
        gestures.chord(Keys.BACKSPACE)
        if wanted.text and is_pasted:
            gestures.script(PASTE, widget.node, wanted)
        elif wanted.text:
            gestures.keys(widget.node, wanted)
        if gestures.eventually(lambda: _holds(_read(gestures, widget), wanted.text)):
            is_as_given = "\n".join(_lines(wanted.text)).endswith("\n".join(_lines(_read(gestures, widget))))
            return "" if is_as_given else tr("{label} changed the spacing of the text.", label=widget.label)
    raise StepError(tr("{label} did not take the text. Check that it can be edited.", label=widget.label))


def append(gestures: Gestures, widget: Widget, wanted: Wanted) -> str:
    gestures.click(widget.face)
    gestures.chord(*_TO_END)
    gestures.page.settle()
    before = _read(gestures, widget)
    gestures.script(PASTE, widget.node, wanted)
    if not gestures.eventually(lambda: _holds(_read(gestures, widget), before + wanted.text)):
        raise StepError(tr("{label} did not take the added text. Check what it holds now.", label=widget.label))
    return ""


def _read(gestures: Gestures, widget: Widget) -> str:
    return str(gestures.ask("widgets", "valueOf", widget.node))


def _lines(code: str) -> list[str]:
    return [line.rstrip() for line in code.splitlines() if line.strip()]


def _holds(shown: str, wanted: str) -> bool:
    """But for spacing. Of a long text, only the end may be drawn."""
    drawn, given = ("".join(code.split()) for code in (shown, wanted))
    return drawn == given or (len(_lines(shown)) >= SCREENFUL and given.endswith(drawn))
