"""What some requirements bring with them. Runs inside an environment that holds them."""

from collections.abc import Iterable
from importlib import metadata

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name


def installed_for(wanted: Iterable[str]) -> dict[str, metadata.Distribution]:
    """The requirements and all that they require, in the order of their names."""
    queue = [Requirement(text) for text in wanted]
    seen: set[tuple[str, str]] = set()
    while queue:
        requirement = queue.pop()
        name = canonicalize_name(requirement.name)
        for extra in {"", *requirement.extras}:
            if (name, extra) not in seen:
                seen.add((name, extra))
                needs = map(Requirement, metadata.requires(name) or [])
                queue += [need for need in needs if not need.marker or need.marker.evaluate({"extra": extra})]
    return {name: metadata.distribution(name) for name, _ in sorted(seen)}
