"""The catalogues, the choice among them, and what must stay English whatever is chosen."""

import json
import os
import re
import subprocess
import sys

import pytest
from PySide6.QtCore import QCoreApplication, QLocale, QTranslator
from PySide6.QtWidgets import QComboBox

from support.automations import target
from support.catalogues import catalogues
from webhand.automation.approval import mandate_of
from webhand.automation.format import Act, Automation
from webhand.core.actions import AnswerDialog, Click, Press
from webhand.core.errors import StepError
from webhand.core.i18n import in_english, install_catalogue, tr
from webhand.core.values import Values
from webhand.policy.mandate import Mandate
from webhand.runtime.failures import without_commands
from webhand.storage.settings import change_settings, load_settings
from webhand.ui.translation import chosen_language, translate_qt, use_language

KEPT = re.compile(r"\{\w+\}|%[ns]|\(\*[.\w]*\)|;;|&(?=\w)")


@pytest.fixture(scope="module")
def template():
    return catalogues.template()


@pytest.fixture
def german(qapp):
    usual = QLocale()
    use_language("de")
    yield
    install_catalogue(None)
    QLocale.setDefault(usual)
    for translator in qapp.findChildren(QTranslator):
        qapp.removeTranslator(translator)


@pytest.mark.parametrize("language", ["de", "es", "fr"])
def test_everything_is_translated(language, template):
    left = catalogues.untranslated(catalogues.updated(language, template))
    assert not [each.id for each in left], "See docs/internals/translating.md"


@pytest.mark.parametrize("language", ["de", "es", "fr"])
def test_translations_keep_their_placeholders_and_send_nobody_to_a_terminal(language, template):
    for message in list(catalogues.updated(language, template))[1:]:
        source = catalogues.source_of(message)
        shown = without_commands(source)
        for words in filter(None, catalogues.forms(message)):
            assert sorted(KEPT.findall(words)) in [sorted(KEPT.findall(each)) for each in (source, shown)], source
            if shown != source:  # Only in English are such asides found and taken out.
                assert not re.search("webhand models|--yes|WEBHAND_MODELS", words), source


@pytest.mark.parametrize(
    ("system", "setting", "chosen"),
    [
        ("fr_CA", "", "fr"),
        ("nl_BE,es_MX", "", "es"),
        ("en_GB,de_DE", "", "en"),
        ("de_AT", "en", "en"),
        ("ja", "xx", "en"),
    ],
)
def test_the_setting_comes_before_the_systems_languages(monkeypatch, system, setting, chosen):
    monkeypatch.setattr(QLocale, "uiLanguages", lambda _: system.replace("_", "-").split(","))
    change_settings(language=setting)
    assert chosen_language() == chosen


def test_the_setting_says_who_translated(launch, site):
    user = launch(site.page("<p>Hello"))
    user.choose_in_menu_bar("Settings…")
    user.press("Appearance")
    box = user.find("Language", QComboBox)
    box.activated.emit(box.findText("Français (model-translated)"))
    assert load_settings().language == "fr"
    user.press("Close")


@pytest.mark.usefixtures("german")
def test_plurals_numbers_and_qts_own_words(qapp):
    assert [tr("%n step(s)", "", count) for count in (1, 1200)] == ["1 Schritt", "1.200 Schritte"]
    assert tr("%n unknown thing(s)", "", 2) == "2 unknown things"
    translate_qt(qapp)
    assert QCoreApplication.translate("QPlatformTheme", "Cancel") == "Abbrechen"


@pytest.mark.usefixtures("german")
def test_rules_and_prompts_get_the_english(monkeypatch):
    error = StepError(tr("I could not open {name}. {cause}", name="a.test", cause=tr("Try again later.")))
    assert str(error).startswith("Ich konnte a.test nicht öffnen. Versuchen")
    assert in_english(error) == "I could not open a.test. Try again later."

    heard, button = [], target("Löschen", "button")
    monkeypatch.setattr(Mandate, "hear", lambda _, words: heard.append(words))
    actions = Click(target=button), Press(keys=("Enter",), target=button), AnswerDialog()
    mandate_of(Automation(name="", steps=tuple(Act(action=each) for each in actions)), Values(), "", ())
    assert actions[0].words() == "Löschen anklicken"
    assert heard == ["Click Löschen", "Press Enter in Löschen", "Answer OK"]


def test_the_command_line_stays_english_and_translates_no_constant_too_early(site):
    change_settings(language="de")
    program = (
        "from webhand.core.i18n import install_catalogue; early = [];"
        "install_catalogue(lambda *asked: early.append(asked) or '');"
        "import webhand.cli.main, webhand.ui.translation; assert not early, early; webhand.cli.main.main()"
    )
    arguments = "run", "--headless", "--json", "--url", site.page("<p>Hello"), "Scroll down"
    done = subprocess.run(
        [sys.executable, "-c", program, *arguments], capture_output=True, text=True, env=os.environ | {"LANGUAGE": "de"}
    )
    assert done.returncode == 0, done.stderr
    result = json.loads(done.stdout)
    assert result["status"] == "done"
    assert "nothing to scroll" in result["steps"][0]["message"]
