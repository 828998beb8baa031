"""Checks on what webhand keeps, and on the room for it: folders, disk, memory, the keyring and stored files."""

import shutil
import tempfile

import psutil

from webhand.core.errors import SetupError
from webhand.core.i18n import tr
from webhand.inference.files import size_in_words
from webhand.runtime.doctor.report import Finding
from webhand.runtime.hardware import memory_as_sold, recommended_model
from webhand.storage.folders import home_folder, models_folder
from webhand.storage.history import History
from webhand.storage.settings import load_settings, settings_file
from webhand.storage.tips import load_tips
from webhand.storage.vault import Vault, system_keyring

FULL_DISK, LOW_DISK = 100e6, 1e9
LOW_MEMORY = 1e9


def data_folder(topic: str) -> Finding:
    folder = home_folder()
    try:
        tempfile.TemporaryFile(dir=folder).close()
    except OSError as error:
        cure = tr("Make the folder yours, or set WEBHAND_HOME to another.")
        return Finding(
            topic, "problem", tr("Cannot write in {folder}: {strerror}.", folder=folder, strerror=error.strerror), cure
        )
    free = shutil.disk_usage(folder).free
    detail = tr("{folder}, with {free} free.", folder=folder, free=size_in_words(free))
    if free < LOW_DISK:
        cure = tr("Make room on the disk. Erasing the history, under Privacy, frees some.")
        return Finding(topic, "problem" if free < FULL_DISK else "note", detail, cure)
    return Finding(topic, "ok", detail)


def model_folder(topic: str) -> Finding:
    folder, wanted = models_folder(), recommended_model()
    try:
        tempfile.TemporaryFile(dir=folder).close()
    except OSError as error:
        cure = tr("To add a model, make the folder yours, or set WEBHAND_MODELS to another.")
        return Finding(
            topic, "note", tr("Cannot write in {folder}: {strerror}.", folder=folder, strerror=error.strerror), cure
        )
    free = shutil.disk_usage(folder).free
    detail = tr("{folder}, with {free} free.", folder=folder, free=size_in_words(free))
    if not wanted.installed and free < wanted.room_needed * 1e9:
        return Finding(
            topic,
            "note",
            detail,
            tr(
                "To download {title}, make room for {room_needed} GB.",
                title=wanted.title,
                room_needed=f"{wanted.room_needed:g}",
            ),
        )
    return Finding(topic, "ok", detail)


def memory(topic: str) -> Finding:
    free = psutil.virtual_memory().available
    detail = tr(
        "{memory_as_sold} GB, with {free} free. That suits {title}.",
        memory_as_sold=memory_as_sold(),
        free=size_in_words(free),
        title=recommended_model().title,
    )
    if free < LOW_MEMORY:
        return Finding(topic, "note", detail, tr("Close other programs, or webhand will be slow."))
    return Finding(topic, "ok", detail)


def keyring(topic: str) -> Finding:
    if system_keyring():
        return Finding(topic, "ok", tr("There is one, so passwords can be saved."))
    cure = tr("To save them, install and unlock one, such as GNOME Keyring or KWallet.")
    return Finding(topic, "note", tr("There is none, so webhand asks for passwords each time."), cure)


def settings(topic: str) -> Finding:
    settings_file()  # An unusable folder is reported as such, not as a damaged file.
    try:
        load_settings()
    except SetupError as error:
        return Finding(topic, "problem", str(error), tr("Until then, no site can be opened."))
    return Finding(topic, "ok", tr("They can be read."))


def stored_files(topic: str) -> Finding:
    History().count()
    Vault().saved()
    load_tips()
    return Finding(topic, "ok", tr("The history, the tips and the names of secrets can be read."))
