"""Creating a record."""

from collections.abc import Collection, Sequence

from webhand.agent.actor import Actor, Doing, Focus, NoSuchKindError, UnsentError
from webhand.agent.matcher import likeness, says
from webhand.agent.plan import ANYWHERE, NAMING, VAGUE, Term
from webhand.agent.procedures.entering import enter_all, has_sent_nothing, no_field, send_form, supplied
from webhand.agent.procedures.exploring import WHOLE_SITE, explore
from webhand.agent.procedures.fields import Field, Placement, beside_list, fields_of, overlooked, place
from webhand.agent.procedures.focus import open_own_page
from webhand.agent.procedures.forms import SENDING
from webhand.agent.procedures.lines import Line, add_lines, in_lines, line_adder
from webhand.agent.procedures.naming import is_page_of, is_scope
from webhand.agent.procedures.ways import MAKING, Goal
from webhand.agent.procedures.writing import add_to
from webhand.agent.view import View, in_frame, label_of, leads_away
from webhand.browser.sketches import sketch_open_page
from webhand.core.actions import Choose, Click, Type
from webhand.core.errors import TargetMissingError
from webhand.core.i18n import tr
from webhand.core.observations import Element
from webhand.text import words
from webhand.text.matching import equal_texts

MOST_STAGES = 6
ONWARD = ("next", "continue")


def create(
    actor: Actor, kind: str, terms: Sequence[Term], lines: Sequence[Line] = (), later: Sequence[Term] = ()
) -> Doing[list[Term]]:
    """Find the form for a new record, fill it in, stage by stage if it has several, and send it.

    `later` are values that the plan gives the record once it is made. Returns those that the form took at once.
    """
    start, nearest = actor.look().address, list(terms)
    if actor.focus and actor.focus.in_row:
        yield from open_own_page(actor)

    def arrive(view: View) -> Doing[dict[Term, list[Placement]] | None]:
        nonlocal nearest
        if _edits_a_record(view, after_a_change=bool(actor.changes)):
            return None
        is_chosen = yield from _choose_kind(actor, view, kind)
        fields = beside_list(view := actor.look() if is_chosen else view)
        fields = [one for one in fields if not lines or one.element not in in_lines(view)]
        is_given = view.address == start or (actor.focus is not None and view.address == actor.focus.address)
        is_sent_there = any(one.submits and says(label_of(one), kind) for one in view.buttons)  # "Add to basket"
        is_given = is_given and (is_sent_there or not _has_own_section(view, kind))
        is_given = is_given or (not view.is_table and _has_their_fields(actor, view, kind, terms, fields))
        if not any(one.kind != "menu" for one in fields) or not (is_chosen or is_given or _is_for(actor, view, kind)):
            return None
        spelled = place(actor, terms, fields, ask=False)
        own = [
            term for term in terms if term in spelled or term.field in NAMING or not _is_implied(term, kind, view, ())
        ]
        placed = place(actor, [term for term in own if term.field != ANYWHERE], fields, ask=True)
        missing = [term for term in terms if term not in placed and not _is_implied(term, kind, view, placed)]
        if 2 * len(missing) <= len(terms):
            nearest = missing
        return placed if placed and (not missing or _onward(view)) else None

    wordings = [*(f"{verb} {kind}" for verb in MAKING), kind]
    goal = Goal(f"add a new {kind}", wordings, "form", WHOLE_SITE, [term.field for term in terms])
    if not terms or (placed := (yield from explore(actor, goal, arrive))) is None:
        if terms and len(nearest) == len(terms) and (yield from _by_its_name(actor, terms, start)):
            return []
        raise no_field(nearest) if len(nearest) < len(terms) else _no_form(kind)
    if lines and not (_onward(view := actor.look()) or in_lines(view) or line_adder(actor, view)):
        raise TargetMissingError(tr("I found no way to add a line to this form."))
    taken = [one.field for each in placed.values() for one in each]
    early = place(actor, later, [one for one in beside_list(actor.look()) if one not in taken], ask=False)
    waiting, placed = list(terms), placed | early
    for _ in range(MOST_STAGES):
        placements = [one for each in placed.values() for one in each]
        placements += supplied(actor, placements)
        placements += [] if lines else overlooked(actor, placements, beside_list(actor.look()))
        yield from enter_all(actor, tr("New {kind}", kind=kind), placements)
        waiting = [term for term in waiting if term not in placed and not _is_implied(term, kind, actor.look(), placed)]
        if waiting and (placed := place(actor, waiting, fields_of(actor.look()), ask=False)):
            continue  # The values so far have brought more fields.
        if not waiting:
            placements += yield from add_lines(actor, tr("New {kind}", kind=kind), lines)
            is_found = actor.look().address != start
            yield from send_form(actor, placements, f"send the {kind}", [kind])
            if is_found and has_sent_nothing(actor):
                raise UnsentError(tr("The form that I filled in saved nothing. It may only be a search."))
            return [*early]
        if (onward := _onward(actor.look())) is None:
            break
        yield from actor.perform(Click(target=actor.page.target(onward)), "write")
        actor.is_approved = False  # The next stage's values have not been shown.
        placed = place(actor, waiting, fields_of(actor.look_when_loaded()), ask=True)
    raise no_field(waiting)


def _by_its_name(actor: Actor, terms: Sequence[Term], start: str) -> Doing[bool]:
    """A wiki has no form for a new page. Its search offers a page of the name, and that is then edited."""
    name, *others = terms
    if len(others) != 1 or not (boxes := (yield from actor.visit(start)).search_boxes):
        return False
    yield from actor.attempt(Type(target=actor.page.target(boxes[0]), value=name.value, submit=True))
    view = actor.look()
    links = {one.href: one for one in view.buttons if leads_away(one) and likeness(name.value, label_of(one)) == 1}
    if len(links) != 1:
        return False
    yield from actor.open(*links.values())
    if is_page_of(view := actor.look(), name.value):
        return False  # It exists.
    if opener := next((one for one in view.buttons if says(label_of(one), "create")), None):
        yield from actor.open(opener)
    blank = [one for one in fields_of(actor.look()) if one.is_long and not one.value]
    if len(blank) == 1:
        actor.focus = Focus(name.value, view.address)
        yield from add_to(actor, blank[0], others[0].value)
    return len(blank) == 1


def _edits_a_record(view: View, *, after_a_change: bool) -> bool:
    """Whether the form's first line of text already holds the name that heads the page, or what was just saved."""
    lines = (one for one in fields_of(view) if one.kind == "text" and one.element.description.input_type == "text")
    own = next((one for one in lines if not one.element.readonly and one.element.visibility != "hidden"), None)
    if own is None or not any(map(str.isalpha, own.value)):
        return False
    return after_a_change or is_page_of(view, own.value, by_fields=False)


def _choose_kind(actor: Actor, view: View, kind: str) -> Doing[bool]:
    """One form may serve several kinds of record, with other fields for each."""
    can_send = {one.form for one in view.buttons if one.submits and one.visibility != "hidden"}
    for one in fields_of(view):
        if one.kind == "list" and one.element.form in can_send and (same := equal_texts(kind, [*one.options])):
            if (option := [*one.options][same[0]]) != one.value:
                yield from actor.perform(Choose(target=actor.page.target(one.element), value=option), "browse")
            return True
    return False


def _is_for(actor: Actor, view: View, kind: str) -> bool:
    """Whether the page's form makes this kind of record."""
    senders = [label_of(one.element) for one in view.shown if one.element.submits and not in_frame(one.element)]
    if not senders or not any(one.kind == "text" and not one.value for one in fields_of(view)):
        return False
    is_saving = any(says(sender, word) for sender in senders for word in (*MAKING, *SENDING))
    if view.is_table and not (actor.only_looks or is_saving or sketch_open_page(actor.page).fields):
        return False  # It filters the table.
    names = [*view.names, *senders]
    if (is_named := any(says(name, kind) for name in names)) or _has_own_section(view, kind):
        return is_named
    return any(actor.matcher.is_same(kind, name, "kind") for name in names if _makes(name))


def _makes(name: str) -> bool:
    return any(says(name, verb) for verb in MAKING)


def _has_their_fields(actor: Actor, view: View, kind: str, terms: Sequence[Term], fields: Sequence[Field]) -> bool:
    """A form whose very labels are several of the plan's is the one, whatever it calls its records."""
    placed = place(actor, terms, fields, ask=False)
    telling = [term for term in placed if term.field not in (*NAMING, "description")]
    return len(telling) > 1 and len(placed) >= max(3, len(terms) - 1) and not _has_own_section(view, kind)


def _has_own_section(view: View, kind: str) -> bool:
    """Whether the site has a page of the kind's very name, and the open one is not a part of that."""
    links = [one for one in view.buttons if leads_away(one) and words.terms(label_of(one)) == words.terms(kind)]
    is_here = any(says(name, kind) for name in view.names) or any(view.address.startswith(one.href) for one in links)
    return bool(links) and not is_here and not any(one.current for one in links)


def _is_implied(term: Term, kind: str, view: View, placed: Collection[Term]) -> bool:
    """A term needs no field if it only says again what the form or a button is for, or what another term says."""
    said = term.field if term.value == "yes" else term.value
    senders = (label_of(one) for one in view.buttons if one.submits and (term.field in VAGUE or term.value == "yes"))
    is_said = any(says(text, said) for text in (kind, *view.headings, *senders)) or is_scope(view, said, term.field)
    return is_said or said in [other.value for other in placed]


def _onward(view: View) -> Element | None:
    buttons = (one for one in view.buttons if one.visibility != "hidden" and one.form and not leads_away(one))
    onward = (one for one in buttons if not in_frame(one) and any(says(label_of(one), word) for word in ONWARD))
    is_last_stage = any(one.submits and label_of(one).lower() in SENDING for one in view.buttons)
    return next((one for one in onward if not (is_last_stage and says(label_of(one), "save"))), None)


def _no_form(kind: str) -> NoSuchKindError:
    return NoSuchKindError(tr("I found no form for a new {kind}.", kind=kind))
