"""The browser in a window: a person uses it by hand while a driver works from another thread."""

import base64
import socket
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest
from PySide6.QtCore import QPoint, Qt, QTimer
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtTest import QTest
from PySide6.QtWebEngineWidgets import QWebEngineView
from PySide6.QtWidgets import QApplication, QDialogButtonBox, QLabel, QLineEdit, QTabBar, QVBoxLayout, QWidget
from selenium.common.exceptions import WebDriverException
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.common.by import By
from selenium.webdriver.remote.command import Command

from support.user import PATIENCE_MS
from webhand.browser.launcher import connect
from webhand.browser.page import Page
from webhand.core.errors import SetupError
from webhand.core.interaction import StopSignal, Unattended
from webhand.executor import Executor
from webhand.executor.start_page import open_start_page
from webhand.webview.commands import HANDLERS
from webhand.webview.injection import page_script
from webhand.webview.widget import BrowserWidget

LEFT = Qt.MouseButton.LeftButton


class Window(QWidget):
    def __init__(self, qtbot, downloads, worker):
        super().__init__()
        self.qtbot, self.worker = qtbot, worker
        self.browser, self.box = BrowserWidget(None, downloads), QLineEdit()
        layout = QVBoxLayout(self)
        layout.addWidget(self.browser)
        layout.addWidget(self.box)
        self.driver = connect(self.browser.command_executor)

    def drive(self, work):
        return self.result_of(self.worker.submit(work, self.driver))

    def result_of(self, future):
        self.wait(future.done)
        return future.result()

    def wait(self, condition):
        self.qtbot.waitUntil(lambda: bool(condition()), timeout=PATIENCE_MS)

    def named(self, name):
        return next(child for child in self.findChildren(QWidget) if child.accessibleName() == name)

    def says(self, words):
        return any(label.isVisible() and words in label.text() for label in self.findChildren(QLabel))

    def tab_titles(self):
        strip = self.findChild(QTabBar)
        return [strip.tabText(index) for index in range(strip.count())]

    def enter_address(self, text):
        self.named("Address").setText(text)
        self.qtbot.keyClick(self.named("Address"), Qt.Key.Key_Return)

    def click_page(self, x, y):
        """Through the window system, as the person's mouse does."""
        place = self.findChild(QWebEngineView).mapTo(self, QPoint(x, y))
        QTest.mouseClick(self.windowHandle(), LEFT, pos=place)

    def answer_when_asked(self, words, answer):
        """Qt's loop is inside the page's question by then, so the answer has to come from a timer."""
        timer = QTimer(self, interval=20)
        timer.timeout.connect(lambda: self.says(words) and (timer.stop(), answer()))
        timer.start()

    def press(self, button):
        self.findChild(QDialogButtonBox).button(button).click()


@pytest.fixture
def window(qtbot, tmp_path):
    with ThreadPoolExecutor(1) as worker:
        window = Window(qtbot, tmp_path, worker)
        qtbot.addWidget(window)
        window.resize(900, 600)
        with qtbot.waitActive(window, timeout=PATIENCE_MS):
            window.show()
            window.activateWindow()
        yield window
        window.browser.shutdown()


def test_browsing_by_hand(window, site):
    first, second = site.page("<title>One & all</title>"), site.page("<title>Two</title>")
    window.enter_address(first.removeprefix("http://"))
    window.wait(lambda: window.tab_titles() == ["One && all"])
    window.enter_address(second)
    window.wait(lambda: window.tab_titles() == ["Two"] and window.named("Back").isEnabled())
    window.named("Back").click()
    window.wait(lambda: window.named("Address").text() == first and window.named("Forward").isEnabled())
    window.named("New tab").click()
    assert (window.tab_titles()[1], window.browser.current_url()) == ("New tab", "")
    for _ in range(2):
        window.findChild(QTabBar).tabCloseRequested.emit(0)
    assert window.tab_titles() == ["New tab"]
    assert window.drive(lambda driver: driver.current_url) == "about:blank"


def test_bad_addresses_get_plain_messages(window, site):
    window.enter_address("blue://<b>mugs")
    assert window.says('"blue://<b>mugs" is not a web address')
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        window.enter_address(f"127.0.0.1:{closed.getsockname()[1]}")
        window.wait(lambda: window.says("127.0.0.1 cannot be reached"))
    window.enter_address(site.page("<title>Fine</title>"))
    window.wait(lambda: window.tab_titles() == ["Fine"] and not window.says("cannot be reached"))


def test_the_driver_leaves_the_window_alone(window, site):
    page = site.page("<input id=a onblur='report(value)'><input id=b>")
    shortcuts = []
    QShortcut(QKeySequence("Escape"), window, lambda: shortcuts.append("Escape"))
    window.box.setFocus()

    def work(driver):
        driver.get(page)
        field = driver.find_element(By.ID, "a")
        field.click()
        ActionChains(driver, duration=0).context_click(field).perform()
        field.send_keys("typed", Keys.ESCAPE, Keys.CONTROL, "t", Keys.NULL, Keys.TAB, Keys.TAB, Keys.TAB)
        return len(driver.window_handles)

    assert window.drive(work) == 1
    window.wait(lambda: site.reports)
    assert site.reports[0] == "typed"
    assert (QApplication.focusWidget(), window.box.text()) == (window.box, "")
    assert (shortcuts, QApplication.activePopupWidget()) == ([], None)


def test_the_driver_works_in_a_minimised_window(window, site):
    window.showMinimized()
    page = site.page("<button onclick='report(1)'>Go</button>")
    window.drive(lambda driver: (driver.get(page), driver.find_element(By.TAG_NAME, "button").click()))
    window.wait(lambda: site.reports == [1])


def test_a_pop_up_that_the_person_opens_is_shown_and_driven(window, site):
    page = site.page(f"<a href={site.page('<title>Opened</title>')} target=_blank style='position: fixed; inset: 0'>Go")
    window.drive(lambda driver: (driver.get(page), driver.get_screenshot_as_png()))
    window.click_page(50, 50)
    window.wait(lambda: window.tab_titles()[1:] == ["Opened"])
    assert window.drive(lambda driver: driver.title) == "Opened"


def test_the_person_answers_a_dialog(window, site):
    def answer():
        window.named("Your answer").setText("Ada")
        window.press(QDialogButtonBox.StandardButton.Ok)

    window.answer_when_asked("<i>Name</i>?", answer)
    window.browser.open(site.page("<script>report(prompt('<i>Name</i>?'))</script>"))
    window.wait(lambda: site.reports == ["Ada"])


@pytest.mark.parametrize(("button", "text"), [("Ok", "Inside"), ("Cancel", "Refused")])
def test_the_person_signs_in_while_the_driver_waits(window, site, button, text):
    def guarded(request):
        if request.headers.get("Authorization") == f"Basic {base64.b64encode(b'ada:secret').decode()}":
            return 200, {}, b"Inside"
        return 401, {"WWW-Authenticate": 'Basic realm="staff"'}, b"Refused"

    def answer():
        window.named("User name").setText("ada")
        window.named("Password").setText("secret")
        window.press(QDialogButtonBox.StandardButton[button])

    page = site.route("/staff", guarded)
    window.answer_when_asked("Sign in to 127.0.0.1", answer)
    assert window.drive(lambda driver: (driver.get(page), driver.find_element(By.TAG_NAME, "body").text))[1] == text


def test_the_first_page_outlasts_a_command_and_a_stall_of_the_window(window, site):
    scheduler = window.findChild(QWebEngineView).page().context.scheduler
    window.browser.open(address := site.page("Here"))
    asked = scheduler.submit(HANDLERS[Command.GET_CURRENT_URL](window.browser.command_executor._session, {}))
    QApplication.sendPostedEvents(scheduler)
    scheduler.last_turn -= 30
    scheduler._turn()
    assert window.result_of(asked) == address


def test_a_crashed_page_says_so_and_reloads(window, site):
    page = site.page("<script>report('loaded')</script>")
    window.drive(lambda driver: driver.get(page))
    window.wait(lambda: site.reports)
    psutil.Process(window.findChild(QWebEngineView).page().renderProcessPid()).kill()
    window.wait(lambda: window.says("stopped working"))
    with pytest.raises(WebDriverException, match="tab crashed"):
        window.drive(lambda driver: driver.title)
    window.named("Reload").click()
    window.wait(lambda: len(site.reports) == 2 and not window.says("stopped working"))


def test_a_crashed_page_comes_back_though_qt_leaves_out_its_scripts(window, site, monkeypatch):
    window.drive(lambda driver: driver.get(site.page("Here")))
    page = window.findChild(QWebEngineView).page()
    psutil.Process(page.renderProcessPid()).kill()
    window.wait(lambda: window.says("stopped working"))
    monkeypatch.setattr("webhand.webview.page.SECRET", "unheard")
    page.context.scripts.append(page_script("report('made up for')"))
    window.named("Reload").click()
    window.wait(lambda: site.reports == ["made up for"] and not window.says("stopped working"))


def test_a_flood_of_pop_ups_is_capped(window, monkeypatch):
    monkeypatch.setattr("webhand.webview.tabs._MOST_TABS", 3)
    window.drive(lambda driver: driver.execute_script("for (let n = 0; n < 6; n++) open()"))
    assert len(window.drive(lambda driver: driver.window_handles)) == 3


def test_a_run_does_not_open_its_start_page_over_the_persons_unsaved_work(window, site):
    script = "<script>onbeforeunload = (event) => event.preventDefault(); onclick = () => report(1); report(0)</script>"
    window.browser.open(address := site.page(script))
    window.wait(lambda: site.reports)
    window.wait(lambda: window.click_page(50, 50) or site.reports[1:])
    with pytest.raises(SetupError, match="so I stayed"):
        window.drive(lambda driver: open_start_page(Executor(Page(driver, StopSignal()), Unattended()), site.page("")))
    assert window.drive(lambda driver: driver.current_url) == address
