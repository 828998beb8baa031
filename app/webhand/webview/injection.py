"""The scripts that every document gets, and the source of calls into them."""

import json
import secrets
from collections.abc import Iterable, Sequence
from enum import IntEnum
from typing import Any, NamedTuple

from PySide6.QtWebEngineCore import QWebEngineScript, QWebEngineScriptCollection

from webhand.core.resources import resource_text
from webhand.webview.script_hold import SHEET_ADDRESS

# Names our object on each document. Only the isolated world gets SECRET.
KEY = f"_{secrets.token_hex(8)}"
SECRET = secrets.token_hex(16)
COMMANDS = f"document.{KEY}.commands"


class World(IntEnum):
    PAGE = 0
    ISOLATED = 1


class Script(NamedTuple):
    source: str
    world: World


def install(scripts: Sequence[Script], collection: QWebEngineScriptCollection, name: str) -> None:
    """In place of those with this name. They go as one for each world, so that a renderer has all or none, in order."""
    for old in collection.find(name):
        collection.remove(old)
    for world in World:
        # Each collection needs a copy: Qt drops a shared script everywhere when one page that holds it closes.
        joined = QWebEngineScript()
        joined.setName(name)
        joined.setSourceCode("".join(f"try {{\n{one.source}\n}} catch {{}}" for one in scripts if one.world is world))
        joined.setWorldId(world.value)
        joined.setInjectionPoint(QWebEngineScript.InjectionPoint.DocumentCreation)
        joined.setRunsOnSubFrames(True)
        collection.insert(joined)


def world_of(source: str) -> World:
    return World.ISOLATED if source.lstrip().startswith("/* isolated */") else World.PAGE


def bridge_source(world: World) -> str:
    """Safe to run twice."""
    if world == World.PAGE:
        return _bundle(["runner", "page-world"], {"key": KEY})
    names = ["runner", "elements", "pointing", "drag", "script-hold", "isolated-world"]
    return _bundle(names, {"key": KEY, "secret": SECRET, "heldSheet": SHEET_ADDRESS})


def bridge_scripts() -> list[Script]:
    return [Script(bridge_source(world), world) for world in World]


def page_script(source: str) -> Script:
    """Runs once in each document, though both the profile and the page hold it."""
    world, mark = world_of(source), f"_{secrets.token_hex(8)}"
    once = f'if (!document.{mark}) {{ Object.defineProperty(document, "{mark}", {{value: true}});'
    return Script(f"{once}\n{source}\n}}", world)


def call_source(function: str, args: Iterable[Any], call: int, takes_callback: bool) -> str:
    """The function is written into the source, so a content policy that forbids `eval` does not matter."""
    rest = json.dumps([list(args), call, takes_callback])[1:-1]
    return f'document.{KEY} ? document.{KEY}.run({function}, {rest}) : "missing"'


def _bundle(names: list[str], settings: dict[str, str]) -> str:
    parts = "\n".join(resource_text(f"scripts/webview/{name}.js") for name in names)
    return f"(() => {{\n{parts}\ninstall({json.dumps(settings)});\n}})()"
