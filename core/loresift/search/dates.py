"""The days, months and years that a query names."""

import re
from collections.abc import Iterator
from datetime import date, timedelta

_MONTHS = (
    *("january", "february", "march", "april", "may", "june"),
    *("july", "august", "september", "october", "november", "december"),
)
_MONTH = "|".join(_MONTHS)
_YEAR = r"(?:19|20)\d\d"
_DAY = r"(\d\d?)(?:st|nd|rd|th)?"
_IN_WORDS = re.compile(
    rf"(?a)\b(?:{_DAY} (?:of )?)?({_MONTH})\b(?: {_DAY}\b)?(?:,? ?(?:of )?({_YEAR})\b)?"
)
_IN_FIGURES = re.compile(rf"(?a)\b({_YEAR})\b(?:[-/年](\d\d?)\b(?:[-/月](\d\d?)\b)?)?")
_DAYS_UNTIL_TOLD = 7
_LEAP_YEAR = 2000


def named(query: str) -> Iterator[dict[str, float]]:
    """For each date: the terms of the date field that agree with it, and how well."""
    query = query.lower()
    for match in _IN_WORDS.finditer(query):
        day, month, year = match[1] or match[3], match[2], match[4]
        if day or year or month != "may" or query[: match.start()].endswith("in "):
            yield _terms(year, _MONTHS.index(month) + 1, int(day or 0))
    for match in _IN_FIGURES.finditer(_IN_WORDS.sub("", query)):
        yield _terms(match[1], int(match[2] or 0), int(match[3] or 0))


def _terms(year: str | None, month: int, day: int) -> dict[str, float]:
    """A thing is often noted some days after it happened."""
    if not month:
        return {str(year): 1}
    try:
        first = date(int(year or _LEAP_YEAR), month, day or 1)
    except ValueError:
        return {}
    start = 0 if year else len("2000-")
    whole_month = first.isoformat()[start:-3]
    if not day:
        next_month = (first + timedelta(31)).isoformat()[start:-3]
        return {whole_month: 1} | {f"{next_month}-{n + 1:02}": 0.5 for n in range(_DAYS_UNTIL_TOLD)}
    after = [(first + timedelta(n)).isoformat()[start:] for n in range(_DAYS_UNTIL_TOLD + 1)]
    return {whole_month: 0.4} | dict.fromkeys(after, 0.8) | {after[0]: 1}
