"""The table of collected items, and the form for its columns."""
