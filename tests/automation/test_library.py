import pytest

from webhand.automation.format import Automation, ForEach, PageList, Pause
from webhand.automation.library import Library
from webhand.core.errors import SetupError


def names(library, search=""):
    return [entry.name for entry in library.entries(search)]


def test_keeping_finding_and_passing_on(tmp_path):
    library = Library()
    entry = library.add(Automation(name="../Invoices", steps=(Pause(request="Find the code"),)))
    assert entry.path.parent == library.folder
    library.rename(entry.path, " Bills ")
    library.duplicate(entry.path)
    library.add(Automation(name="Agenda"))
    library.export_file(entry.path, tmp_path / "out.json")
    library.import_file(tmp_path / "out.json")
    assert names(library) == ["Agenda", "Bills", "Bills 2", "Bills copy"]
    assert names(library, "CODE copy") == ["Bills copy"]
    with pytest.raises(SetupError, match="already"):
        library.rename(entry.path, "agenda")


def test_delete_can_be_undone_even_after_a_restart():
    entry = Library().add(Automation(name="Bills"))
    Library().delete(entry.path)
    assert names(Library()) == []
    assert Library().restore(entry.path) == entry


def test_a_damaged_file_is_listed_and_never_overwritten():
    library = Library()
    path = library.folder / "broken.json"
    path.write_text("{")
    [entry] = library.entries()
    assert (entry.automation, "damaged" in entry.problem) == (None, True)
    with pytest.raises(SetupError):
        library.save(path, Automation(name="Old"), Automation(name="New"))
    assert path.read_text() == "{"


def test_a_copy_does_not_share_the_journal_of_a_loop():
    loop = ForEach(items=PageList(selector="tr"), job="first", steps=(Pause(),))
    [copied] = Library().duplicate(Library().add(Automation(name="Notes", steps=(loop,))).path).automation.steps
    assert copied.job != loop.job
    assert copied.steps == loop.steps
