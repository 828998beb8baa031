"""Other systems' layouts are stood in for by scripts. The snap is a real chromedriver under the snap's name."""

import shutil
import sys

import pytest
from selenium.webdriver.common.by import By

from webhand.browser import finding_chrome
from webhand.browser.launcher import downloaded_files, open_driver
from webhand.core.errors import SetupError
from webhand.core.interaction import StopSignal
from webhand.storage.profiles import erase_profile

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="the stand-ins are shell scripts")


@pytest.fixture
def install(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path / "bin"))
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setattr(finding_chrome, "_PROGRAMS", ["chromium-browser", "~/Chrome/chrome.exe", "google-chrome"])
    monkeypatch.setattr(finding_chrome, "_DRIVER_FOLDERS", ["~/brew"])
    monkeypatch.setattr(finding_chrome, "_SNAP_DRIVER", str(tmp_path / "snap-driver"))

    def program(path, does):
        (file := tmp_path / path).parent.mkdir(parents=True, exist_ok=True)
        file.write_text(f"#!/bin/sh\n{does}\n")
        file.chmod(0o700)
        return str(file.resolve())

    return program


def test_the_driver_of_chromes_own_version_is_found_off_the_path(install, tmp_path):
    chrome = install("bin/google-chrome", "echo Google Chrome 150.0.1.2")
    with pytest.raises(SetupError, match="Chrome 150 needs the chromedriver"):
        finding_chrome.find_chrome()
    install("bin/chromedriver", "echo ChromeDriver 149.0.1.2")
    cached = install(".cache/selenium/chromedriver/linux64/150.0.1.1/chromedriver", "echo ChromeDriver 150.0.1.1")
    assert finding_chrome.find_chrome() == (chrome, cached)

    on_windows = install("Chrome/chrome.exe", "exit 1")
    (tmp_path / "Chrome" / "151.0.3.4").mkdir()
    brewed = install("brew/chromedriver", "echo ChromeDriver 151.0.3.1")
    assert finding_chrome.find_chrome() == (on_windows, brewed)


def test_ubuntus_wrappers_lead_to_the_snaps_own_driver(install):
    install("bin/chromium-browser", 'exec /snap/bin/chromium "$@"')
    install("bin/chromedriver", 'exec /snap/bin/chromium.chromedriver "$@"')
    driver = install("snap-driver", "")
    assert finding_chrome.find_chrome() == ("", driver)


@pytest.mark.skipif(not shutil.which("chromedriver"), reason="needs Chrome and chromedriver")
def test_a_snap_is_given_only_folders_that_it_can_reach(site, home, tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setattr(finding_chrome, "_PROGRAMS", [])
    monkeypatch.setattr(finding_chrome, "_SNAP_DRIVER", shutil.which("chromedriver"))
    site.file(b"1,2", "/a.csv", {"Content-Disposition": "attachment"})
    reachable = tmp_path / "snap" / "chromium" / "common"
    with open_driver("chrome", headless=True, profile=home / "profiles", downloads=tmp_path / "saved") as driver:
        assert driver.capabilities["chrome"]["userDataDir"].startswith(str(reachable))
        driver.get(site.page("<a href=/a.csv>Get</a><input type=file onchange=files[0].text().then(report)>"))
        driver.find_element(By.TAG_NAME, "a").click()
        assert StopSignal().until(lambda: downloaded_files(driver), 60, 0.05) == [tmp_path / "saved" / "a.csv"]
        driver.find_element(By.TAG_NAME, "input").send_keys(str(tmp_path / "saved" / "a.csv"))
        assert site.wait_for_reports() == ["1,2"]
        assert list(reachable.glob("*/*/a.csv"))
    erase_profile("chrome")
    assert not list(reachable.glob("*/*/a.csv"))
    assert not (home / "profiles" / "chrome").is_symlink()
