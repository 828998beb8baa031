"""WebDriver's pointer and wheel as Qt mouse events."""

import time

from PySide6.QtCore import QEvent, QPoint, QPointF, Qt
from PySide6.QtGui import QMouseEvent, QWheelEvent
from PySide6.QtWidgets import QApplication

from webhand.webview.keyboard import Keyboard
from webhand.webview.tab import View

_Button = Qt.MouseButton
BUTTONS = (_Button.LeftButton, _Button.MiddleButton, _Button.RightButton, _Button.BackButton, _Button.ForwardButton)


class Mouse:
    def __init__(self, keyboard: Keyboard) -> None:
        self.position = QPointF()  # in the top frame's viewport
        self.held = _Button.NoButton
        self._keyboard = keyboard
        self._skipped_ms = 0

    def forget_clicks(self) -> None:
        """Move this mouse's clock on, so that the next click does not pair with the last as a double click."""
        self._skipped_ms += 2 * QApplication.doubleClickInterval()

    def move(self, view: View, position: QPointF) -> None:
        self.position = position
        self._send(view, QEvent.Type.MouseMove, _Button.NoButton)

    def press(self, view: View, button: Qt.MouseButton) -> None:
        self.held |= button
        self._send(view, QEvent.Type.MouseButtonPress, button)

    def release(self, view: View, button: Qt.MouseButton) -> None:
        self.held &= ~button
        self._send(view, QEvent.Type.MouseButtonRelease, button)

    def scroll(self, view: View, position: QPointF, right: int, down: int) -> None:
        """As a touchpad does it: a wheel's notches could only approximate the distance."""
        place, phases = position * view.zoomFactor(), Qt.ScrollPhase
        for phase in (phases.ScrollBegin, phases.ScrollUpdate, phases.ScrollEnd):
            pixels = QPoint(-right, -down) * view.zoomFactor() if phase == phases.ScrollUpdate else QPoint()
            on_screen, modifiers = view.mapToGlobal(place), self._keyboard.modifiers
            event = QWheelEvent(place, on_screen, pixels, pixels * 2, self.held, modifiers, phase, False)
            event.setTimestamp(self._now())
            view.send(event)

    def _send(self, view: View, kind: QEvent.Type, button: Qt.MouseButton) -> None:
        place = self.position * view.zoomFactor()
        event = QMouseEvent(kind, place, view.mapToGlobal(place), button, self.held, self._keyboard.modifiers)
        event.setTimestamp(self._now())
        view.send(event)

    def _now(self) -> int:
        return int(time.monotonic() * 1000) + self._skipped_ms
