"""The failures of WebDriver commands."""

from typing import Any


class CommandError(Exception):
    """`code` is one of the standard's, such as "no such element". Selenium picks its exception by it."""

    def __init__(self, code: str, message: str, **data: str) -> None:
        super().__init__(f"{code}: {message}")
        self.code = code
        self._data = data

    def response(self) -> dict[str, Any]:
        return {"status": self.code, "value": {"message": str(self), "data": self._data}}


class DialogOpenError(CommandError):
    def __init__(self, text: str) -> None:
        super().__init__("unexpected alert open", f"{{Alert text : {text}}}", text=text)
