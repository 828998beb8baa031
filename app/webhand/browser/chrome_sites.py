"""The person's allowed and blocked sites, in the form that Chrome enforces: a refused host has no address."""

from webhand.core.sites import SiteRules, is_under


def site_flags(rules: SiteRules) -> list[str]:
    if not rules.allowed:
        mappings = [f"MAP {pattern} ~NOTFOUND" for host in rules.blocked for pattern in _patterns(host, below=True)]
    else:
        # An exception beats every rule, so hosts below an allowed one are let through only if none of them is blocked.
        mappings = ["MAP * ~NOTFOUND"] + [
            f"EXCLUDE {pattern}"
            for host in rules.allowed
            if not is_under(host, rules.blocked)
            for pattern in _patterns(host, below=not any(is_under(each, [host]) for each in rules.blocked))
        ]
    # A proxy would look the names up in Chrome's place.
    return [f"--host-resolver-rules={', '.join(mappings)}", "--no-proxy-server"] if mappings else []


def _patterns(host: str, *, below: bool) -> list[str]:
    return [f"{start}{host}{end}" for start in (("", "*.") if below else ("",)) for end in ("", ".")]
