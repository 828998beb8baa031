"""What must hold in every panel and dialog: names, Tab, a visible focus, and room at 1280 by 720."""

from PySide6.QtCore import QPoint, QRect, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QApplication,
    QComboBox,
    QHeaderView,
    QLabel,
    QLineEdit,
    QMenu,
    QPlainTextEdit,
    QScrollArea,
    QTabBar,
    QTextEdit,
    QTreeWidget,
    QWidget,
)

WIDTH, HEIGHT, TITLE_BAR = 1280, 720, 40
CONTROLS = (QAbstractButton, QLineEdit, QComboBox, QPlainTextEdit, QTextEdit, QAbstractItemView, QTabBar)


def faults_in(user, inside):
    user.activate(inside)
    for _ in range(4):  # Each round of layout may ask for another.
        QApplication.processEvents()
    if inside.width() > WIDTH or inside.height() > (HEIGHT if inside is user.window else HEIGHT - TITLE_BAR):
        yield f"it is {inside.width()} by {inside.height()}"
    yield from (f"{each.accessibleName()} is cut" for each in controls(inside) if is_cut(each, inside))
    reached, kinds = [], set()
    for each in tabbed_through(inside):
        reached.append(each)
        if (kind := (type(each), each.property("look"))) not in kinds and not shows_focus(each):
            yield f"{each.accessibleName()} does not show the focus"
        kinds.add(kind)
    yield from (f"{each} has no name" for each in (*controls(inside), *reached) if not each.accessibleName())
    missed = [each for each in controls(inside) if each.isEnabled() and each not in reached]
    yield from (f"Tab misses {each.accessibleName()}" for each in missed)


def controls(inside):
    """Not the parts that Qt puts inside a control, which its own keys work."""
    found = [each for each in inside.findChildren(QWidget) if each.isVisible() and each.window() is inside]
    return [
        each
        for each in found
        if isinstance(each, CONTROLS) and not isinstance(each, QHeaderView) and not isinstance(each.parent(), CONTROLS)
    ]


def tabbed_through(inside):
    """Yields each control as it gets the focus."""
    first = next(each for each in controls(inside) if each.isEnabled())
    first.setFocus(Qt.FocusReason.TabFocusReason)
    for _ in range(200):
        focused = inside.focusWidget()
        if focused.parent().inherits("QWebEngineView"):
            QTest.keyClick(focused, Qt.Key.Key_Shift)  # The page is now the person’s.
            focused.parent().focusNextPrevChild(True)  # as the page does after its last link
        else:
            yield focused
            QTest.keyClick(focused, Qt.Key.Key_Tab)
        if inside.focusWidget() is first:
            return
    raise AssertionError(f"Tab never comes back to {first.accessibleName()} from {focused.accessibleName()}")


def shows_focus(control):
    focused = control.grab().toImage()
    control.clearFocus()
    plain = control.grab().toImage()
    control.setFocus(Qt.FocusReason.TabFocusReason)
    return focused != plain


def is_cut(control, inside):
    """Its words do not fit, or it juts out of what holds it where no scrolling would bring it in."""
    if isinstance(control, QAbstractButton) and control.width() < control.minimumSizeHint().width():
        return control.parent().property("look") != "choices"  # A long choice is cut at its end.
    holder, scrolls = control, False
    while holder is not inside:
        holder = holder.parentWidget()
        scrolls |= isinstance(holder.parentWidget(), QScrollArea)
        place = QRect(control.mapTo(holder, QPoint()), control.size())
        if place.right() > holder.width() or (place.bottom() > holder.height() and not scrolls):
            return True
    return False


def texts(inside):
    yield inside.windowTitle()
    for each in inside.findChildren(QWidget):
        if isinstance(each, QMenu):
            yield from (each.title(), *(item.text() for item in each.actions()))
        if not each.isVisible() or each.window() is not inside or each.objectName().startswith(("qt_", "Scroll")):
            continue
        yield from (each.accessibleName(), each.toolTip())
        if isinstance(each, QLabel | QAbstractButton):
            yield each.text()
        elif isinstance(each, QLineEdit | QPlainTextEdit):
            yield each.placeholderText()
        elif isinstance(each, QComboBox):
            yield from map(each.itemText, range(each.count()))
        elif isinstance(each, QTreeWidget) and not each.isHeaderHidden():
            yield from map(each.headerItem().text, range(each.columnCount()))
