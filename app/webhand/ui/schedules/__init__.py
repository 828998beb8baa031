"""Schedules in the window, and the tray that keeps them running."""
