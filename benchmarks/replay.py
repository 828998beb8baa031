"""Replay against a Selenium script that a careful tester would write for the same steps.

    python benchmarks/replay.py [--browser embedded|chrome] [--rounds 7]

Both sides use one kind of browser, already started, and are timed from opening the form until the server has received
it and the answer is on screen. They take turns, each in a browser of its own, after a round to warm up.

- The script waits until each element is clickable, clears a field before typing, and waits for the confirmation.
- Replay also checks that each element is still the one described, reads every value back and looks for complaints
  from the form. With screenshots it outlines each element; without them, a headless browser shows that to nobody.
- A screenshot after each step is what the product does by default, so the two are compared without it and with it.

Neither side includes starting Python or the browser.
"""

import argparse
import statistics
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

from webhand.runtime.requests import ReplayRequest

sys.path.insert(0, str(Path(__file__).parent.parent / "tests"))

from selenium.webdriver.support import expected_conditions
from selenium.webdriver.support.select import Select
from selenium.webdriver.support.wait import WebDriverWait

from support.site import Site
from webhand.automation.format import Act, Automation, Check, Presence
from webhand.browser.launcher import open_driver
from webhand.browser.page import Page
from webhand.core.actions import Choose, Click, Tick, Type
from webhand.core.interaction import StopSignal, Unattended
from webhand.runtime.models import Models
from webhand.runtime.session import open_session

TYPED = {"name": "Grace Hallam", "mail": "grace@example.org", "street": "14 Weir Lane", "town": "Ludlow"}
FORM = (
    "<h1>Join the choir</h1><form action=/joined method=post>"
    + "".join(f"<p><label>{name.title()} <input id={name} name={name}></label>" for name in TYPED)
    + "<p><label>Voice <select id=voice name=voice><option>Bass<option>Alto</select></label>"
    "<p><label><input type=checkbox id=reads name=reads> I read music</label><p><button id=join>Join</button></form>"
)


def scripted(driver, start, pictures):
    wait = WebDriverWait(driver, 10, poll_frequency=0.05)

    def ready(name):
        return wait.until(expected_conditions.element_to_be_clickable(("css selector", f"#{name}")))

    def fill(name):
        field = ready(name)
        field.clear()
        field.send_keys(TYPED[name])

    steps = [
        *(partial(fill, name) for name in TYPED),
        lambda: Select(ready("voice")).select_by_visible_text("Alto"),
        lambda: (box := ready("reads")).is_selected() or box.click(),
        lambda: ready("join").click(),
        lambda: wait.until(expected_conditions.text_to_be_present_in_element(("css selector", "h2"), "Welcome")),
    ]
    driver.get(start)
    for number, step in enumerate(steps):
        step()
        if pictures:
            driver.save_screenshot(pictures / f"{number}.png")


def recorded(driver, start):
    """With a page object of its own, so that the replay knows only what is in the automation."""
    page = Page(driver, StopSignal())
    driver.get(start)

    def at(name):
        return page.target(page.inspect(page.driver.find_element("css selector", f"#{name}")))

    actions = [Type(target=at(name), value=text) for name, text in TYPED.items()]
    actions += [Choose(target=at("voice"), value="Alto"), Tick(target=at("reads")), Click(target=at("join"))]
    steps = (*(Act(action=action) for action in actions), Check(condition=Presence(subject="Welcome")))
    return Automation(name="Choir", start=start, steps=steps)


def replayed(session, automation, pictures):
    result = session.run(ReplayRequest(automation, screenshots=bool(pictures)))
    assert result.status == "done", result.steps[-1].message


def seconds(work):
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--browser", default="embedded")
    parser.add_argument("--rounds", type=int, default=7)
    arguments = parser.parse_args()
    site, received = Site(), []

    def joined(request):
        received.append(request.body)
        return 200, {"Content-Type": "text/html"}, b"<h2>Welcome</h2>"

    site.route("/joined", joined)
    start = site.page(FORM)
    with tempfile.TemporaryDirectory() as folder:
        browser = partial(open_driver, arguments.browser, headless=True, profile=None, downloads=Path(folder))
        with browser() as plain, browser() as ours:
            with browser() as recording:
                automation = recorded(recording, start)
            session = open_session(ours, Models(StopSignal()), Unattended())
            for label, pictures in (("No screenshots", None), ("A screenshot after each step", Path(folder))):
                sides = partial(scripted, plain, start, pictures), partial(replayed, session, automation, pictures)
                _, *rounds = ([seconds(side) for side in sides] for _ in range(arguments.rounds + 1))
                script, replay = map(statistics.median, zip(*rounds, strict=True))
                print(f"{label}: script {script:.2f} s, replay {replay:.2f} s, {replay / script:.2f} times")
    site.close()
    assert len(received) == 4 * (arguments.rounds + 1), "A run did not reach the server."
    assert len(set(received)) == 1, "The two sides sent different forms."


if __name__ == "__main__":
    main()
