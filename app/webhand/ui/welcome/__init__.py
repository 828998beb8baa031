"""The first run: getting a model, and making a first automation."""
