"""The kinds of action that cannot be taken back, and so need approval."""

from typing import Literal, TypeAlias

Risk: TypeAlias = Literal["pay", "delete", "send", "upload"]

HARMS: dict[Risk, str] = {
    "pay": "spend money",
    "delete": "delete something",
    "send": "send something",
    "upload": "upload a file",
}
