"""How fast runs go, what they ask first, and how the window looks."""

from babel import Locale

from webhand.core.i18n import tr
from webhand.storage.settings import Appearance, Approvals, Pace, Settings, change_settings
from webhand.ui import theme
from webhand.ui.settings.page import Page
from webhand.ui.translation import ENGLISH, languages
from webhand.ui.widgets import STRETCH

PACES: dict[Pace, str] = {
    "full": tr("As fast as it can"),
    "steady": tr("Steady: half a second before each action"),
    "slow": tr("Slow: two seconds before each action"),
}
APPROVALS: dict[Approvals, str] = {
    "always": tr("Always ask me"),
    "unless_asked_for": tr("Ask me, unless what I typed asks for just that"),
}
APPEARANCES: dict[Appearance, str] = {"system": tr("As the system is"), "light": tr("Light"), "dark": tr("Dark")}


class RunsPage(Page):
    def __init__(self, settings: Settings) -> None:
        super().__init__()
        pace = self._choice(
            tr("Pace"),
            tr(
                "A slower pace lets you see what is about to be done, and stop it. It holds for everything that you "
                "watch in this window. Scheduled runs go at full speed."
            ),
            PACES,
            settings.pace,
            lambda pace: change_settings(pace=pace),
        )
        approvals = self._choice(
            tr("Before paying, deleting, sending, uploading or changing a record"),
            tr(
                "With the second choice, “Delete the first order” is done without a question. webhand still asks "
                "before anything that your words did not ask for. Saved automations and schedules are not affected: "
                "each is allowed in its own menu."
            ),
            APPROVALS,
            settings.approvals,
            lambda approvals: change_settings(approvals=approvals),
        )
        self._lay_out(pace, approvals, STRETCH)


class AppearancePage(Page):
    def __init__(self, settings: Settings) -> None:
        super().__init__()
        about = tr("This is for webhand’s own window. Sites choose their own colours.")
        colours = self._choice(tr("Colours"), about, APPEARANCES, settings.appearance, _change_colours)
        language = self._choice(
            tr("Language"),
            tr(
                "It takes effect when webhand next starts. A language model made the translations, and no native "
                "speaker has checked them."
            ),
            {"": tr("As the system is")} | {code: _language_name(code) for code in languages()},
            settings.language,
            lambda language: change_settings(language=language),
        )
        self._lay_out(colours, language, STRETCH)


def _language_name(code: str) -> str:
    if code == ENGLISH:
        return "English"
    name = Locale(code).get_display_name() or code
    return tr("{language} (model-translated)", language=name.capitalize())


def _change_colours(appearance: Appearance) -> None:
    change_settings(appearance=appearance)
    theme.apply(appearance)
