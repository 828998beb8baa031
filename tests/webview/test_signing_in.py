"""What sites learn of the built-in browser, and its prompts for certificates and security keys."""

import datetime as dt
import ssl
from types import SimpleNamespace

import pytest
from PySide6.QtCore import QObject, Signal
from PySide6.QtNetwork import QSsl, QSslCertificate, QSslKey
from PySide6.QtWebEngineCore import QWebEngineWebAuthUxRequest as KeyRequest
from PySide6.QtWebEngineWidgets import QWebEngineView
from PySide6.QtWidgets import QDialogButtonBox

from support.site import Site
from support.user import PATIENCE_MS
from webhand.core.actions import Click
from webhand.core.values import Values
from webhand.executor.stepper import Stepper
from webhand.webview.credentials import attend_security_key
from webhand.webview.profile import accept_language
from webhand.webview.widget import BrowserWidget

State = KeyRequest.WebAuthUxState


@pytest.fixture
def shown(qtbot, tmp_path):
    widget = BrowserWidget(None, tmp_path)
    qtbot.addWidget(widget)
    widget.show()
    page = widget.findChild(QWebEngineView).page()
    buttons = page.context.dialogs.findChild(QDialogButtonBox)
    yield SimpleNamespace(
        widget=widget,
        page=page,
        dialogs=page.context.dialogs,
        press=lambda name: buttons.button(QDialogButtonBox.StandardButton[name]).click(),
        wait=lambda condition: qtbot.waitUntil(lambda: bool(condition()), timeout=PATIENCE_MS),
    )
    widget.shutdown()


def test_sites_see_an_ordinary_chromium(embedded, site):
    heard = {}
    embedded.get(site.route("/who", lambda request: heard.update(request.headers) or (200, {}, b"Hello")))
    headers = {name.lower(): value for name, value in heard.items()}
    hints = embedded.execute_script("return navigator.userAgentData.getHighEntropyValues(['fullVersionList'])")
    assert "Chrome/" in headers["user-agent"]
    assert "Chromium" in headers["sec-ch-ua"]
    assert "qt" not in f"{headers} {hints} {embedded.execute_script('return navigator.userAgent')}".lower()
    assert headers["accept-language"].startswith(embedded.execute_script("return navigator.language"))


def test_languages_are_listed_as_chrome_lists_them():
    assert accept_language(["de-Latn-CH", "de-CH", "de", "fr-FR"]) == "de-CH,de;q=0.9,fr-FR;q=0.8,fr;q=0.7"
    assert accept_language(["C"]) == "en-US,en;q=0.9"


@pytest.mark.parametrize(
    ("page", "refuses"),
    [
        ("<h1>Couldn't sign you in</h1><p>This browser or app may not be secure.", True),
        ("<p>Aggiorna: <a href=https://www.mozilla.org/it/firefox/>Firefox</a>", True),
        ("<h1>Reports</h1><p>Open them in your browser.", False),
    ],
)
def test_a_step_that_fails_on_a_refusal_offers_chrome(stage, page, refuses):
    stage.open("<button>Next</button>")
    action = Click(target=stage.target("Next"))
    stage.open(page)
    stage.be_impatient()
    *_, step = Stepper(stage.page, stage.executor, None).perform("Click Next", action, Values(), since=0)
    assert not step.success
    assert step.message.startswith("This site refuses the built-in browser. Use Chrome") == refuses


def self_signed(name):
    x509 = pytest.importorskip("cryptography.x509")
    from cryptography.hazmat.primitives import hashes, serialization
    from cryptography.hazmat.primitives.asymmetric import rsa

    key, now = rsa.generate_private_key(65537, 2048), dt.datetime.now()
    subject, pem = x509.Name.from_rfc4514_string(f"CN={name}"), serialization.Encoding.PEM
    builder = x509.CertificateBuilder(
        subject, subject, key.public_key(), 1, now - dt.timedelta(2), now + dt.timedelta(2)
    )
    private = key.private_bytes(pem, serialization.PrivateFormat.TraditionalOpenSSL, serialization.NoEncryption())
    return builder.sign(key, hashes.SHA256()).public_bytes(pem), private


def test_a_certificate_is_sent_only_once_the_person_has_chosen_it(shown, tmp_path):
    certificate, key = self_signed("Ada")
    (own := tmp_path / "site.pem").write_bytes(b"".join(self_signed("site")))
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(own)
    context.load_verify_locations(cadata=certificate.decode())
    context.verify_mode = ssl.CERT_REQUIRED
    site, visitors = Site(context), []
    site.route("/", lambda request: visitors.append(request.connection.getpeercert()["subject"]) or (200, {}, b"In"))
    shown.page.certificateError.disconnect()
    shown.page.certificateError.connect(lambda error: error.acceptCertificate())
    shown.page.profile().clientCertificateStore().add(QSslCertificate(certificate), QSslKey(key, QSsl.KeyAlgorithm.Rsa))
    try:
        shown.widget.open(site.url("/").replace("http", "https"))
        shown.wait(lambda: shown.dialogs.question)
        assert (shown.dialogs.choice.currentText().split(",")[0], visitors) == ("Ada", [])
        shown.press("Ok")
        shown.wait(lambda: visitors)
    finally:
        site.close()
    assert visitors[0] == ((("commonName", "Ada"),),)


class StandInKey(QObject):
    """Qt's request, which only a real key can set off."""

    stateChanged = Signal(object)

    def __init__(self):
        super().__init__()
        self.now, self.given = State.SelectAccount, []

    def move(self, state, *given):
        self.now, self.given = state, [*self.given, *given]
        self.stateChanged.emit(state)

    def __getattr__(self, name):
        pin = SimpleNamespace(reason=KeyRequest.PinEntryReason.Challenge, error=KeyRequest.PinEntryError.NoError)
        return {
            "state": lambda: self.now,
            "relyingPartyId": lambda: "bank.test",
            "userNames": lambda: ["ada", "bob"],
            "pinRequest": lambda: pin,
            "setSelectedAccount": lambda account: self.move(State.CollectPin, account),
            "setPin": lambda text: self.move(State.FinishTokenCollection, text),
            "cancel": lambda: self.move(State.Cancelled),
        }[name]


def test_a_security_key_asks_for_the_account_the_pin_and_a_touch(shown):
    attend_security_key(shown.page.context, key := StandInKey())
    shown.dialogs.choice.setCurrentIndex(1)
    shown.press("Ok")
    assert shown.dialogs.alert is None  # no driver can answer it
    shown.dialogs.password.setText("1234")
    shown.press("Ok")
    assert (key.given, shown.dialogs.password.text()) == (["bob", "1234"], "")
    assert "touch it" in shown.dialogs.question.text
    key.move(State.Completed)
    assert not shown.dialogs.isVisible()

    attend_security_key(shown.page.context, key := StandInKey())
    shown.press("Cancel")
    assert key.now == State.Cancelled
