"""Writes the lock file from what is installed. Runs inside `.venv`, as `python3 packaging/launch.py lock`."""

import sys
from importlib import metadata

from dependencies import installed_for
from packaging.version import Version
from python_packages import requirements
from workspace import Workspace

HEADER = """\
# Written by `python3 packaging/launch.py lock`. pip reads it as constraints: a line fixes a package's version
# on the platforms that need that package, and installs nothing on the others.
"""


def pins(wanted: list[str]) -> list[str]:
    """The installed versions of the requirements, and of all that they require."""
    installed = installed_for(wanted).items()
    return [f"{name}=={Version(package.version).public}" for name, package in installed]  # without a tag, such as +cpu


def main() -> None:
    workspace = Workspace.of_this_file()
    try:
        lines = pins(requirements(workspace, "dev"))
    except metadata.PackageNotFoundError as error:
        sys.exit(f"{error.name} is not in .venv. Install it with .venv/bin/pip, then run this again.")
    workspace.lock.write_text(HEADER + "\n".join(lines) + "\n", encoding="utf-8")
    print(f"Pinned {len(lines)} packages in {workspace.lock}")


if __name__ == "__main__":
    main()
