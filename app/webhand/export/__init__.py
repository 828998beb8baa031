"""Automations as standalone Selenium and pytest code, and past runs as web pages."""
