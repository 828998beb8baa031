"""The agent: from a goal to planned, checked steps and an answer."""
