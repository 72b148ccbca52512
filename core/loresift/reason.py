"""Reasons and errors, as codes with parameters. Their wording lives in the front end."""

from typing import Any

from msgspec import Struct, field

lazy from loresift.entry import Entry


class Reason(Struct, frozen=True):
    """A code and its parameters: text, numbers, other reasons, or sequences of those."""

    code: str
    params: dict[str, Any] = field(default_factory=dict)


def why(code: str, /, **params: object) -> Reason:
    return Reason(code, params)


class Problem(Struct, frozen=True):
    """A file, or a line of one, that could not be read. It is left untouched."""

    path: str
    reason: Reason
    line: int | None = None


class Refusal(Exception):
    """Something was not done. `entry` is the current version, or the entry in the way."""

    def __init__(self, code: str, /, entry: Entry | None = None, **params: object) -> None:
        super().__init__(code, params)
        self.reason = Reason(code, params)
        self.entry = entry

    @classmethod
    def because(cls, reason: Reason) -> Refusal:
        return cls(reason.code, **reason.params)

    def problem(self, path: object) -> Problem:
        return Problem(str(path), self.reason, self.reason.params.get("line"))
