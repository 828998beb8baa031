"""The Planner: the next move, from small closed choices about the open page."""
