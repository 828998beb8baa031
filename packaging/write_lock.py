"""Writes the lock file from what is installed. Runs inside `.venv`, as `python3 packaging/launch.py lock`."""

import sys
from importlib import metadata

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name
from packaging.version import Version
from python_packages import requirements
from workspace import Workspace

HEADER = """\
# Written by `python3 packaging/launch.py lock`. pip reads it as constraints: a line fixes a package's version
# on the platforms that need that package, and installs nothing on the others.
"""


def pins(wanted: list[str]) -> list[str]:
    """The installed versions of the requirements, and of all that they require."""
    versions: dict[str, str] = {}
    queue = [Requirement(text) for text in wanted]
    seen: set[tuple[str, str]] = set()
    while queue:
        requirement = queue.pop()
        name = canonicalize_name(requirement.name)
        versions[name] = Version(metadata.version(name)).public  # without a build's tag, such as +cpu
        for extra in {"", *requirement.extras}:
            if (name, extra) not in seen:
                seen.add((name, extra))
                needs = map(Requirement, metadata.requires(name) or [])
                queue += [need for need in needs if not need.marker or need.marker.evaluate({"extra": extra})]
    return [f"{name}=={version}" for name, version in sorted(versions.items())]


def main() -> None:
    workspace = Workspace.of_this_file()
    try:
        lines = pins(requirements(workspace, testing=True))
    except metadata.PackageNotFoundError as error:
        sys.exit(f"{error.name} is not in .venv. Install it with .venv/bin/pip, then run this again.")
    workspace.lock.write_text(HEADER + "\n".join(lines) + "\n", encoding="utf-8")
    print(f"Pinned {len(lines)} packages in {workspace.lock}")


if __name__ == "__main__":
    main()
