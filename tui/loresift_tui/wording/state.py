"""The project state in words, alike in the app and on the command line."""

from collections.abc import Iterator

from loresift.reason import why
from loresift.units import parse_time
from loresift_tui.i18n import _, enumeration
from loresift_tui.wording import name_of, say
from loresift_tui.wording.amounts import age
lazy from loresift.sources.workspace import Baseline, Handoff, Item, Revision, Section, State


def say_revision(state: State, now: int) -> str:
    number = _("Revision {number}").format(number=state.revision)
    return f"{number} · {age(state.updated, now)}" if state.updated else number


def say_handoff(handoff: Handoff, now: int) -> str:
    number, when, *_rest = journal_cells(handoff.revision, now)
    words = (
        _("Handed off {age}, at revision {number}. Its note is the progress.")
        if handoff.summary
        else _("Handed off {age}, at revision {number}. Its note has been replaced since.")
    )
    return words.format(age=when, number=number)


def details(section: Section, item: Item, now: int) -> Iterator[tuple[str, str]]:
    """What an item holds besides its main text. The values are stored text."""
    typed = [field.name for field in section.fields]
    for name in dict.fromkeys([*typed, *item]):
        if name != typed[0] and (value := item.get(name)):
            time = parse_time(value) if value.endswith("Z") else None
            yield name_of(name), age(time, now) if time else value


def journal_cells(revision: Revision, now: int) -> tuple[str, str, str, str]:
    """Its number, age, maker and the parts that it changed."""
    when = age(revision.time, now) if revision.time else _("at an unknown time")
    changed = enumeration(map(name_of, revision.sections))
    return str(revision.number), when, name_of(revision.source), changed


def say_baseline(baseline: Baseline) -> Iterator[str]:
    yield from map(say, baseline.notes)
    if not baseline.text:
        return
    figures = {"tier": baseline.tier, "used": baseline.used, "budget": baseline.budget}
    yield say(why("state.baseline-tier", **figures))
    if dropped := [part.name for part in baseline.parts if not part.kept]:
        yield say(why("state.baseline-drops", parts=dropped))
