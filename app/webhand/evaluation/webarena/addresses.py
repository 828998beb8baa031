"""WebArena's `url_match`."""

from collections import defaultdict
from urllib.parse import parse_qs, urlparse

from webhand.evaluation.webarena.format import OR


def address_fault(reference: str, address: str) -> str | None:
    place, query = _parts(address)
    alternatives = [_parts(alternative) for alternative in reference.split(OR)]
    pooled: dict[str, set[str]] = defaultdict(set)
    for _, wanted in alternatives:
        for key, values in wanted.items():
            pooled[key].update(values)
    if any(wanted in place for wanted, _ in alternatives) and all(
        values.intersection(query.get(key, ())) for key, values in pooled.items()
    ):
        return None
    return f"It ended at {address}, not at {reference}."


def _parts(address: str) -> tuple[str, dict[str, list[str]]]:
    parts = urlparse(address.rstrip("/"))
    return parts.netloc + parts.path, parse_qs(parts.query)
