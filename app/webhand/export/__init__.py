"""Automations as standalone Selenium and pytest code."""
