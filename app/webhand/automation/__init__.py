"""Automations: record, edit, replay and heal."""
