import pytest

from webhand.engine.collecting import opening, walk


@pytest.fixture(autouse=True)
def no_pauses(monkeypatch):
    monkeypatch.setattr(walk, "PAGE_PACE", 0)
    monkeypatch.setattr(opening, "ITEM_PACE", 0)
    monkeypatch.setattr(walk, "PATIENCE", 0.6)  # The pages here show when they are at work.
    monkeypatch.setattr(walk, "LINGERING", 0)
