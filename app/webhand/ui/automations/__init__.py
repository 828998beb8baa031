"""The library, the editor and the history."""
