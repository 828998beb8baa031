"""A Selenium IDE project brought into the window."""

from support.side_site import project_file


def test_import_a_project_delete_its_script_and_run_it(launch, site, tmp_path):
    address = site.page("<input id=who onchange=report(this.value)>")
    tests = {"Greet": [f"open | {address}", "runScript | report('script')", "type | id=who | Ada"], "Other": []}
    user = launch(address)
    user.choose_in_menu_bar("Import an automation…")
    user.pick_file(project_file(tmp_path, tests))
    user.see("Imported 2 tests. 1 of them will not run")
    user.see("Not imported: command 2, “runScript | report('script')”.")
    user.qtbot.wait(300)
    user.press("Close")
    assert [entry.name for entry in user.window.workspace.library_model.entries.value] == ["Greet", "Other"]

    user.press("Run automation")
    user.see("was not imported from Selenium IDE")
    user.qtbot.wait(300)
    user.press("Automation")
    user.pick_row("The automation’s steps", "Not imported")
    user.qtbot.wait(300)
    user.press("Delete this step")
    user.press("Run automation")
    assert (user.ending(), site.wait_for_reports()) == ("done", ["Ada"])
