"""Checking the installation, and testing the models on this computer."""
