"""The wiring behind both faces: commands in, events out."""
