"""Editing the tips for the open site, and seeing and erasing what the agent has learnt of it."""

from PySide6.QtWidgets import QPlainTextEdit, QWidget

from webhand.core.errors import SetupError
from webhand.core.i18n import tr
from webhand.storage.site_maps import SiteMap, change_map, load_map
from webhand.storage.tips import load_tips, save_tips, tipped_site
from webhand.ui.dialogs import ask
from webhand.ui.widgets import STRETCH, Item, Label, button, row

LEARNT_HEIGHT = 110
EXAMPLE = tr("Invoices are under Account, then Billing")
ABOUT = tr(
    "Write what you would tell someone new to this site, one tip on each line. They are used when you give a goal."
)


def edit_tips(parent: QWidget, address: str) -> None:
    if not (site := tipped_site(address)):
        raise SetupError(tr("Tips belong to a site. Open the site first."))
    box = QPlainTextEdit("\n".join(load_tips().sites.get(site, ())), placeholderText=EXAMPLE, tabChangesFocus=True)
    box.setAccessibleName(tr("Tips"))
    ask(
        parent,
        tr("Tips for {site}", site=site),
        [Label(ABOUT, "soft"), box, *_learnt(address)],
        tr("Save"),
        lambda: save_tips(site, box.toPlainText().splitlines()),
    )
    box.setFocus()


def _learnt(address: str) -> list[Item]:
    def forget() -> None:
        change_map(address, lambda _: SiteMap())
        listed.setPlainText(tr("Forgotten."))

    site = load_map(address)
    lines = [
        *(f"{purpose}: {place}" for purpose, place in site.places.items()),
        *(f"{page.name} ({', '.join(page.fields)}): {place}" for place, page in site.pages.items()),
        *(one.request for one in site.examples),
    ]
    if not lines:
        return []
    listed = QPlainTextEdit("\n".join(lines), readOnly=True, tabChangesFocus=True)
    listed.setMaximumHeight(LEARNT_HEIGHT)
    listed.setAccessibleName(tr("What webhand has learnt"))
    return [row(Label(tr("What webhand has learnt here"), "soft"), STRETCH, button(tr("Forget it"), forget)), listed]
