"""Collecting a list from the window."""
