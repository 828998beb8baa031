"""Performing actions with real input, and finding out whether they worked."""

from webhand.engine.hands.effect import Effect
from webhand.engine.hands.hands import Hands

__all__ = ["Effect", "Hands"]
