"""A live picture of a browser that has no window."""

import sys
from importlib import import_module

from webhand.storage.files import write_atomically
from webhand.storage.folders import home_folder


class Display:
    """In a notebook the picture replaces the cell's output. Elsewhere it is a file that an image viewer can watch."""

    def __init__(self) -> None:
        self._path = home_folder() / "display.png"
        if not _in_notebook():
            print(f"The page is shown in {self._path}", file=sys.stderr)

    def show(self, picture: bytes) -> None:
        if picture and _in_notebook():
            notebook = import_module("IPython.display")
            notebook.clear_output(wait=True)
            notebook.display(notebook.Image(picture))
        elif picture:
            write_atomically(self._path, picture)


def _in_notebook() -> bool:
    return "ipykernel" in sys.modules
