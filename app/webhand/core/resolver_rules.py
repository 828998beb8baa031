"""The person's allowed and blocked sites, in the form that Chromium enforces: a refused host has no address."""

from webhand.core.sites import SiteRules, is_under

FLAG = "--host-resolver-rules"


def resolver_rules(rules: SiteRules) -> str:
    """Empty if no site is refused. They are read once, when the browser starts."""
    if not rules.allowed:
        return ",".join(f"MAP {pattern} ~NOTFOUND" for host in rules.blocked for pattern in _patterns(host, below=True))
    # An exception beats every rule, so hosts below an allowed one are let through only if none of them is blocked.
    exceptions = (
        f"EXCLUDE {pattern}"
        for host in rules.allowed
        if not is_under(host, rules.blocked)
        for pattern in _patterns(host, below=not any(is_under(each, [host]) for each in rules.blocked))
    )
    return ",".join(["MAP * ~NOTFOUND", *exceptions])


def is_behind_proxy() -> bool:
    """A proxy looks names up in the browser's place, so these rules would refuse nothing but the proxy itself."""
    from urllib.request import getproxies  # slow to import

    return not {"http", "https", "all", "socks"}.isdisjoint(getproxies())


def _patterns(host: str, *, below: bool) -> list[str]:
    return [f"{start}{host}{end}" for start in (("", "*.") if below else ("",)) for end in ("", ".")]
