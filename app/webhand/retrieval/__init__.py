"""Ranking a page's controls against a person's words."""
