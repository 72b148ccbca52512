"""The words for the core's codes. Each module here holds one area's `MESSAGES` and `NAMES`.

A message is a format string over its reason's parameters. `{ids}` joins a list, a nested reason
is worded in turn, and the specs `:name`, `:age`, `:bytes` and `:file` word a value.
"""

import os
import string
import time
from functools import cache
from importlib import import_module
from typing import Any

from loresift.reason import Problem, Reason
from loresift_tui.i18n import _, caption, enumeration
from loresift_tui.safe_text import one_line
from loresift_tui.wording.amounts import age, amount

_MOST_LISTED = 12


@cache
def table(name: str) -> dict[str, str]:
    """Every area's `MESSAGES`, or every area's `NAMES`."""
    areas = sorted(file[:-3] for file in os.listdir(__path__[0]) if file.endswith(".py"))
    modules = (import_module(f"{__name__}.{area}") for area in areas if area != "__init__")
    return {key: text for module in modules for key, text in getattr(module, name, {}).items()}


def name_of(word: str) -> str:
    """What people call a field, status, kind, verb or unit."""
    names = table("NAMES")
    return _(names[word]) if word in names else one_line(word)


def say(reason: Reason) -> str:
    """Plain text that is safe to print."""
    template = table("MESSAGES").get(reason.code)
    return _Wording().vformat(_(template), (), reason.params) if template else reason.code


def say_problem(problem: Problem) -> str:
    text = say(problem.reason)
    path = one_line(problem.path)
    return text if path in text else caption(path) + text


class _Wording(string.Formatter):
    def format_field(self, value: Any, format_spec: str) -> str:
        if isinstance(value, Reason):
            return say(value)
        if isinstance(value, tuple | list):
            shown = [self.format_field(item, format_spec) for item in value[:_MOST_LISTED]]
            more = len(value) - len(shown)
            return enumeration(shown + [_("and {count} more").format(count=more)] * bool(more))
        match format_spec:
            case "name":
                return name_of(value)
            case "age":
                return age(value, time.time_ns() // 1_000_000)
            case "bytes":
                return amount(value, "bytes")
            case "file":
                return one_line(os.path.basename(value))
        return one_line(format(value, format_spec or ("," if type(value) is int else "")))
