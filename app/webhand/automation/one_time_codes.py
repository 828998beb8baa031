"""One-time codes made from a key among the secrets, as an authenticator app makes them."""

import time

import pyotp

from webhand.core.errors import SetupError, StepError
from webhand.core.i18n import tr
from webhand.core.interaction import StopSignal
from webhand.core.sites import find_site, site_of
from webhand.core.values import Secret, Values

KEY = Secret(secret="one_time_key")
SHORTEST_KEY = 16
TIME_TO_SEND = 3.0
"""The fewest seconds that a code must have left."""

_used: dict[str, str] = {}
"""The last code for each site. Sites refuse one that they have seen before."""


def one_time_code(values: Values, address: str, stop: StopSignal) -> Secret | None:
    """None unless a key is saved for the address's site. It may wait for the next code."""
    site = site_of(address)
    if sites := values.sites_of(KEY.secret):
        if (saved_for := find_site(site, sites)) is None:
            return None
        values.use_at(KEY.secret, saved_for)
    try:
        generator = _generator(values.resolve(KEY))
    except SetupError:
        return None
    while (left := generator.interval - time.time() % generator.interval) < TIME_TO_SEND or (
        code := generator.now()
    ) == _used.get(site):
        stop.sleep(left)
    _used[site] = code
    return values.keep_secret("one_time_code", code)


def _generator(key: str) -> pyotp.TOTP:
    """From the key as sites show it, in groups or not, or from the address in its QR code."""
    try:
        is_address = key.strip().startswith("otpauth:")
        generator = pyotp.parse_uri(key.strip()) if is_address else pyotp.TOTP("".join(key.replace("-", "").split()))
        if isinstance(generator, pyotp.TOTP) and generator.interval > TIME_TO_SEND:
            generator.now()
            if len(generator.secret) >= SHORTEST_KEY:
                return generator
    except ValueError:
        pass
    raise StepError(
        tr(
            "The secret {name} is not a key for one-time codes. Save the key that the site shows beside its QR code.",
            name=KEY.secret,
        )
    )
