"""Fixed words that the window shows, from layers that cannot import Qt."""


def translatable(words: str) -> str:
    """Marks them for extraction. The window translates them when it shows them."""
    return words
