"""A tour of every panel and dialog. Each must be named, reachable by keys, whole at 1280 by 720, and translatable."""

import re
import subprocess
import sys
from datetime import time

import pytest
from babel.messages import pofile
from PySide6.QtCore import QLocale
from PySide6.QtWidgets import (
    QAbstractButton,
    QApplication,
)

from support.audit import faults_in, texts
from support.automations import target
from support.catalogues import catalogues
from webhand.automation.format import Act, Automation, Check, Presence, Remember
from webhand.automation.library import Library
from webhand.automation.schedules.schedule import At
from webhand.core.actions import SavePdf, Type
from webhand.core.addresses import ENGINES
from webhand.core.i18n import tr
from webhand.core.values import Variable
from webhand.inference import catalog
from webhand.text.relative_dates import SUGGESTIONS
from webhand.ui.controllers.library_model import Saved
from webhand.ui.controllers.run_state import Question
from webhand.ui.steps.steps_panel import EXAMPLES

# What the page and the person say is in Greek, so that any English comes from webhand.
NAME = "Αίτηση για τον δήμο " * 4
CARDS = "".join(f"<article><h2><a href=/{n}>Σπόρος {n}</a></h2><p class=price>{n} €</p></article>" for n in range(4))
PAGE = f"<title>Δήμος</title><label>Πόλη <input id=town></label><button>Ναι</button><div>{CARDS}</div>"
TOWN = target("Πόλη", css="#town")
STEPS = (
    Act(action=Type(target=TOWN, value=Variable(variable="πόλη")), words="Γράψε"),
    Act(action=Type(target=TOWN, value="Χανιά"), words="Ξανά"),
    Remember(target=TOWN, name="όνομα", result=True, words="Θυμήσου"),
    Check(condition=Presence(subject="Πόλη"), words="Έλεγξε"),
    Act(action=SavePdf(), words="Σώσε", enabled=False),
)


def tour(user, tmp_path):
    """Yields the name of each place while it is shown."""

    def dialog(opener, *tabs):
        before = QApplication.activeModalWidget()
        user.press(opener) if isinstance(opener, str) else opener()
        user.wait(lambda: QApplication.activeModalWidget() not in (None, before))
        shown = QApplication.activeModalWidget()
        yield shown.windowTitle()
        while unseen := [tab for tab in tab_buttons(shown) if tab.accessibleName() not in tabs]:
            tabs += (unseen[0].accessibleName(),)
            unseen[0].click()
            yield f"{shown.windowTitle()} {tabs[-1]}"
        shown.reject()

    def choose(words):
        return lambda: user.choose_in_menu_bar(words)

    def from_menu(opener, words):
        return lambda: user.menu(opener, words)

    workspace, steps = user.window.workspace, tr("The automation’s steps")
    yield "start"
    yield from dialog(choose(tr("About webhand")))
    yield from dialog(choose(tr("Keyboard shortcuts")))
    yield from dialog(choose(tr("Settings…")))
    yield from dialog(choose(tr("Run several, for one report…")))
    yield from dialog(tr("Tips for this site"))

    user.find(tr("What should I do?")).setPlainText("Click Ναι")
    user.press(tr("Step"))
    user.wait(lambda: user.state.phase.value == "paused")
    yield "paused"
    user.press(tr("Continue"))
    assert user.ending() == "done"
    yield "steps"
    yield from dialog(tr("Why this one?"))
    for question in (Question("Ποιο;", (NAME * 3,) * 5, "None of these"), Question("Τι;", ("Answer",), "Skip", True)):
        user.state.question.send(question)
        yield f"question of {len(question.choices)}"
    user.state.question.send(None)

    user.press(tr("History"))
    user.pick_row(tr("Past runs"), "Ναι")
    yield "past run"
    yield from dialog(tr("Step through"))
    yield from dialog(tr("Clear the history"))

    user.press(tr("Collect"))
    user.wait(lambda: user.state.phase.value == "pointing")
    yield "pointing"
    user.click_page("article .price")
    user.find(tr("Collect them all"))
    yield "table"
    yield from dialog(tr("Columns…"))

    user.press(tr("Automations"))
    user.pick_row(tr("Automations"), "Αίτηση")
    entry = workspace.library_model.opened.value
    yield from dialog(tr("Schedule…"))
    workspace.schedules.set(Saved(entry.path, entry.automation), At(at=time(9), days=(0, 3)), "", None)
    yield from dialog(from_menu(tr("More for this automation"), tr("Rename…")))
    yield from dialog(tr("Run automation"))
    for step, opener in zip(
        STEPS, ("Reword…", "Relative date…", "Change…", "Change…", "Folder and name…"), strict=True
    ):
        user.find(steps).select((STEPS.index(step),))
        yield f"editor {STEPS.index(step)}"
        yield from dialog(tr(opener))
    yield from dialog(from_menu(tr("Add a step"), tr("Only if some words or a variable…")))

    (sheet := tmp_path / "α.csv").write_text("πόλη\nΒόλος\n", encoding="utf-8")
    user.drop(user.window, sheet)
    user.find(tr("Run the rows"))
    yield "setting up rows"
    yield from dialog(tr("Replace values for {name}", name="πόλη"))
    user.press(tr("Run the rows"))
    assert user.ending() == "done"
    yield "rows"
    user.choose_in_menu_bar(tr("Welcome"))
    yield "welcome"


def tab_buttons(inside):
    return [
        each for each in inside.findChildren(QAbstractButton) if each.isVisible() and each.property("look") == "tab"
    ]


def english_in(text, user):
    """What is left without the translated parts, and without what docs/internals/extending.md leaves in English."""
    text = re.sub(r"https?://[^\s⟦⟧]+|\((Ctrl|Alt|Shift)\+\w+\)", "", text.replace("\N{ZERO WIDTH SPACE}", ""))
    while (rest := re.sub("⟦[^⟦⟧]*⟧", "", text)) != text:
        text = rest
    dates = [
        name(n, form)
        for name in (QLocale().dayName, QLocale().monthName)
        for n in range(1, 13)
        for form in QLocale.FormatType
    ]
    models = [
        words
        for kind in ("language", "vision", "embedder")
        for each in catalog.entries(kind).values()
        for words in (each.title, each.licence)
    ]
    examples = [words for _, words in EXAMPLES]
    for words in sorted(
        {
            *user.from_below,
            *dates,
            *models,
            *SUGGESTIONS,
            *ENGINES,
            *examples,
            "webhand",
            "stand-in",
            "English",
            "Deutsch",
        },
        key=len,
        reverse=True,
    ):
        text = text.replace(words, "")
    return re.findall("[A-Za-z]{3,}", text)


def note_words_from_below(user):
    """The engine's account of each step, the columns that it names, and the tally of rows."""

    def note_event(event):
        reasoning = getattr(event, "reasoning", None)
        user.from_below |= {event.instruction, getattr(event, "message", "")}
        if reasoning:
            user.from_below |= {reasoning.summary, *reasoning.timings, *(each.label for each in reasoning.candidates)}

    user.from_below = {"1 done"}
    user.state.events.listen(note_event)
    boards = user.window.workspace.collecting.board
    boards.listen(lambda board: board and user.from_below.update(each.heading for each in board.columns))


@pytest.mark.usefixtures("midday")
def test_every_place_is_named_reachable_and_whole(launch, site, tmp_path):
    address = site.page(PAGE)
    Library().add(Automation(name=NAME.strip(), start=address, variables={"πόλη": "Πάτρα"}, steps=STEPS))
    user, faults = launch(address), set()
    note_words_from_below(user)
    for place in tour(user, tmp_path):
        inside = QApplication.activeModalWidget() or user.window
        faults |= {f"{place}: {fault}" for fault in faults_in(user, inside)}
        if tr("Run").startswith("⟦"):
            faults |= {f"not translated: {text}" for text in texts(inside) if english_in(text, user)}
    assert not faults, "\n".join(sorted(faults))


def pseudo(text):
    """Accented and bracketed, and so a little longer. Placeholders stay."""
    accented = str.maketrans("aeiouAEIOUnc", "áéíöüÁÉÍÖÜñç")
    parts = re.split(r"(\{\w+\}|%n|\([^()]*\*[^()]*\))", text)
    return f"⟦{''.join(part if index % 2 else part.translate(accented) for index, part in enumerate(parts))}⟧"


def test_a_translation_leaves_no_english_label(tmp_path):
    """The tour again, in a process whose language is made from what is extracted for the catalogues."""
    made_up = catalogues.template()
    for message in list(made_up)[1:]:
        words = pseudo(catalogues.source_of(message))
        message.string = (words, words) if message.pluralizable else words
    with (tmp_path / "de.po").open("wb") as file:
        pofile.write_po(file, made_up)
    program = (
        "import pathlib, sys, pytest, webhand.cli.main; from webhand.ui import translation;"
        "from webhand.core.i18n import tr; translation.FOLDER = pathlib.Path(sys.argv[1]);"
        "translation.use_language('de'); assert tr('%n step(s)', '', 2) == '⟦2 stép(s)⟧';"
        "sys.exit(pytest.main(['-q', '--no-qt-log', '-p', 'no:cacheprovider', '--basetemp', *sys.argv[2:]]))"
    )
    test = f"{__file__}::{test_every_place_is_named_reachable_and_whole.__name__}"
    done = subprocess.run([sys.executable, "-c", program, tmp_path, tmp_path / "run", test], capture_output=True)
    assert done.returncode == 0, (done.stdout + done.stderr).decode(errors="replace")
