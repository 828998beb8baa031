"""Any failure as one plain sentence, with the details kept in a log."""

import errno
import logging
import re
import traceback
from logging.handlers import RotatingFileHandler

from webhand.core.errors import WebhandError
from webhand.core.i18n import tr
from webhand.core.masking import mask_by_shape, mask_every_secret
from webhand.storage.folders import home_folder

LOG_NAME = "webhand.log"
LOG_BYTES = 1_000_000
NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
MISSING_LIBRARY = re.compile(r"(lib[\w.+-]+): cannot open shared object file")
GETTING_A_MODEL = re.compile(r" To (get|download) \w+, run: webhand models get( \S+)?")
TERMINAL_ASIDE = re.compile(
    r" \((see: )?webhand models [^)]*\)|, or add --yes|, or set WEBHAND_MODELS[^.]*|, (or|then) run: webhand models get"
    r"| Check the name; if the model is restricted[^.]*\."
)


def explain(error: BaseException) -> str:
    """What to tell the person. A failure that nobody foresaw is also written to the log."""
    if isinstance(error, WebhandError):
        return mask_by_shape(str(error))
    if isinstance(error, OSError) and error.errno in NO_ROOM:
        return tr("The disk is full. Make room on it, then try again.")
    if isinstance(error, ImportError) and (missing := MISSING_LIBRARY.search(str(error))):
        return tr(
            "This computer lacks the system library {library}. Install it with the system's software manager.",
            library=missing[1],
        )
    message = tr("Something unexpected went wrong ({kind}).", kind=type(error).__name__)
    try:
        path = home_folder() / LOG_NAME
        log = RotatingFileHandler(path, maxBytes=LOG_BYTES, backupCount=1, encoding="utf-8")
    except (WebhandError, OSError):
        return f"{message} {tr('Try again.')}"
    log.setFormatter(logging.Formatter("%(asctime)s %(message)s"))
    details = mask_every_secret("".join(traceback.format_exception(error)))
    log.handle(logging.makeLogRecord({"msg": f"Unexpected\n{details}"}))
    log.close()
    return tr(
        "{message} Try again, and if it happens again, report it with the file {path}.", message=message, path=path
    )


def without_commands(message: str, way_to_a_model: str = "") -> str:
    """The message for the window, which has a button wherever a terminal needs a command."""
    return TERMINAL_ASIDE.sub("", GETTING_A_MODEL.sub(way_to_a_model, message))
