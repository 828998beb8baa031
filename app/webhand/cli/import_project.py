"""`webhand import`."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from webhand.cli import options
from webhand.cli.output import print_answer, print_json


def import_project(
    project: Annotated[Path, typer.Argument(metavar="PROJECT.side", help="A project that Selenium IDE saved.")],
    out: Annotated[Path, typer.Option("--out", metavar="FOLDER", file_okay=False, help="Where the automations go.")],
    as_json: options.AsJson = False,
) -> None:
    """Make an automation of each test in a Selenium IDE project."""
    from webhand.automation.side import importer

    translations = importer.import_project(project)
    imported = [(importer.save_as_new(each.automation, out), each) for each in translations]
    if as_json:
        automations = [
            {"name": each.automation.name, "file": str(file), "notes": [*map(asdict, each.notes)]}
            for file, each in imported
        ]
        print_json({"status": "done", "automations": automations})
        return
    for file, each in imported:
        print_answer("\n  ".join([f"{each.automation.name}: {file}", *importer.note_lines(each)]))
    print(importer.summary(translations))
