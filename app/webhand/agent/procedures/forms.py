"""Entering values into a form, sending it, and answering what the site then asks."""

import math
import re
from collections.abc import Sequence
from contextlib import suppress

from selenium.common.exceptions import WebDriverException
from selenium.webdriver.support.color import Color

from webhand.agent.actor import AbsentError, Actor, Doing, StepFailedError
from webhand.agent.matcher import SURE, clear_leader, likeness
from webhand.agent.procedures.fields import Field, Placement, fields_of
from webhand.agent.view import View, in_frame, label_of, leads_away
from webhand.browser.records import is_name_like
from webhand.core.actions import Action, AnswerDialog, Choose, Click, Tick, Type, Upload
from webhand.core.errors import AmbiguousStepError, StepError
from webhand.core.i18n import tr
from webhand.core.observations import Element
from webhand.core.outcomes import Outcome
from webhand.core.steps import Step
from webhand.core.values import spell
from webhand.policy.risks import risk_of
from webhand.text import dates
from webhand.text.matching import equal_texts, holds_phrase, nearest
from webhand.text.numbers import COUNTING, decimal_mark
from webhand.text.words import terms

MOST_QUESTIONS = 3
"""That a site may ask after one press."""
LONGEST_UNDO = 12.0
STRONG_COLOUR = 60
"""The spread of red, green and blue, each out of 255."""
SENDING = ("save", "submit", "create", "send", "update", "confirm")
AGREEING = ("yes", "ok", "confirm")
"""What the wanted button might say. They only spare the model a question: it decides on any other words."""


def settled(actor: Actor, placement: Placement) -> Placement:
    """The value as the field spells it. Raises `AbsentError` if the field does not offer it."""
    one, value = placement
    options = options_of(actor, one)
    if one.kind == "menu":
        value = actor.plain(value)
        return Placement(one, _option(actor, one, value, options))
    if options and value and "{" not in value and not dates.looks_like_date(value):
        value = value if equal_texts(value, options) and not one.options else _option(actor, one, value, options)
    elif one.element.description.role == "spinbutton" and value.lower() in COUNTING:
        value = str(COUNTING.index(value.lower()) + 1)
    elif one.element.description.input_type == "date" and len(days := sorted(dates.possible_dates(value))) == 2:
        spelled = [*map(dates.spell_date, days)]
        picked = actor.person.pick(tr("Which day is {value}?", value=value), spelled)
        value = value if picked is None else spelled[picked]
    elif one.kind == "text" and one.element.description.input_type == "text":
        value = _as_the_page_writes(value, one.value, actor.page.language())
    return Placement(one, value)


def options_of(actor: Actor, one: Field) -> list[str]:
    """A list that is drawn by script is opened to see them."""
    if one.options or one.kind != "list":
        return [*one.options]
    return [*actor.stepper.executor.options_of(actor.page.target(one.element))]


def _as_the_page_writes(value: str, held: str, language: str) -> str:
    """A site that writes 1,50 may read 1.50 as 150. One that shows a date as 2030-06-24 may read no other."""
    if re.fullmatch(r"\d+\.\d\d?", value) and decimal_mark(language) == "comma" and not re.search(r"\.\d\d?$", held):
        return value.replace(".", ",")
    days = dates.possible_dates(value) if dates.looks_like_date(value) else []
    return days[0].isoformat() if len(days) == 1 and re.fullmatch(r"\d{4}-\d\d-\d\d", held) else value


def old_and_new(placements: Sequence[Placement]) -> list[str]:
    return [f"{one.label}: {f'“{one.value}” → ' * bool(one.value)}“{value}”" for one, value in placements]


def enter(actor: Actor, placement: Placement) -> Doing[None]:
    one, value = placement
    if one.value == value:
        return
    actor.entered.setdefault(one.element.key, one.value)
    if actor.page.element(one.element.key) is None:  # An earlier value made the page draw its form anew.
        one = _again(one, actor.look())
    if one.kind != "menu":
        yield from unfold(actor, one)
        yield from actor.perform(_action(actor, one, value), "write")
        return
    opener, item = actor.page.target(one.element), one.options.get(actor.values.resolve(actor.values.parse(value)))
    assert item is not None  # `settled` has picked one of the menu's items.
    yield from actor.perform(Click(target=opener))
    yield from actor.perform(Click(target=actor.page.target(item)), "write")
    if (still := actor.page.element(item.key)) and still.visibility != "hidden":  # It saves as it closes.
        yield from actor.perform(Click(target=opener), "write")


def _again(field: Field, view: View) -> Field:
    """The same field, as it is now. Each row of a list may have one of that label."""
    alike = [one for one in fields_of(view) if (one.label, one.kind) == (field.label, field.kind)]
    same = [one for one in alike if one.element.key == field.element.key]
    in_row = [one for one in alike if one.element.description.row == field.element.description.row]
    return next((found[0] for found in (same, alike, in_row) if len(found) == 1), field)


def unfold(actor: Actor, one: Field) -> Doing[None]:
    """The executor opens tabs and sections. A field may also wait behind a link just before it."""
    if one.element.visibility == "hidden" and one.kind != "file":
        view = actor.look()
        now = next((each for each in view.observation.elements if each.key == one.element.key), one.element)
        before = [each.element for each in view.shown if each.element.number < now.number][-1:]
        links = [each for each in before if each in view.buttons and each.form == now.form and not leads_away(each)]
        if now.visibility == "hidden" and links and view.is_harmless(links[0]):
            yield from actor.open(links[0])


def send_button(actor: Actor, field: Field, purpose: str, wordings: Sequence[str] = ()) -> Element | None:
    """The button that sends the field's form. None if it has none, as where fields save themselves."""
    view = actor.look()
    own = _again(field, view).element
    shown = [one for one in view.buttons if one.visibility != "hidden" and risk_of(one.description) != "delete"]
    plain = [one for one in shown if not leads_away(one) and one.expanded is None and not in_frame(one)]
    in_form = [one for one in plain if own.form and one.form == own.form]
    if own.description.region == "dialog" and not any(one.submits for one in in_form):
        in_form = [one for one in plain if one.description.region == "dialog"]  # A box has its buttons below its form.
    following = [one for one in in_form or plain if one.number > own.number and one.description.role != "link"]
    if field.kind == "menu":
        following = []
    buttons = [one for one in in_form if one.submits] or [
        one for one in following if one.description.input_type != "reset"
    ]
    if len(buttons) == 1 and (buttons[0].submits or (buttons[0].form and buttons[0].description.name)):
        return buttons[0]
    doubt = -math.inf if any(one.submits for one in buttons) else -2.0
    plain_words = set(terms(" ".join([*wordings, *SENDING, "changes"])))  # Not "Save as draft", nor "Email invoice".
    if asked := [one for one in buttons if one.submits and _is_asked_for(actor, label_of(one), plain_words)]:
        return asked[0]
    if plainest := [one for one in buttons if plain_words.issuperset(terms(label_of(one)) or [""])]:
        return max(plainest, key=lambda one: (one.submits, -len(terms(label_of(one)))))
    main = [one for one in buttons if one.submits and _stands_out(actor, one)]
    if len(main) == 1 and len(terms(label_of(main[0]))) == 1:  # One with more words may do more than save.
        return main[0]
    index = actor.matcher.ask(
        "control", purpose, [*map(label_of, buttons)], wordings=[*wordings, *SENDING], doubt=doubt
    )
    is_for_a_record = actor.focus is not None and not actor.call.startswith("create")
    if index is None or (is_for_a_record and not actor.matcher.is_same("save", label_of(buttons[index]), "deed")):
        return None
    return buttons[index]


def _is_asked_for(actor: Actor, label: str, plain_words: set[str]) -> bool:
    """Whether the request wants what tells this button from the others, such as "draft"."""
    fields = [one for key in actor.entered if (one := actor.page.element(key))]
    entered = terms(" ".join(f"{label_of(one)} {one.value}" for one in fields))
    own_words = set(terms(label)) - plain_words
    is_said = bool(own_words) and own_words <= set(terms(actor.request)) - {*entered, *actor.deeds}
    return is_said and actor.matcher.is_ticked(actor.plain(actor.request), label)


def _stands_out(actor: Actor, button: Element) -> bool:
    """A site fills the button that it means to be pressed with a strong colour."""
    try:
        colour = Color.from_string(actor.page.handle(button).value_of_css_property("background-color"))
    except ValueError:  # It is in another colour space.
        return False
    channels = (colour.red, colour.green, colour.blue)
    return float(colour.alpha) > 0.5 and max(channels) - min(channels) > STRONG_COLOUR


def press(actor: Actor, button: Element, *, reply: str | None = None) -> Doing[bool]:
    """Press a button that changes something, and see it through. Returns whether a box asked for the `reply`."""
    before, label = actor.look(), label_of(button)
    click = Click(target=actor.page.target(button))
    step = yield from actor.attempt(click, "write")
    for _ in range(MOST_QUESTIONS):
        if step.outcome is not Outcome.REFUSED:
            break
        if not (mended := _dates_in_figures(actor) or _missing_value(actor, step, button)):
            break
        for placement in mended:
            yield from enter(actor, placement)
        step = yield from actor.attempt(click, "write")
    if not step.success and (step.changes or not _is_asked(actor, before, step, label)):
        raise StepFailedError(step)
    if step.outcome is Outcome.NO_CHANGE and not step.changes:
        raise StepError(tr("Nothing happened when I pressed “{label}”.", label=label))
    actor.confirmed = set(terms(f"{label} save submit"))
    return (yield from _confirm(actor, before, step, label, reply))


def _confirm(actor: Actor, before: View, step: Step, label: str, reply: str | None) -> Doing[bool]:
    """Agree to what the site asks about the press."""
    has_replied = False
    for _ in range(MOST_QUESTIONS):
        view = actor.look()
        action: Action
        if view.observation.dialog:
            has_replied |= (is_prompt := reply is not None and _takes_text(actor))
            action = AnswerDialog(value=reply if is_prompt else None)
        elif button := _agreeing(actor, before, view, step, label):
            action = Click(target=actor.page.target(button))
        else:
            _outwait_undo(actor, before, view, step)
            break
        actor.confirmed |= set(terms("confirm agree accept"))
        before, step = view if not view.observation.dialog else before, (yield from actor.perform(action, "write"))
    return has_replied


def _option(actor: Actor, one: Field, value: str, options: Sequence[str]) -> str:
    wanted = one.label if value == "yes" and not equal_texts(value, options) else value
    scores = [likeness(wanted, option) for option in options]
    index = next(iter(equal_texts(value, options)), clear_leader(scores))
    if index is not None and scores[index] < 1 and not _only_adds(actor, options[index], wanted):
        index, scores = None, [0.0] * len(options)
    if index is None and len(alike := [text for text, score in zip(options, scores, strict=True) if score >= SURE]) > 1:
        question = tr("Which {field} do you mean by “{value}”?", field=one.label, value=value)
        if (picked := actor.person.pick(question, alike)) is None:
            raise AmbiguousStepError(f"{question} {'; '.join(alike)}")
        return spell(alike[picked])
    if index is None:
        index = actor.matcher.ask("option", f"{one.label}: {value}", options, wordings=[value])
    if index is None and one.options:
        listed = "; ".join(nearest(value, options))
        said = {"place": one.label, "wanted": value, "listed": listed}
        raise AbsentError(tr('{place} has no option "{wanted}". The nearest are: {listed}.', **said))
    return value if index is None else spell(options[index])


def _only_adds(actor: Actor, option: str, value: str) -> bool:
    """Words in front may turn it round, as in "Not paid". Those of a name or a number do not."""
    said, words = terms(value), [word for word in terms(option) if not word.isdigit() or word in terms(value)]
    if set(words) < set(said):
        return said[0] in words or actor.matcher.is_ticked(value, option)
    return set(words) <= set(said) or words[0] in said or is_name_like(option) or actor.matcher.is_ticked(option, value)


def _action(actor: Actor, one: Field, value: str) -> Action:
    target = actor.page.target(one.options.get(value) or one.element)
    match one.kind:
        case "tick":
            return Tick(target=target, on=value == "yes")
        case "file":
            return Upload(target=target, value=value)
        case "text" if one.element.description.role != "slider" and not one.element.readonly:
            return Type(target=target, value=value)
        case _:
            return Choose(target=target, value=value)


def _missing_value(actor: Actor, refusal: Step, button: Element) -> list[Placement]:
    """Ask for the empty field that the page complains of."""
    empty = (one for one in fields_of(actor.look()) if one.kind in ("text", "list") and not one.value)
    named = (one for one in empty if holds_phrase(terms(refusal.message), terms(one.label)))
    one = next((one for one in named if not one.element.description.secret_kind), None)
    said = one and actor.person.ask(
        tr("“{button}” needs “{label}”. What should I enter?", button=label_of(button), label=one.label)
    )
    return [settled(actor, Placement(one, spell(said)))] if one and said else []


def _dates_in_figures(actor: Actor) -> list[Placement]:
    """A form that states no layout, and refuses a month's name, is given the one layout that has a single reading."""
    typed = (one for one in fields_of(actor.look()) if one.kind == "text" and dates.looks_like_date(one.value))
    named = ((one, dates.possible_dates(one.value)) for one in typed if any(map(str.isalpha, one.value)))
    return [Placement(one, days[0].isoformat()) for one, days in named if len(days) == 1]


def _is_asked(actor: Actor, before: View, step: Step, label: str) -> bool:
    """Whether what looked like a refusal is a box that asks. It has a choice of buttons, where a complaint has one."""
    view = actor.look()
    new = [one.element for one in view.new_since(before)]
    choices = [
        one for one in new if one in view.buttons and one.description.region == "dialog" and len(label_of(one)) > 1
    ]
    return step.outcome is Outcome.REFUSED and len(choices) > 1 and bool(_agreeing(actor, before, view, step, label))


def _takes_text(actor: Actor) -> bool:
    with suppress(WebDriverException):
        actor.page.driver.switch_to.alert.send_keys("")
        return True
    return False


def _agreeing(actor: Actor, before: View, view: View, step: Step, label: str) -> Element | None:
    """The way on from a box that the press opened, or from a page that it led to with nothing yet confirmed."""
    is_sent = any(change.outcome is Outcome.WORKED for change in step.changes) and (
        step.confirmation is not None and step.confirmation.effect == "write"
    )
    new = {one.element.key for one in view.new_since(before)}
    buttons = [one for one in view.buttons if one.key in new and not leads_away(one) and not in_frame(one)]
    in_box = [one for one in buttons if one.description.region == "dialog"]
    is_in_doubt = any(change.outcome is Outcome.UNKNOWN for change in step.changes)
    labels = [*map(label_of, buttons := in_box or [one for one in buttons if one.description.role == "button"])]
    if is_sent or not buttons:
        return None
    if in_box or is_in_doubt:
        index = actor.matcher.pick("control", f"confirm: {label}", labels, wordings=[*AGREEING, label])
    else:
        index = clear_leader([max(likeness(word, text) for word in AGREEING) for text in labels])
    return None if index is None else buttons[index]


def _outwait_undo(actor: Actor, before: View, view: View, step: Step) -> None:
    """Some pages say "saved" at once, and send the change only when their offer to undo it has run out."""
    if step.confirmation is None or step.confirmation.effect != "local":
        return
    offers = [one.element.key for one in view.new_since(before) if likeness("undo", label_of(one.element)) >= SURE]
    if offers:
        actor.page.stop.until(lambda: actor.page.element(offers[0]) is None, LONGEST_UNDO, 0.25)
        actor.page.settle()
