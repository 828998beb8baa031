"""The Python API. Import these names from `webhand` itself."""

from webhand.api.action_engine import ActionEngine, Context
from webhand.api.driver import SeleniumDriver
from webhand.api.results import ActionResult, AgentResult, Logger
from webhand.api.web_agent import WebAgent, WorldModel
from webhand.core.errors import WebhandError

__all__ = [
    "ActionEngine",
    "ActionResult",
    "AgentResult",
    "Context",
    "Logger",
    "SeleniumDriver",
    "WebAgent",
    "WebhandError",
    "WorldModel",
]
