"""Selenium IDE projects (`.side` files) as automations."""
