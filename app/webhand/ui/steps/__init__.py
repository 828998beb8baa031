"""The steps of a run, as cards."""
