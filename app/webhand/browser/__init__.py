"""Seeing a page through Selenium's API, whichever browser answers it."""
