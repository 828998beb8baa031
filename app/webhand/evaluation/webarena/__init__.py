"""WebArena's task files and evaluators."""
