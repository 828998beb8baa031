"""Prompts for a client certificate and for a security key. Only the person can answer them."""

from PySide6.QtNetwork import QSslCertificate
from PySide6.QtWebEngineCore import QWebEngineClientCertificateSelection, QWebEngineWebAuthUxRequest
from shiboken6 import isValid

from webhand.core.i18n import tr
from webhand.webview.context import Context
from webhand.webview.dialogs import Question

_Request = QWebEngineWebAuthUxRequest
_State = _Request.WebAuthUxState
_FAILURES = {
    _Request.RequestFailureReason.Timeout: tr("The security key was not touched in time."),
    _Request.RequestFailureReason.KeyNotRegistered: tr("This security key is not registered with the site."),
    _Request.RequestFailureReason.KeyAlreadyRegistered: tr("This security key is registered already."),
    _Request.RequestFailureReason.SoftPinBlock: tr("The PIN was wrong too often. Unplug the key and plug it in again."),
    _Request.RequestFailureReason.HardPinBlock: tr("The security key is locked, and has to be reset."),
}


def choose_certificate(context: Context, offered: QWebEngineClientCertificateSelection) -> None:
    """A certificate tells the site who the person is, so none is sent unasked."""
    selection = QWebEngineClientCertificateSelection(offered)  # Qt answers for it when the last copy goes.
    certificates = selection.certificates()

    def answer(accepted: bool) -> None:
        if accepted:
            selection.select(certificates[context.dialogs.choice.currentIndex()])
        else:
            selection.selectNone()

    text = tr("It asks for a certificate that says who you are. Which should it get?")
    question = Question("choice", selection.host().host(), text, choices=tuple(map(_described, certificates)))
    if not (context.attended and certificates and context.dialogs.put(question, answer, take_focus=True)):
        selection.selectNone()


def _described(certificate: QSslCertificate) -> str:
    return tr(
        "{name}, from {issuer}, until {date}",
        name=certificate.subjectDisplayName(),
        issuer=certificate.issuerDisplayName(),
        date=certificate.expiryDate().toString("yyyy-MM-dd"),
    )


def attend_security_key(context: Context, request: _Request) -> None:
    """Follow the request through its states, with one question for each."""
    dialogs = context.dialogs
    shown: Question | None = None

    def withdraw() -> None:
        if shown is not None and isValid(dialogs) and dialogs.question is shown:
            dialogs.withdraw()

    def answer(accepted: bool) -> None:
        if not isValid(request):
            return
        if not accepted:
            request.cancel()
        elif request.state() == _State.SelectAccount:
            request.setSelectedAccount(dialogs.choice.currentText())
        elif request.state() == _State.CollectPin:
            request.setPin(dialogs.password.text())
        elif request.state() == _State.RequestFailed:
            request.retry()

    def ask() -> None:
        nonlocal shown
        withdraw()
        shown = _question_for(request)
        if shown and not (context.attended and dialogs.put(shown, answer, take_focus=True)):
            request.cancel()

    request.stateChanged.connect(lambda _: ask())
    request.destroyed.connect(lambda: withdraw())
    ask()


def _question_for(request: _Request) -> Question | None:
    site = request.relyingPartyId()
    match request.state():
        case _State.Discovery | _State.FinishTokenCollection:
            return Question("wait", site, tr("Plug in your security key and touch it."))
        case _State.SelectAccount:
            return Question("choice", site, tr("Which account?"), choices=tuple(request.userNames()))
        case _State.CollectPin:
            return Question("pin", site, _pin_text(request))
        case _State.RequestFailed:
            why = _FAILURES.get(request.requestFailureReason(), tr("The site cannot use this security key."))
            return Question("choice", site, tr("{why} Press OK to try again.", why=why))
    return None


def _pin_text(request: _Request) -> str:
    pin = request.pinRequest()
    if pin.reason != _Request.PinEntryReason.Challenge:
        return tr("Choose a new PIN for your security key, of at least {least} characters.", least=pin.minPinLength)
    if pin.error == _Request.PinEntryError.WrongPin:
        return tr("That PIN was wrong. Tries left before the key locks: {left}.", left=pin.remainingAttempts)
    return tr("Enter the PIN of your security key.")
