"""What all the tabs of one browser share."""

from collections import deque
from pathlib import Path
from typing import Any

from PySide6.QtCore import QObject, Signal

from webhand.webview.consent import ConsentBar
from webhand.webview.cookies import Cookies
from webhand.webview.dialogs import DialogPanel
from webhand.webview.downloads import Downloads
from webhand.webview.injection import bridge_scripts
from webhand.webview.profile import create_profile
from webhand.webview.tasks import Scheduler

_MOST_UNREAD_MESSAGES = 10_000


class Context(QObject):
    person_acted = Signal()

    def __init__(self, profile: Path | None, downloads: Path, *, attended: bool) -> None:
        super().__init__()
        self.attended = attended  # whether a person can see the browser
        self.driven = not attended  # whether the latest input was the driver's
        self.profile = create_profile(profile)
        self.downloads = Downloads(self.profile, downloads)
        self.cookies = Cookies(self.profile)
        self.dialogs = DialogPanel()
        self.consent = ConsentBar(attended=attended)
        # The time that a person takes to sign in does not count against a command.
        self.scheduler = Scheduler(clock_is_stopped=lambda: self.dialogs.is_signing_in)
        self.posted: deque[dict[str, Any]] = deque(maxlen=_MOST_UNREAD_MESSAGES)
        self.scripts = bridge_scripts()
        for script in self.scripts:
            script.add_to(self.profile.scripts())

    def note_person(self) -> None:
        self.driven = False
        self.person_acted.emit()
