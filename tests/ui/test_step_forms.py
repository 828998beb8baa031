"""Steps that work out values, loop and use the model, added and changed with the mouse."""

from PySide6.QtWidgets import QApplication, QMenu

from webhand.automation.format import Automation, SetVariable
from webhand.automation.library import Library
from webhand.automation.wording import step_words

PAGE = """<p><button id=more onclick="n.textContent++">More</button> <p>Shown: <b id=n>0</b>
<p><a id=bill href=/bill.pdf>Bill</a> <p><label>Reply <input id=reply></label>"""


def add(user, group, words, point_at=None):
    user.press("Add a step")
    menu = QApplication.activePopupWidget()
    (submenu,) = [
        each for each in menu.findChildren(QMenu) if each.menuAction() in menu.actions() and each.title() == group
    ]
    (action,) = [each for each in submenu.actions() if each.text().startswith(words)]
    menu.close()  # Whether a submenu opens depends on where the real pointer rests.
    action.trigger()
    if point_at:
        point(user, point_at)


def point(user, selector):
    user.see("It will not be pressed")
    user.click_page(selector)
    user.wait(lambda: user.state.phase.value == "idle")


def save(user, **fields):
    for name, text in fields.items():
        user.fill(name.replace("_", " "), text)
    user.press("Save")


def opened(launch, site):
    user = launch(address := site.page(PAGE))
    user.window.workspace.library_model.add(Automation(name="Main", start=address))
    return user


def saved_words():
    (entry,) = Library().entries("Main")
    return [step_words(step) for step in entry.automation.steps]


def test_plain_steps_are_added_changed_and_run(launch, site):
    Library().add(Automation(name="Price", steps=(SetVariable(name="label", value="Mug 4.50 each"),)))
    user = opened(launch, site)
    user.menu("Add a step", "Run another")
    save(user)
    add(user, "Work out a value", "Take part")
    user.menu("Insert a variable in Text", "label")
    user.find("Kind of part").setCurrentText("number")
    save(user, Name="price")
    add(user, "Work out a value", "Calculate")
    save(user, Formula="{price} times 2")
    user.see("cannot be calculated")
    save(user, Formula="{price} * 2")
    user.press("Change…")
    user.press("Show it as a result when the run ends")
    save(user, Formula="{price} * 3")
    add(user, "Other ways to repeat", "Until something", "#n")
    user.find("How it compares").setCurrentText("is")
    save(user, Compared_with="2")
    user.menu("Add a step", "Click, type")
    point(user, "#more")
    assert saved_words()[:3] == [
        "Run “Price”",
        "Set {price} to the first number in {label}",
        "Calculate {amount} = {price} * 3",
    ]

    user.press("Run automation")
    assert user.ending() == "done"
    user.see("13.50")
    assert user.script("n.textContent") == "2"


def test_model_steps_are_added_by_pointing_and_a_few_words(launch, site):
    user = opened(launch, site)
    add(user, "Use the model", "Download a PDF", "#bill")
    save(user, What_to_read="the total", Name="total")
    add(user, "Use the model", "Choose a category for a variable")
    save(user, Text="{total}", Categories="Small")
    user.see("Give from 2 to 50 categories")
    save(user, Categories="Small, Large")
    add(user, "Use the model", "Write a short text into", "#reply")
    save(user, What_to_write="say that we paid {total}")
    assert saved_words() == [
        "Download Bill",
        "Read the total from the downloaded PDF as {total}",
        'Choose {category} for "{total}" from: Small, Large',
        "Write {text} for me to approve: say that we paid {total}",
        'Type "{text}" into Reply',
    ]
