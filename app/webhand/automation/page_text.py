"""Text that is read from the page, and is expected to differ from run to run."""

import re

from webhand.browser.page import Page
from webhand.core.observations import Element
from webhand.core.targets import Target

_NUMBER = re.compile(r"\d[\d.,]*")
_BY_OWN_TEXT = re.compile(r"//[\w-]+\[normalize-space\(\)=[^\]]*\]")


def without_own_text(target: Target) -> Target:
    """Without the locator that looks for the old text, which something else may show by now."""
    locators = tuple(each for each in target.locators if not _BY_OWN_TEXT.fullmatch(each.value))
    return target.model_copy(update={"locators": locators})


def locate_text(page: Page, target: Target) -> Element | None:
    element = page.locate(without_own_text(target), to_read=True)
    return element if element and element.visibility != "hidden" else None


def relocate_text(page: Page, target: Target) -> Element | None:
    """The one text that follows the same caption, or says the same but for its numbers."""
    saved = target.description
    if saved.row:
        captions = [each for each in visible_text(page, saved.row) if each.description.name == saved.row]
        found = [text for caption in captions if (text := text_after(page, caption))]
        found = [text for text in found if bool(_NUMBER.search(text.value)) == bool(_NUMBER.search(saved.name))]
    else:
        words = max(_NUMBER.split(saved.name), key=len).strip()
        found = visible_text(page, words) if any(map(str.isalpha, words)) else []
        found = [text for text in found if _NUMBER.split(text.description.name) == _NUMBER.split(saved.name)]
    return found[0] if len(found) == 1 else None


def visible_text(page: Page, words: str) -> list[Element]:
    return [element for element in page.find_text(words) if element.visibility != "hidden"]


def text_after(page: Page, caption: Element) -> Element | None:
    node = page.call("lists", "following", page.handle(caption))
    return page.inspect(node) if node else None


def text_of(element: Element) -> str:
    if element.checked is not None:
        return "yes" if element.checked else "no"
    named_by_text = element.description.role in ("link", "clickable", "button")
    return " ".join((element.value or (element.description.name if named_by_text else "")).split())
