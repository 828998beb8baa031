"""The window's language: webhand's own gettext catalogues, and Qt's."""

import gettext
import io
from pathlib import Path

from PySide6.QtCore import QCoreApplication, QLibraryInfo, QLocale, QTranslator

from webhand.core.i18n import install_catalogue
from webhand.core.resources import resource_path
from webhand.storage.settings import usable_settings

ENGLISH = "en"
FOLDER = resource_path("translations")
QT_CATALOGUES = ("qtbase", "qtwebengine")


def languages() -> list[str]:
    return [ENGLISH, *sorted(path.stem for path in FOLDER.glob("*.po"))]


def chosen_language() -> str:
    """The setting, or else the first of the system's languages that there is a catalogue for."""
    wanted = [usable_settings().language, *(tag.partition("-")[0] for tag in QLocale.system().uiLanguages())]
    return next((language for language in wanted if language in languages()), ENGLISH)


def use_language(language: str) -> None:
    """Call it before the window's modules are imported, since they translate their constants."""
    system = QLocale.system()
    is_systems = system.language() == QLocale(language).language()
    QLocale.setDefault(system if is_systems else QLocale(language))  # for the names of days, and for Qt's own words
    if language == ENGLISH:
        install_catalogue(None)
        return
    catalogue = _compiled(FOLDER / f"{language}.po")

    def translate(text: str, meaning: str, count: int) -> str:
        if count < 0:
            words = catalogue.pgettext(meaning, text) if meaning else catalogue.gettext(text)
        else:
            words = (
                catalogue.npgettext(meaning, text, text, count) if meaning else catalogue.ngettext(text, text, count)
            )
        return "" if words == text else words.replace("%n", QLocale().toString(count))

    install_catalogue(translate)


def translate_qt(app: QCoreApplication) -> None:
    """Qt's own words, as in the file chooser and a page's menu, follow webhand's language."""
    folder = QLibraryInfo.path(QLibraryInfo.LibraryPath.TranslationsPath)
    for name in QT_CATALOGUES:
        translator = QTranslator(app)
        if translator.load(f"{name}_{QLocale.languageToCode(QLocale().language())}", folder):
            app.installTranslator(translator)


def _compiled(path: Path) -> gettext.GNUTranslations:
    """Compiled in memory, so that no compiled file can be out of date."""
    from babel.messages import mofile, pofile  # An English window does without them.

    with path.open("rb") as source, io.BytesIO() as compiled:
        mofile.write_mo(compiled, pofile.read_po(source))
        compiled.seek(0)
        return gettext.GNUTranslations(compiled)
