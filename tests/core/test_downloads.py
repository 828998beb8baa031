from pathlib import PureWindowsPath

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from webhand.core.downloads import keep_file, safe_name


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("Invoice 12/2030: Smith & Co.", "Invoice 12-2030 - Smith & Co"),
        ("../../secret", "secret"),
        ("Due\n09:30?", "Due 09-30"),
        ("nul.old", "_nul.old"),
        ("photo\N{RIGHT-TO-LEFT OVERRIDE}gpj", "photogpj"),
        (" . ", "file"),
        ("Zoe\N{COMBINING DIAERESIS}", "Zoë"),
    ],
)
def test_names_stay_readable(text, name):
    assert safe_name(text) == name


@settings(max_examples=100)
@given(st.lists(st.sampled_from([*'<>:"/\\|?*. \0', "CON", "語" * 50]) | st.text(max_size=2), max_size=6).map("".join))
def test_any_text_gives_one_name_that_every_system_accepts(text):
    name = safe_name(text)
    assert 0 < len(name.encode()) < 200
    assert not set(name) & set('<>:"/\\|?*\0')
    assert name == name.strip(". ")
    assert not PureWindowsPath(name).is_reserved()


def test_a_kept_file_never_replaces_another(tmp_path):
    def keep(content, *, skip):
        (arrived := tmp_path / "scan.pdf").write_text(content)
        path, is_new = keep_file(arrived, tmp_path / "kept", "Bill 1.2", skip)
        assert (arrived.exists(), path.read_text()) == (False, content)
        return path.name, is_new

    assert keep("one", skip=True) == ("Bill 1.2.pdf", True)
    assert keep("two", skip=True) == ("Bill 1.2 (1).pdf", True)
    assert keep("two", skip=True) == ("Bill 1.2 (1).pdf", False)
    assert keep("two", skip=False) == ("Bill 1.2 (2).pdf", True)


def test_a_file_that_is_in_its_place_already_stays(tmp_path):
    (file := tmp_path / "bill.pdf").write_text("one")
    assert keep_file(file, tmp_path, "bill", True) == (file, True)
    assert file.read_text() == "one"
