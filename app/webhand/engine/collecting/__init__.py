"""Collecting the items of a list into a table."""

from webhand.core.listings import Listing
from webhand.engine.collecting.collector import every_page, read_rows
from webhand.engine.collecting.lists import lists_on

__all__ = ["Listing", "every_page", "lists_on", "read_rows"]
