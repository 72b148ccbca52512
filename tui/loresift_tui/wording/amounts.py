"""Sizes and ages in words."""

from loresift.units import DAY, HOUR, MINUTE
from loresift_tui.i18n import N_, _, ngettext

_SPANS = (
    (365 * DAY, N_("{count}y")),
    (30 * DAY, N_("{count}mo")),
    (DAY, N_("{count}d")),
    (HOUR, N_("{count}h")),
    (MINUTE, N_("{count}m")),
)


def short_age(time: int, now: int) -> str:
    """`3d`"""
    for span, template in _SPANS:
        if now - time >= span:
            return _(template).format(count=(now - time) // span)
    return _("now")


def age(time: int, now: int) -> str:
    """`3 days ago`"""
    passed = now - time
    if count := max(passed, 0) // (365 * DAY):
        template = ngettext("{count} year ago", "{count} years ago", count)
    elif count := max(passed, 0) // (30 * DAY):
        template = ngettext("{count} month ago", "{count} months ago", count)
    elif count := max(passed, 0) // DAY:
        template = ngettext("{count} day ago", "{count} days ago", count)
    elif count := max(passed, 0) // HOUR:
        template = ngettext("{count} hour ago", "{count} hours ago", count)
    elif count := max(passed, 0) // MINUTE:
        template = ngettext("{count} minute ago", "{count} minutes ago", count)
    else:
        template = _("just now")
    return template.format(count=count)


def amount(count: int, unit: str) -> str:
    """`164 bytes`, `16.4 KB`, `900 tokens`"""
    match unit:
        case "bytes" if count >= 1_000_000:
            return f"{count / 1_000_000:,.1f} MB"
        case "bytes" if count >= 10_000:
            return f"{count / 1000:.1f} KB"
        case "bytes":
            template = ngettext("{count:,} byte", "{count:,} bytes", count)
        case "tokens":
            template = ngettext("{count:,} token", "{count:,} tokens", count)
        case "lines":
            template = ngettext("{count:,} line", "{count:,} lines", count)
        case _:
            template = ngettext("{count:,} character", "{count:,} characters", count)
    return template.format(count=count)


def share(used: int, budget: int, unit: str) -> str:
    """`16.1 of 16.4 KB`"""
    in_kilobytes = unit == "bytes" and 10_000 <= budget < 1_000_000
    part = f"{used / 1000:.1f}" if in_kilobytes else f"{used:,}"
    if unit == "bytes" and budget >= 1_000_000:
        part = amount(used, unit)
    return _("{used} of {budget}").format(used=part, budget=amount(budget, unit))
