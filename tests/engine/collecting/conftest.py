import pytest

from webhand.core.control import Unattended
from webhand.engine.collecting import opening, walk
from webhand.engine.hands import Hands
from webhand.engine.stepper import Stepper


@pytest.fixture
def stepper(page, monkeypatch):
    monkeypatch.setattr(walk, "PAGE_PACE", 0)
    monkeypatch.setattr(opening, "ITEM_PACE", 0)
    return Stepper(page, Hands(page, Unattended()), None)
