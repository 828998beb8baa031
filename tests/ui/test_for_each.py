"""A "for each" made by showing it on one record."""

from support.loans import Loans
from webhand.automation.format import Automation
from webhand.automation.library import Library


def test_show_it_on_one_record_rehearse_and_run(launch, site):
    loans = Loans(site)
    Library().add(Automation(name="Chase", start=site.url("/start")))
    user = launch(site.url("/start"))
    user.pick_row("Automations", "Chase")
    user.menu("Add a step", "For each record")
    user.see("It will not be pressed")
    user.click_page("td")
    user.see("Each thing you do appears here")
    user.click_page("td a")
    user.wait(lambda: user.script("document.readyState == 'complete' && !!document.querySelector('textarea')"))
    user.type_on_page("textarea", "Late")
    user.click_page("button")
    user.wait(lambda: loans.notes[1])
    user.see("Click Save")
    user.press("Finish recording")
    user.see("The one that you showed them on counts as done.")

    user.press("Change…")
    user.find("Do a record again").setCurrentText("Never")
    user.press("Save")
    user.press("Rehearse")
    assert (user.ending(), loans.counts) == ("done", [1, 0, 0, 0])
    user.see("1 done before, 3 rehearsed.")
    user.press("Steps")
    user.press("Run it for real")
    assert (user.ending(), loans.counts) == ("done", [1, 1, 1, 1])
    assert Library().entries()[0].automation.steps[0].again == "never"
