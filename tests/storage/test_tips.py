import pytest

from webhand.core.errors import SetupError
from webhand.storage.tips import load_tips, save_tips, tipped_site, usable_tips


def test_tips_are_chosen_by_the_address():
    save_tips(tipped_site("https://ann:pw@WWW.Example.com/a"), [" Bills  are under Account ", ""])
    save_tips("shop.example.com", ["Sort first"])
    tips = load_tips()

    assert tips.for_address("https://shop.example.com/x?y") == ["Sort first", "Bills are under Account"]
    for elsewhere in ("https://notexample.com", "https://example.com.au", "http://example.com:81", "", "http://["):
        assert tips.for_address(elsewhere) == []
    save_tips("shop.example.com", [])
    assert list(load_tips().sites) == ["example.com"]


@pytest.mark.parametrize("lines", [["word " * 50], [str(number) for number in range(21)]])
def test_too_much_is_refused(lines):
    with pytest.raises(SetupError, match="tip"):
        save_tips("example.com", lines)


@pytest.mark.parametrize(
    ("content", "cause"), [("{", "damaged"), ('{"version": 1, "sites": 3}', "damaged"), ('{"version": 2}', "newer")]
)
def test_a_file_that_cannot_be_read_is_left_alone_and_costs_a_run_only_its_tips(home, content, cause):
    home.mkdir(exist_ok=True)
    (path := home / "tips.json").write_text(content)

    with pytest.raises(SetupError, match=cause):
        save_tips("example.com", ["Sort first"])
    assert usable_tips().for_address("https://example.com") == []
    assert path.read_text() == content
