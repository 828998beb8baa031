"""Whose word counts: the person's, and never the page's."""
