"""The exceptions that carry the plugin's errors."""
from __future__ import annotations

from .abi.constants import Status


class Error(Exception):
    """Its text names the place, the cause and the way out.

    `path` is the JSON pointer of the setting at fault, or "".
    """

    def __init__(self, status: int, message: str, path: str = "") -> None:
        super().__init__(status, message, path)
        self.status = status
        self.message = message
        self.path = path

    def __str__(self) -> str:
        return self.message


class RecipeError(Error, ValueError):
    """A setting is wrong, or does not fit the rig."""


class NotFoundError(Error, LookupError):
    """No bone, clip or attribute has that name."""


class Cancelled(Error):
    """The progress callback returned True."""


def error_for(status: int, message: str, path: str) -> Error:
    kinds: dict[int, type[Error]] = {
        Status.RECIPE: RecipeError, Status.NOT_FOUND: NotFoundError, Status.CANCELLED: Cancelled}
    return kinds.get(status, Error)(status, message, path)
