import pytest

from webhand import SeleniumDriver


@pytest.fixture(scope="module")
def browser():
    with SeleniumDriver() as opened:
        yield opened
