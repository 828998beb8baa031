"""The real window, used as a person uses it: by what its controls are called."""

import os

import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDragMoveEvent, QDropEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QFileDialog, QLabel, QLineEdit, QMenu, QWidget

from webhand.webview.loading import Stage

PATIENCE_MS = 120_000


class User:
    def __init__(self, qtbot, window):
        self.qtbot, self.window, self.state = qtbot, window, window.workspace.state

    def wait(self, condition):
        try:
            self.qtbot.waitUntil(lambda: bool(condition()), timeout=PATIENCE_MS)
        except self.qtbot.TimeoutError:
            pytest.fail(f"Waited in vain. The window says:\n{self.words()}")

    def all(self, name, kind=QWidget):
        """Those in the open dialog, if there is one."""
        inside = QApplication.activeModalWidget() or self.window
        return [each for each in inside.findChildren(kind) if each.accessibleName() == name and each.isVisible()]

    def find(self, name, kind=QWidget):
        self.wait(lambda: any(each.isEnabled() for each in self.all(name, kind)))
        return [each for each in self.all(name, kind) if each.isEnabled()][-1]

    def press(self, name):
        QTest.mouseClick(self.find(name, QAbstractButton), Qt.MouseButton.LeftButton)

    def menu(self, opener, words):
        self.press(opener)
        (menu,) = [each for each in self.window.findChildren(QMenu) if each.isVisible()]
        (action,) = [each for each in menu.actions() if each.text().startswith(words)]
        QTest.mouseClick(menu, Qt.MouseButton.LeftButton, pos=menu.actionGeometry(action).center())

    def choose_in_menu_bar(self, words):
        menus = self.window.menuBar().findChildren(QMenu)
        (action,) = [each for menu in menus for each in menu.actions() if each.text() == words]
        self.wait(action.isEnabled)
        action.trigger()

    def activate(self, window):
        """Keys go only to the active window, and there may be no window manager to see to it."""
        window.activateWindow()
        self.wait(lambda: QApplication.activeWindow() is window)

    def tab_to(self, name):
        self.find(name)
        for _ in range(100):
            if QApplication.focusWidget().accessibleName() == name:
                return
            QTest.keyClick(QApplication.focusWidget(), Qt.Key.Key_Tab)
        pytest.fail(f"Tab does not reach {name}")

    def drop(self, widget, path, place=None, *, page_wants_it=False):
        """Drag a file in from outside. It hovers, as a hand does, until a page has noticed it."""

        def send(kind):
            event = kind(QPointF(place or widget.rect().center()), Qt.DropAction.CopyAction, dragged, *held)
            QApplication.sendEvent(widget.viewport() if hasattr(widget, "viewport") else widget, event)

        dragged, held = QMimeData(), (Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier)
        dragged.setUrls([QUrl.fromLocalFile(path)])
        send(QDragEnterEvent)
        send(QDragMoveEvent)
        if page_wants_it:
            self.wait(lambda: send(QDragMoveEvent) or widget._wants_drop)
        send(QDropEvent)

    def fill(self, name, text):
        field = self.find(name)
        field.selectAll()
        QTest.keyClick(field, Qt.Key.Key_Delete)
        for number, line in enumerate(text.split("\n")):
            if number:
                QTest.keyClick(field, Qt.Key.Key_Return, Qt.KeyboardModifier.ShiftModifier)
            QTest.keyClicks(field, line)
        return field

    def pick_row(self, name, words):
        """Click the row of a list or tree that holds the words. Returns the view and the row's place."""
        view = self.find(name)
        model, flags = view.model(), Qt.MatchFlag.MatchContains | Qt.MatchFlag.MatchRecursive
        roles = (Qt.ItemDataRole.DisplayRole, Qt.ItemDataRole.AccessibleTextRole)
        index, *_ = [index for role in roles for index in model.match(model.index(0, 0), role, words, 1, flags)]
        QTest.mouseClick(view.viewport(), Qt.MouseButton.LeftButton, pos=view.visualRect(index).center())
        return view, view.visualRect(index)

    def pick_file(self, path):
        dialog = QApplication.activeModalWidget()
        assert isinstance(dialog, QFileDialog)
        dialog.findChild(QLineEdit, "fileNameEdit").setText(os.fspath(path))
        dialog.accept()

    def words(self):
        labels = self.window.findChildren(QLabel)
        return "\n".join(label.text() for label in labels if label.isVisible()).replace("\N{ZERO WIDTH SPACE}", "")

    def see(self, text):
        self.wait(lambda: text in self.words())

    def instruct(self, text, button="Run"):
        self.fill("What should I do?", text)
        self.press(button)

    def ending(self):
        """Wait for the run to end, and return its status."""
        self.wait(lambda: self.state.phase.value == "idle")
        assert self.state.outcome.value, self.words()
        return self.state.outcome.value.result.status

    @property
    def view(self):
        return next(each for each in self.window.findChildren(QWidget) if each.inherits("QWebEngineView"))

    def script(self, source):
        with self.qtbot.waitCallback(timeout=PATIENCE_MS) as answered:
            self.view.page().runJavaScript(source, 0, answered)
        return answered.args[0]

    def wait_for_page(self):
        """Qt shows the address before it says that it is loading."""
        page = self.view.page()
        self.wait(lambda: page.url().host() and page.progress.stage == Stage.READY and not page.isLoading())

    def click_page(self, selector):
        """A real click, which the page cannot tell from a person's, once the element is in sight."""
        box = f"document.querySelector({selector!r})?.getBoundingClientRect()"
        self.wait(lambda: self.script(f"{box}.width"))
        x, y = self.script(f"{box}.x + {box}.width / 2"), self.script(f"{box}.y + {box}.height / 2")
        surface = self.view.focusProxy()
        place = (QPointF(x, y) * self.view.zoomFactor()).toPoint()
        QTest.mouseMove(surface, place)
        QTest.mouseClick(surface, Qt.MouseButton.LeftButton, pos=place)

    def type_on_page(self, selector, text):
        self.click_page(selector)
        self.wait(lambda: self.script(f"document.activeElement.matches({selector!r})"))
        QTest.keyClicks(self.view.focusProxy(), text)
        self.wait(lambda: self.script("document.activeElement.value") == text)
