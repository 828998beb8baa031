"""From a feature to the automations that its scenarios turn out to be."""

from collections.abc import Callable, Iterator
from contextlib import closing

from webhand.automation.format import Automation
from webhand.automation.verdicts import Verdict
from webhand.browser.drivers import open_driver
from webhand.core.control import Person
from webhand.core.errors import SetupError
from webhand.core.steps import RunEvent
from webhand.core.values import Values
from webhand.gherkin.features import Feature
from webhand.gherkin.scenarios import Performance
from webhand.runtime.models import Models
from webhand.runtime.places import downloads_folder
from webhand.runtime.session import Session


def perform_feature(
    feature: Feature,
    start: str,
    new_values: Callable[[], Values],
    models: Models,
    person: Person,
    watch: Callable[[RunEvent], None],
    *,
    browser: str,
    headless: bool,
) -> Iterator[tuple[Verdict, Automation]]:
    """Each scenario has a fresh browser, signed in to nothing, as its test will."""
    with closing(models):
        for scenario in feature.scenarios:
            driver = open_driver(browser, headless=headless, profile=None, downloads=downloads_folder())
            try:
                session = Session(driver, models, person)
                performance = Performance(scenario, start, session, new_values())
                result = session.run(performance.events(), watch)
            finally:
                driver.quit()
            if result.bad_setup:
                raise SetupError(result.steps[-1].message)
            automation = performance.automation()
            yield Verdict(automation.name, result), automation
            if result.status == "stopped":
                return
