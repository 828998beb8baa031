import os
import sys
from pathlib import Path

import pytest

from support.site import Site

_SUPPORT = sorted(Path(__file__).with_name("support").glob("*.py"))
pytest_plugins = [f"support.{file.stem}" for file in _SUPPORT if "@pytest.fixture" in file.read_text(encoding="utf-8")]

if sys.platform == "linux" and not (os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY")):
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """Keep every test away from the developer's own data."""
    folder = tmp_path / "home"
    monkeypatch.setenv("WEBHAND_HOME", str(folder))
    return folder


@pytest.fixture
def site():
    running = Site()
    yield running
    running.close()
