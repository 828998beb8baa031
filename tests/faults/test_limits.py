import json
import subprocess
import sys

import pytest

from support import oversized


@pytest.fixture(scope="module")
def refusals(tmp_path_factory):
    if sys.platform != "linux":
        pytest.skip("only Linux enforces a cap on memory")
    command = [sys.executable, "-P", oversized.__file__, tmp_path_factory.mktemp("oversized")]
    return json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout)


@pytest.mark.parametrize("name", oversized.CASES)
def test_input_past_a_limit_is_refused_under_a_cap_on_memory_and_time(refusals, name):
    assert oversized.CASES[name][1] in refusals.get(name, "It was accepted.")
