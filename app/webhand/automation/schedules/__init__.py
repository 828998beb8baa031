"""Automations that run by themselves: when, and what comes of each run."""
