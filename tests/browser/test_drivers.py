"""Starting browsers: profiles, the proxy, and what can be missing."""

import base64
import io
import json
import shutil
import socket
import zipfile
from contextlib import contextmanager

import pytest
from selenium.webdriver.common.by import By

from webhand.browser.launcher import downloaded_files, open_driver
from webhand.core.errors import SetupError

NEEDS_CHROME = pytest.mark.skipif(not shutil.which("chromedriver"), reason="needs Chrome and chromedriver")
LOCAL_BROWSERS = pytest.mark.parametrize("choice", ["embedded", pytest.param("chrome", marks=NEEDS_CHROME)])


@pytest.fixture
def start(tmp_path):
    @contextmanager
    def running(choice, profile=None, headless=True):
        driver = open_driver(choice, headless=headless, profile=profile, downloads=tmp_path / "saved")
        try:
            yield driver
        finally:
            driver.quit()

    return running


def text_at(driver, address):
    driver.get(address)
    return driver.find_element(By.TAG_NAME, "body").text


@LOCAL_BROWSERS
def test_a_profile_keeps_sign_ins_for_one_browser_at_a_time(start, choice, site, tmp_path, caplog):
    lifetime = "; Max-Age=600" if choice == "chrome" else ""
    echo = site.route("/echo", lambda request: (200, {}, request.headers.get("Cookie", "nobody").encode()))
    with start(choice, tmp_path / "profile") as first:
        first.get(site.page("", headers={"Set-Cookie": f"user=ada{lifetime}"}))
        assert not caplog.text
        with start(choice, tmp_path / "profile") as second:
            assert text_at(second, echo) == "nobody"
            assert "starts signed out" in caplog.text
    with start(choice, tmp_path / "profile") as later:
        assert text_at(later, echo) == "user=ada"


@LOCAL_BROWSERS
def test_the_system_proxy_is_used(start, choice, site, monkeypatch):
    site.route("/through", lambda request: (200, {}, request.path.encode()))
    for name in ("http_proxy", "https_proxy"):
        monkeypatch.setenv(name, site.url(""))
    for name in ("no_proxy", "NO_PROXY", "all_proxy", "XDG_CURRENT_DESKTOP"):
        monkeypatch.delenv(name, raising=False)
    with start(choice) as driver:
        assert text_at(driver, "http://shop.test/through") == "http://shop.test/through"


def refusal(start, *args, **options):
    with pytest.raises(SetupError) as raised, start(*args, **options):
        pass
    assert "\n" not in str(raised.value)
    return str(raised.value)


def test_an_unknown_browser(start):
    assert "Choose embedded, chrome" in refusal(start, "firefox")


def test_no_chrome(start, monkeypatch, tmp_path):
    monkeypatch.setattr("webhand.browser.finding_chrome._PROGRAMS", [str(tmp_path / "chrome")])
    monkeypatch.setattr("webhand.browser.finding_chrome._SNAP_DRIVER", str(tmp_path / "snap"))
    assert "Chrome is not installed" in refusal(start, "chrome")


def test_an_unreachable_grid(start):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        host = f"127.0.0.1:{closed.getsockname()[1]}"
        assert refusal(start, f"http://ada:secret@{host}").startswith(f"No Selenium Grid answers at {host}.")


@pytest.mark.parametrize("answer", [(404, {}, b"Not found"), (200, {"Content-Type": "text/html"}, b"<h1>Hi</h1>")])
def test_a_site_that_is_not_a_grid(start, site, answer):
    site.route("/session", lambda _: answer)
    assert "Check that it is a Selenium Grid" in refusal(start, site.url(""))


def test_files_travel_to_and_from_a_grid(site, tmp_path):
    """Against a stand-in for the Grid's file commands, which a bare chromedriver lacks."""
    sent = {}

    def answer(path, value):
        def respond(request):
            sent[path] = json.loads(request.body or "{}")
            return 200, {"Content-Type": "application/json"}, json.dumps({"value": value}).encode()

        site.route(f"/session{path}", respond)

    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as writing:
        writing.writestr("bill.txt", "new")
    answer("", {"sessionId": "s", "capabilities": {"se:downloadsEnabled": True}})
    answer("/s/se/files", {"names": ["bill.txt"], "contents": base64.b64encode(archive.getvalue()).decode()})
    answer("/s/se/file", "/remote/bill.txt")
    answer("/s/element/e/property/type", "file")
    answer("/s/element/e/value", None)
    (tmp_path / "bill.txt").write_text("old")

    driver = open_driver(site.url(""), headless=False, profile=None, downloads=tmp_path)
    driver.create_web_element("e").send_keys(str(tmp_path / "bill.txt"))
    assert zipfile.ZipFile(io.BytesIO(base64.b64decode(sent["/s/se/file"]["file"]))).read("bill.txt") == b"old"
    assert sent["/s/element/e/value"]["text"] == "/remote/bill.txt"
    for _ in range(2):
        assert [(file.name, file.read_text()) for file in downloaded_files(driver)] == [("bill (1).txt", "new")]
