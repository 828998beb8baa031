"""Takes the manual's pictures, by working the real window on the demo shop.

    xvfb-run --server-args="-screen 0 1440x900x24" .venv/bin/python docs/take_pictures.py [--out FOLDER] [NAME ...]

It uses the installed models, and a data folder of its own. Look at each picture before you commit it.
"""

import argparse
import os
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from unittest import mock

sys.path.insert(0, str(Path(__file__).parent.parent / "tests"))

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication
from pytestqt.qt_compat import qt_api
from pytestqt.qtbot import QtBot

from support import user as users
from support.automations import target
from support.user import User
from webhand.automation.format import Act, Automation
from webhand.automation.library import Library
from webhand.core.actions import Click
from webhand.ui import theme
from webhand.ui.main_window import Launch, MainWindow

SHOP = "webhand://demo/"
KETTLES = """Owner,Email,What is wrong,Made of
Grace Hopper,grace@example.com,Weak whistle,Cast iron
Alan Turing,alan@example.com,It leaks,Copper
Mary Anning,mary@example.com,Loose handle,Steel
Emmy Noether,emmy@example.com,It leaks,Cast iron
Ada Lovelace,ada@example.com,Weak whistle,Copper
"""
Shoot = Callable[[str], None]


def recording(user: User, shoot: Shoot) -> None:
    """Also the pictures of the automation that it makes."""
    visit(user, f"{SHOP}repairs.html")
    user.press("Record")
    user.see("Each thing you do appears here")
    user.type_on_page("[name=owner]", "Grace Hopper")
    user.type_on_page("[name=email]", "grace@example.com")
    user.click_page("[value=whistle]")
    user.see("Weak whistle")
    QTest.keyClick(user.view.focusProxy(), Qt.Key.Key_Tab)
    QTest.keyClick(user.view.focusProxy(), Qt.Key.Key_Down)
    user.see("Cast iron")
    user.click_page("[name=descale]")
    user.see("Tick Descale it too")
    shoot("recording")
    user.click_page("#repair button")
    user.see("Click Request repair")
    user.press("Finish recording")
    user.pick_row("The automation’s steps", "Reply to")
    shoot("editor")
    (sheet := Path(os.environ["WEBHAND_HOME"], "Kettles.csv")).write_text(KETTLES, encoding="utf-8")
    user.press("Run for every row…")
    user.pick_file(sheet)
    user.find("Run the rows").window().resize(1140, 620)
    shoot("rows")
    user.press("Cancel")


def window(user: User, shoot: Shoot) -> None:
    visit(user, SHOP)
    user.instruct("search for blue mugs, then open the second result")
    assert user.ending() == "done", user.words()
    shoot("window")


def collecting(user: User, shoot: Shoot) -> None:
    visit(user, SHOP)
    user.press("Collect")
    user.see("Click any one item of the list")
    user.click_page(".grid span")
    user.see("items on this page.")
    shoot("collecting")


def question(user: User, shoot: Shoot) -> None:
    visit(user, SHOP)
    user.instruct("How much does the Harbour blue mug hold?")
    assert user.ending() == "done", user.words()
    shoot("question")


def repair(user: User, shoot: Shoot) -> None:
    user.pick_row("Automations", "Buy a gift card")
    user.press("Run automation")
    assert user.ending() == "failed", user.words()
    shoot("repair")


def settings(user: User, shoot: Shoot) -> None:
    user.press("Settings")
    user.press("Pace and approvals")
    shoot("settings")
    user.press("Close")


SCENES = {scene.__name__: scene for scene in (recording, window, collecting, repair, settings, question)}


def visit(user: User, address: str) -> None:
    user.window.browser.open(address)
    user.wait(lambda: user.script("location.href") == address)
    user.wait_for_page()


@contextmanager
def opened() -> Iterator[User]:
    shown = MainWindow(Launch())
    shown.resize(1280, 760)
    shown.show()
    no_test = mock.Mock(**{"config.getini.return_value": ""})
    user = User(QtBot(no_test), shown)
    try:
        user.activate(shown)
        user.wait(lambda: shown.workspace.runner.models.status.value.stage != "loading")
        user.wait_for_page()
        yield user
    finally:
        shown.close()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--out", type=Path, default=Path(__file__).with_name("images"))
    parser.add_argument("names", nargs="*", default=["welcome", *SCENES], help=f"welcome, {', '.join(SCENES)}")
    options = parser.parse_args()

    def shoot(name: str) -> None:
        user.qtbot.wait(2000)  # for the page to paint, and the cards' pictures to arrive
        (QApplication.activeModalWidget() or user.window).grab().save(str(options.out / f"{name}.png"))

    qt_api.set_qt_api("pyside6")
    users.PATIENCE_MS = 600_000
    app = QApplication(["webhand"])
    with tempfile.TemporaryDirectory() as folder:
        os.environ["WEBHAND_HOME"] = f"{folder}/home"
        theme.apply()
        if "welcome" in options.names:
            newcomer = {"WEBHAND_HOME": f"{folder}/new", "WEBHAND_MODELS": f"{folder}/none"}
            with mock.patch.dict(os.environ, newcomer), opened() as user:
                shoot("welcome")
        if scenes := [scene for name, scene in SCENES.items() if name in options.names]:
            gone = Act(action=Click(target=target("Gift cards", role="link", css="#gift-cards")))
            Library().add(Automation(name="Buy a gift card", start=SHOP, steps=(gone,)))
            with opened() as user:
                for scene in scenes:
                    scene(user, shoot)
    app.quit()


if __name__ == "__main__":
    main()
