"""Queries and their filters."""

from loresift_tui.i18n import N_

MESSAGES = {
    "search.bad-age": N_(
        "age: can't be “{value}”. Write age:>30d or age:<2h, in m, h, d, w, mo or y."
    ),
    "search.bad-value": N_("{filter}: can't be “{value}”. Use one of: {choices}."),
    "search.no-choices": N_("Nothing here has a {filter:name}. Leave out {filter}:."),
    "search.no-value": N_("{filter}: needs a value right after the colon."),
    "search.too-long": N_("A search can be at most {limit} characters long."),
}
