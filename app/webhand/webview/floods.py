"""Telling a page that asks questions from one that never stops asking."""

import time
from collections import Counter

_MOST_IN_A_ROW = 10
_PAUSE_SECONDS = 1.0


class Flood:
    """Dialogs are in a row while there is no pause between them, and nothing is pressed on the page."""

    def __init__(self, felt: Counter[str]) -> None:
        self._felt = felt
        self._in_a_row = self._presses = 0
        self._ended = 0.0

    def admits_another(self) -> bool:
        presses = self._felt["pointerdown"] + self._felt["keydown"]
        follows_on = presses == self._presses and time.monotonic() - self._ended < _PAUSE_SECONDS
        self._in_a_row, self._presses = self._in_a_row + 1 if follows_on else 1, presses
        self.note_end()
        return self._in_a_row <= _MOST_IN_A_ROW

    def note_end(self) -> None:
        self._ended = time.monotonic()
