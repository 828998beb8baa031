"""What the agent has learnt of each site: where things are, and the plans that worked there."""

import logging
from collections.abc import Callable
from pathlib import Path
from typing import Literal

from filelock import FileLock
from pydantic import Field

from webhand.core.errors import SetupError
from webhand.core.record import Record
from webhand.storage.folders import home_folder
from webhand.storage.private_profile import is_private
from webhand.storage.tips import tipped_site
from webhand.storage.versioned_json import load_document, save_document

VERSION = 1
MOST_PLACES = 200
MOST_EXAMPLES = 50


class Example(Record):
    request: str
    plan: str


class KnownPage(Record):
    name: str
    holds: Literal["list", "form"]
    fields: tuple[str, ...] = ()
    """A list's columns, or a form's labels."""


class SiteMap(Record):
    places: dict[str, str] = Field(default_factory=dict)
    """Addresses, by what they are for: `list of order`, `new order`."""
    pages: dict[str, KnownPage] = Field(default_factory=dict)
    """Its lists and its forms for new records, by address."""
    examples: tuple[Example, ...] = ()

    def with_page(self, address: str, page: KnownPage | None) -> "SiteMap":
        pages = [(name, kept) for name, kept in {**self.pages, address: page}.items() if kept]
        return self.model_copy(update={"pages": dict(pages[-MOST_PLACES:])})

    def with_place(self, purpose: str, address: str | None) -> "SiteMap":
        """None forgets a place that has proved stale."""
        places = [(name, kept) for name, kept in {**self.places, purpose: address}.items() if kept]
        return self.model_copy(update={"places": dict(places[-MOST_PLACES:])})

    def with_example(self, example: Example) -> "SiteMap":
        others = (one for one in self.examples if one.request != example.request)
        return self.model_copy(update={"examples": (*others, example)[-MOST_EXAMPLES:]})


class _SiteMaps(Record):
    sites: dict[str, SiteMap] = Field(default_factory=dict)


def site_maps_file() -> Path:
    return home_folder() / "site-maps.json"


def load_map(address: str) -> SiteMap:
    """An empty one if the file cannot be used: a run can do without."""
    try:
        return load_document(site_maps_file(), _SiteMaps, VERSION).sites.get(tipped_site(address), SiteMap())
    except SetupError as error:
        logging.getLogger(__name__).warning("Going on without the site's map. %s", error)
        return SiteMap()


def change_map(address: str, change: Callable[[SiteMap], SiteMap]) -> None:
    """A private run learns nothing, and a file that is damaged or from a newer webhand is left as it is."""
    site, path = tipped_site(address), site_maps_file()
    if is_private() or not site:
        return
    try:
        with FileLock(path.with_suffix(".lock")):
            sites = load_document(path, _SiteMaps, VERSION).sites
            changed = {**sites, site: change(sites.get(site, SiteMap()))}
            save_document(path, _SiteMaps(sites={k: v for k, v in changed.items() if v != SiteMap()}), VERSION)
    except SetupError as error:
        logging.getLogger(__name__).warning("The site's map was not saved. %s", error)
