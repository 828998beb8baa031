"""WebVoyager's and GAIA's tasks, on the live web."""
