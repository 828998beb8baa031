"""Feature files, performed and turned into pytest files."""
