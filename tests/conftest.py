import os
import sys
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from support.site import Site

_SUPPORT = sorted(Path(__file__).with_name("support").glob("*.py"))
pytest_plugins = [f"support.{file.stem}" for file in _SUPPORT if "@pytest.fixture" in file.read_text(encoding="utf-8")]
pytest.register_assert_rewrite(*pytest_plugins)  # Some import others before pytest does.

if sys.platform == "linux" and not (os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY")):
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")

# The same examples on every run, and no verdict that depends on the machine's speed.
settings.register_profile(
    "steady", derandomize=True, database=None, deadline=None, suppress_health_check=[HealthCheck.too_slow]
)
settings.load_profile("steady")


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
