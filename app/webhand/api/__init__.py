"""The Python API. Import these names from `webhand` itself."""

from webhand.api.action_engine import ActionEngine, Context
from webhand.api.driver import SeleniumDriver
from webhand.api.results import ActionResult, Logger
from webhand.core.errors import WebhandError

__all__ = ["ActionEngine", "ActionResult", "Context", "Logger", "SeleniumDriver", "WebhandError"]
