"""Getting a cookie banner or a pop-up out of the way, by the most private choice that it offers."""

import re
from dataclasses import dataclass

from selenium.common.exceptions import WebDriverException
from selenium.webdriver.remote.webelement import WebElement

from webhand.browser.page import Page
from webhand.core.actions import Click, Press
from webhand.core.codegen import key_constant
from webhand.core.errors import StepError
from webhand.core.i18n import tr
from webhand.core.observations import Element
from webhand.core.outcomes import Outcome
from webhand.core.targets import Frame
from webhand.executor.effect import Effect
from webhand.executor.gestures import Gestures
from webhand.text.matching import bare_words

ABOUT_CONSENT = re.compile(
    r"cookie|consent|privac|track|gdpr|partners|analytics|advertis|on your device|personal (data|information)"
    r"|datenschutz|confidentialit|traceur|kakor|evaste"
)
# All are matched against folded text: lower case, with no accents or punctuation.
REFUSE = re.compile(
    r"\b(reject|decline|refuse|deny|disagree|opt out|do not (accept|agree|allow|consent|sell)|don t (accept|allow)"
    r"|without (accept|agree|consent)\w*|(necessary|essentials?|required|functional)( cookies)?( only)?$"
    r"|(only|just) (strictly |use |accept )?(the )?(necessary|essentials?|required|basics?|minimum)"
    r"|ablehnen|ohne (einwillig|zustimm)\w*"
    r"|nur (technisch )?(notwendig|essen|erforder)\w*|refuser|sans accepter|necessaires|essentiels|rechazar"
    r"|sin aceptar|necesarias|rifiut\w+|senza accettare|necessari|rejeitar|recusar|necessarios|weiger\w*|afwijzen"
    r"|noodzakelijk\w*|avvisa|neka|nodvandiga|afvis|avvis|nødvendige|hylkaa|odrzuc\w*|niezbedne|отклонить)\b|拒绝|拒否"
)
DISMISS = re.compile(
    r"^(x|×|✕|✖|✗|╳|no|skip|later|schliessen|fermer|cerrar|chiudi|fechar|sluiten|stang|zamknij|закрыть|关闭|閉じる)$"
    r"|^(close|dismiss)\b(?! (\w+ )?(account|issue|ticket))|\b(no thanks?|not now|(maybe|me) later|not interested"
    r"|nein danke|non merci|no gracias|no grazie|nee bedankt|continue to (the )?site)\b"
)
SETTINGS = re.compile(
    r"\b(manage|settings|preferences|customi[sz]e|options|choices|choose|einstellungen|anpassen|parametr\w+"
    r"|personnaliser|configurar|personalizar|personalizza|impostazioni|instellingen|installningar|ustawienia)\b"
)
SAVE = re.compile(
    r"\b(save|confirm|(allow|accept) select\w+|speichern|bestatigen|enregistrer|guardar|salva|opslaan|spara|zapisz)\b"
)
AGREE = re.compile(
    r"\b(ok|okay|got it|underst\w+|accept\w*|agree|allow|akzeptieren|zustimmen|verstanden|einverstanden|aceptar"
    r"|yes|sounds good|entendido|accett\w+|aceitar|akkoord|godkann\w*|akceptuj\w*|принять)\b|同意"
)
_PRESSABLE = ("button", "link", "clickable")
_REFUSING, _SAVING, _DISMISSING, _OPENING_SETTINGS, _AGREEING = range(5)


@dataclass(frozen=True, slots=True)
class Cover:
    """What lies over an element, in the document that `frames` leads to."""

    handle: WebElement
    beneath: WebElement
    frames: tuple[Frame, ...]


class Popups:
    """Tries each way out once."""

    def __init__(self, page: Page, attempts: int) -> None:
        self._page = page
        self._attempts = attempts
        self._tried: set[str] = set()
        self._in_settings = False

    def clear(self, cover: Cover, *, may_use_keys: bool) -> Effect | None:
        """Make the next move against the cover. None if there is none left to make."""
        gestures = Gestures(self._page, self._attempts)
        in_dialog = gestures.ask("covers", "inDialog", cover.beneath)
        elements = [each for each in self._page.observe().elements if each.visibility in ("visible", "offscreen")]
        ranked = [(rank, each) for each in elements if (rank := self._rank(each)) is not None]
        for rank, element in sorted(ranked, key=lambda pair: pair[0]):
            if element.key not in self._tried and (words := self._words_around(gestures, element, cover)) is not None:
                is_consent = bool(ABOUT_CONSENT.search(bare_words(words)))
                if rank == _SAVING and (ticked := self._optional_tick(gestures, elements, cover)):
                    return self._press(gestures, ticked, tr("Switched off an optional kind of cookie."))
                if is_consent or rank == _DISMISSING:
                    self._in_settings |= rank == _OPENING_SETTINGS
                    return self._press(gestures, element, _reason(rank, is_consent))
        # Escape would close the dialog that the target is in. Tab closes what opened with a field's focus.
        keys = [key for key in (("Tab",) if in_dialog else ("Escape", "Tab")) if key not in self._tried]
        if not (keys and may_use_keys):
            return None
        self._tried.add(keys[0])
        self._page.driver.switch_to.default_content()
        gestures.chord(key_constant(keys[0]))
        return Effect(
            Press(keys=(keys[0],)),
            Outcome.WORKED,
            gestures.code,
            tr("Something was covering the page."),
            incidental=True,
        )

    def _rank(self, element: Element) -> int | None:
        described = element.description
        if described.role not in _PRESSABLE or element.disabled or _leads_away(element):
            return None
        name = bare_words(described.name)
        if REFUSE.search(name):
            return _REFUSING
        if SAVE.search(name):
            return _SAVING
        if DISMISS.search(name) or (not name and re.search(r"\b(close|dismiss)\b", described.hints)):
            return _DISMISSING
        if SETTINGS.search(name) and not self._in_settings:
            return _OPENING_SETTINGS
        return _AGREEING if AGREE.search(name) else None

    def _words_around(self, gestures: Gestures, element: Element, cover: Cover) -> str | None:
        """The words of the pop-up that holds the element, if that pop-up is the cover."""
        try:
            frames = self._page.target(element).frames
            if frames[: len(cover.frames)] != cover.frames:
                return None
            if frames == cover.frames:
                inside, holder = "", self._page.handle(element)
            else:
                inside, holder = (
                    gestures.ask("covers", "pageWords"),
                    iframe(self._page, frames[: len(cover.frames) + 1]),
                )
            outside = gestures.ask("covers", "popupWords", holder, cover.handle, cover.beneath)
        except (WebDriverException, StepError):
            return None  # it went away meanwhile
        return None if outside is None else f"{outside} {inside}"

    def _optional_tick(self, gestures: Gestures, elements: list[Element], cover: Cover) -> Element | None:
        ticked = (each for each in elements if each.checked and not each.disabled and each.key not in self._tried)
        boxes = (each for each in ticked if each.description.role in ("checkbox", "switch"))
        return next(
            (box for box in boxes if ABOUT_CONSENT.search(bare_words(self._words_around(gestures, box, cover) or ""))),
            None,
        )

    def _press(self, gestures: Gestures, element: Element, reason: str) -> Effect:
        self._tried.add(element.key)
        target = self._page.target(element)
        gestures.work_in(target.frames)
        gestures.click(gestures.part(self._page.handle(element)))
        self._page.settle()
        return Effect(Click(target=target), Outcome.WORKED, gestures.code, reason, incidental=True)


def iframe(page: Page, frames: tuple[Frame, ...]) -> WebElement:
    """The last of the frames as an element. The driver is left in the document that holds it."""
    page.driver.switch_to.default_content()
    *outer, last = frames
    for frame in outer:
        page.driver.switch_to.frame(page.call("eyes", "frameAt", frame.shadows, frame.selector))
    found: WebElement = page.call("eyes", "frameAt", last.shadows, last.selector)
    return found


def _leads_away(element: Element) -> bool:
    """A link to a policy is no way out."""
    return element.description.role == "link" and bool(re.search(r"polic|terms|notice", element.description.name, re.I))


def _reason(rank: int, is_consent: bool) -> str:
    if rank == _AGREEING:
        return tr("A cookie notice was in the way, and it offered no way to refuse.")
    return (
        tr("A cookie notice was in the way. I took its most private choice.")
        if is_consent
        else tr("A pop-up was in the way.")
    )
