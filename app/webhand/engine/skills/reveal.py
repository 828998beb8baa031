"""Bringing a hidden element into sight: hover menus, tabs, accordions and `<details>`."""

from selenium.webdriver.remote.webelement import WebElement

from webhand.engine.skills.moves import Moves
from webhand.engine.trust.risks import risk_of


class Revealer:
    """Tries each way once."""

    def __init__(self, moves: Moves) -> None:
        self._moves = moves
        self._tried: set[tuple[str, bool]] = set()

    def open_one_level(self, hidden: WebElement) -> bool:
        """Whether it opened the outermost thing that hides the element."""
        moves = self._moves
        panel = moves.ask("reveal", "panelOf", hidden)
        for way in moves.ask("reveal", "ways", hidden):
            control, click = way["on"], way["click"]
            if (control.id, click) in self._tried:
                continue
            self._tried.add((control.id, click))
            if click and risk_of(moves.page.inspect(control).description):
                continue
            if moves.ask("reach", "probe", control)["state"] != "ready":
                self._tried.remove((control.id, click))
                continue
            (moves.click if click else moves.hover)(moves.node(control))
            if moves.eventually(lambda: moves.ask("reveal", "panelOf", hidden) != panel):
                return True
            if not click:
                moves.forget_last()
        return False
