"""Reports on a folder of results, whichever harness wrote it."""
