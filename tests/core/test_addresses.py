import pytest

from webhand.core.addresses import normalise_address
from webhand.core.errors import SetupError


@pytest.mark.parametrize(
    ("typed", "address"),
    [
        (" example.com ", "https://example.com"),
        ("example.com/a b?next=http://x", "https://example.com/a b?next=http://x"),
        ("bücher.example", "https://bücher.example"),
        ("localhost:3000/login", "http://localhost:3000/login"),
        ("192.168.1.20", "http://192.168.1.20"),
        ("[::1]:8000", "http://[::1]:8000"),
        ("intranet:8080", "http://intranet:8080"),
        ("http://ada:pw@intranet/", "http://ada:pw@intranet/"),
        ("about:blank", "about:blank"),
    ],
)
def test_completes_what_a_person_types(typed, address):
    assert normalise_address(typed) == address


def test_a_file_is_an_address(tmp_path):
    file = tmp_path / "my page.html"
    file.touch()
    assert normalise_address(str(file)) == file.as_uri()


@pytest.mark.parametrize(
    "typed",
    ["", "blue mugs", "settings", "javascript:alert(1)", "ftp://a.com", "http://", "a.com:x", "1.5", "ada@a.com"],
)
def test_nonsense_gets_a_plain_message(typed):
    with pytest.raises(SetupError, match="Type one such as"):
        normalise_address(typed)
