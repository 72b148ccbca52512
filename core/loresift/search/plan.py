"""What a query looks for in the index, and how much each finding is worth."""

from msgspec import Struct, field

from loresift.search.analysis import is_unspaced, stem
from loresift.search.corpus import Period, Probe
from loresift.search.highlights import Highlights
from loresift.search.postings import STEMS, WORDS


class Concept(Struct, frozen=True):
    """One thing that was asked for. An entry scores by the best of the forms that it has."""

    forms: dict[Probe, float]
    """With what each is worth."""
    selects: bool = True
    """False if it only adds to the score of entries that match something else."""

    @property
    def worth(self) -> float:
        return max(self.forms.values(), default=0.0)


class Condition(Struct, frozen=True):
    """An entry must have one of the probes or, if it is negated, none."""

    probes: tuple[Probe | Period, ...]
    negated: bool = False


class Plan(Struct):
    concepts: list[Concept] = field(default_factory=list)
    every: bool = False
    """An entry must match each concept that selects, not just one."""
    conditions: list[Condition] = field(default_factory=list)

    def highlights(self) -> Highlights:
        probes = [probe for concept in self.concepts if concept.selects for probe in concept.forms]
        required = (p for wanted in self.conditions if not wanted.negated for p in wanted.probes)
        probes += (probe for probe in required if isinstance(probe, Probe))
        probes = [probe for probe in probes if probe.field in (STEMS, WORDS)]
        single = [(probe.field, probe.terms[0]) for probe in probes if probe.is_term]
        stems = {text if name == STEMS else stem(text) for name, text in single}
        rows = [probe for probe in probes if len(probe.terms) > 1]
        stems.update(text for probe in rows if probe.field == STEMS for text in probe.terms)
        return Highlights(
            frozenset(stems),
            tuple(probe.terms[0] for probe in probes if probe.prefix),
            tuple(filter(is_unspaced, stems)),
            tuple(probe.terms for probe in rows if probe.field == WORDS),
        )
