"""Exported scripts, loaded into this process so that many can share one copy of their code and one Chrome."""

import sys
from contextlib import ExitStack
from types import ModuleType, SimpleNamespace

import pytest

from webhand.core.outcomes import Outcome
from webhand.export.scripts import copied_code, selenium_script


def own_part(source):
    """Without what every script has."""
    shared = source[source.index(copied_code().definitions) : source.index("# The elements\nDOMAINS")]
    return source.replace(shared, "")


@pytest.fixture(scope="session")
def load_export():
    module = sys.modules["exported"] = ModuleType("exported")

    def load(automation):
        source = selenium_script(automation)
        exec(own_part(source) if hasattr(module, "replay") else source, vars(module))  # noqa: S102
        module.PATIENCE = 1
        return SimpleNamespace(**vars(module))

    yield load
    del sys.modules["exported"]


@pytest.fixture(scope="module")
def run_export(load_export):
    """Gives the outcome of the last step, and what the script says of it."""
    chrome = []

    def run(automation, given):
        script = load_export(automation)
        chrome[:] = chrome or [held.enter_context(script.open_chrome(headless=True))]
        try:
            script.replay(chrome[0], script.automation(), given)
        except script.NotDoneError as error:
            return error.result.steps[-1].outcome.value, str(error)
        return Outcome.WORKED, ""

    with ExitStack() as held:
        yield run
