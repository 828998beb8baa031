"""What the row worker uses of `automation.stages`."""

from webhand.automation.stages import sign_in_length, types_password

__all__ = ["sign_in_length", "types_password"]
