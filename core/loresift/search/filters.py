"""Filters such as `tag:db` and `age:>30d`: what each lets through, and the values it takes."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from fnmatch import fnmatchcase
from functools import cache
from operator import attrgetter
from typing import get_args

from msgspec import Struct

from loresift.entry import Entry, Origin
from loresift.fields import split_list
from loresift.reason import Refusal
from loresift.search.analysis import caseless
from loresift.search.corpus import Period, Probe, term
from loresift.search.plan import Condition
from loresift.search.postings import FACETED, FACETS, PINNED, facet
from loresift.search.syntax import FILTER_NAMES, Token, tokens
from loresift.search.visits import Visits
from loresift.sources import FORMAT_NAMES
from loresift.stores.store import Store
from loresift.units import DAY, HOUR, MINUTE

type Test = Callable[[Entry], bool]

_DOCUMENTS = "doc"
_AGE = re.compile(r"([<>]?)=?([0-9]{1,9}(?:\.[0-9]+)?)(mo|[mhdwy])")
_AGE_UNITS = {"m": MINUTE, "h": HOUR, "d": DAY, "w": 7 * DAY, "mo": 30 * DAY, "y": 365 * DAY}
_AGE_EXAMPLES = ("<1d", "<7d", "<30d", ">30d", ">6mo", ">1y")
_CLOSED = ("is", "status", "kind", "origin", "source")
_MOST_COMPLETIONS = 50


class Sieve(Struct, frozen=True):
    test: Test
    condition: Condition | None = None
    """The same, where the index can apply it, which is much quicker."""


def wants_documents(filters: Iterable[Token]) -> bool:
    return any(
        token.name == "is" and not token.negated and _DOCUMENTS in split_list(caseless(token.text))
        for token in filters
    )


class Filters:
    """The filters over some stores at one moment."""

    def __init__(
        self,
        stores: Sequence[Store],
        flags: Mapping[str, Test],
        visits: Visits,
        now: int,
        *,
        documents: bool,
    ) -> None:
        self._stores = {store.key: store for store in stores}
        self._now = now
        selection = cache(lambda key: self._stores[key].selection())
        last_visit = cache(lambda key: visits.previous(self._stores[key]))
        self._flags: Mapping[str, Test] = {
            PINNED: attrgetter("pinned"),
            "injected": lambda entry: selection(entry.store).mark(entry) in ("full", "partial"),
            "new": lambda entry: entry.created > last_visit(entry.store),
            **{name: (lambda _: False) if documents else flag for name, flag in flags.items()},
            _DOCUMENTS: lambda _: documents,
        }

    def sieve(self, token: Token) -> Sieve:
        """Values apart by commas are alternatives. Refuses one that the filter doesn't take."""
        values = self._values(token)
        tests = [self._test(token.name, value) for value in values]
        probes = tuple(filter(None, (self._probe(token.name, value) for value in values)))
        condition = Condition(probes, token.negated) if len(probes) == len(values) else None
        test: Test = tests[0] if len(tests) == 1 else lambda e: any(each(e) for each in tests)
        return Sieve((lambda entry: not test(entry)) if token.negated else test, condition)

    def is_incomplete(self, token: Token) -> bool:
        """Whether it is only the start of a filter that is still being typed."""
        if not token.unfinished:
            return False
        value = caseless(token.text).rpartition(",")[2]
        if token.name == "age":
            return re.fullmatch(r"[<>]?=?[0-9.]*", value) is not None
        choices = [caseless(c) for c in self.choices(token.name)] if token.name in _CLOSED else []
        return not value or (value not in choices and any(c.startswith(value) for c in choices))

    def choices(self, name: str) -> list[str]:
        """The values that a filter takes, or the commonest first of those in use."""
        stores = self._stores.values()
        entries = (entry for store in stores for entry in store.entries.values())
        values: Iterable[str | None]
        match name:
            case "is":
                return list(self._flags)
            case "origin":
                return list(get_args(Origin.__value__))
            case "age":
                return list(_AGE_EXAMPLES)
            case "source":
                values = (*FORMAT_NAMES, *(store.source.format for store in stores))
            case "status":
                declared = (status for store in stores for status in store.source.traits.statuses)
                values = (*declared, *{entry.status: None for entry in entries})
            case "kind":
                fields = (field for store in stores for field in store.fields())
                declared = (
                    kind for field in fields if field.name == name for kind in field.choices
                )
                values = (*declared, *{entry.kind: None for entry in entries})
            case "tag":
                values = (tag for entry in entries for tag in entry.tags)
            case "ref":
                values = (ref for entry in entries for ref in entry.refs)
            case "path":
                values = map(self._path, entries)
            case _:
                values = (entry.session for entry in entries)
        return [value for value, _ in Counter(values).most_common() if value]

    def complete(self, query: str) -> list[str]:
        """The query, with the filter at its end finished in each way that it can be."""
        typed = tokens(query)
        if not typed or not (last := typed[-1]).unfinished:
            return []
        head = query[: last.start] + "-" * last.negated
        if not last.name:
            return [f"{head}{name}:" for name in FILTER_NAMES if name.startswith(last.text.lower())]
        before, comma, start = last.text.rpartition(",")
        start = caseless(start)
        values = [
            before + comma + value
            for value in self.choices(last.name)
            if caseless(value).startswith(start)
            and caseless(value) != start
            and value.isprintable()
        ]
        return [
            f'{head}{last.name}:"{value}"' if " " in value else f"{head}{last.name}:{value}"
            for value in values[:_MOST_COMPLETIONS]
        ]

    def _values(self, token: Token) -> Sequence[str]:
        text = caseless(token.text)
        if values := split_list(text):
            return (text, *values) if token.quoted and token.name == "tag" else values
        raise Refusal("search.no-value", filter=token.name)

    def _probe(self, name: str, value: str) -> Probe | Period | None:
        if name == "age":
            return self._period(value)
        indexed = value == PINNED if name == "is" else name in FACETED
        return term(FACETS, facet(name, value)) if indexed else None

    def _test(self, name: str, value: str) -> Test:
        if name in _CLOSED:
            self._check(name, value)
        plain = cache(caseless)
        match name:
            case "is":
                return self._flags[value]
            case "origin":
                return lambda entry: entry.origin == value
            case "status":
                return lambda entry: plain(entry.status) == value
            case "kind":
                return lambda entry: plain(entry.kind) == value
            case "source":
                return lambda entry: self._stores[entry.store].source.format == value
            case "tag":
                return lambda entry: value in map(plain, entry.tags)
            case "ref":
                return lambda entry: any(_in_path(value, plain(ref)) for ref in entry.refs)
            case "path":
                return lambda entry: _in_path(value, caseless(self._path(entry)))
            case "session":
                return lambda entry: plain(entry.session or "").startswith(value)
        return self._period(value).holds

    def _check(self, name: str, value: str) -> None:
        choices = self.choices(name)
        if not choices:
            raise Refusal("search.no-choices", filter=name)
        if value not in map(caseless, choices):
            raise Refusal("search.bad-value", filter=name, value=value, choices=choices)

    def _period(self, value: str) -> Period:
        if not (age := _AGE.fullmatch(value)):
            raise Refusal("search.bad-age", value=value)
        return Period(self._now - float(age[2]) * _AGE_UNITS[age[3]], before=age[1] == ">")

    def _path(self, entry: Entry) -> str:
        """From the project's root, if it is inside."""
        root = self._stores[entry.store].source.root
        path = entry.path.replace("\\", "/")
        return path.removeprefix(f"{root.as_posix()}/") if root else path


def _in_path(wanted: str, path: str) -> bool:
    """A part of the path, or a pattern with `*` for its end."""
    wanted, path = wanted.replace("\\", "/").removeprefix("./"), path.replace("\\", "/")
    return wanted in path or ("*" in wanted and fnmatchcase(path, f"*{wanted}"))
