"""Results, as lines for a terminal and as a Markdown table."""

from statistics import median
from typing import NamedTuple

from bench.rows import ROWS, row_for
from bench.samples import ATOMS_CAP, Sample
from loresift.sources import FORMAT_NAMES

_START, _END = "<!-- figures -->", "<!-- end of figures -->"


class Result(NamedTuple):
    name: str
    sample: Sample
    value: float
    floor: float

    @property
    def row(self):
        return row_for(self.name, self.sample)

    @property
    def target(self):
        return self.row.target(self.sample.entries)

    @property
    def figure(self):
        """What the target is compared with."""
        return self.value / self.floor if self.row.unit == "s" else self.value

    @property
    def missed(self):
        return self.target is not None and self.figure > self.target

    @property
    def amount(self):
        if self.row.unit != "s":
            return f"{_rounded(self.value)} {self.row.unit}"
        return f"{_rounded(self.value * 1000)} ms" if self.value < 10 else f"{self.value:.0f} s"

    @property
    def ratio(self):
        return f"{_rounded(self.figure)} F" if self.row.unit == "s" else ""

    @property
    def goal(self):
        unit = "F" if self.row.unit == "s" else self.row.unit
        return "" if self.target is None else f"{self.target:g} {unit}"

    def line(self):
        verdict = "" if self.target is None else "MISSED" if self.missed else "met"
        sample, what = self.sample, f"{self.name.partition('.')[0]}: {self.row.words}"
        figures = f"{self.amount:>10}{self.ratio:>10}{self.goal:>9}  {verdict}"
        return f"{what:47}{sample.format:7}{sample.size:>14}{figures}"


HEADING = f"{'work':47}{'format':7}{'entries':>14}{'measured':>10}{'ratio':>10}{'target':>9}"


def _rounded(number):
    return f"{number:,.0f}" if number >= 10 else f"{number:.2g}"


def summary(results):
    judged = [result for result in results if result.target is not None]
    met = sum(not result.missed for result in judged)
    floor = median(result.floor for result in results)
    return f"F was {floor * 1000:.0f} ms. {met} of {len(judged)} targets are met."


def markdown(results):
    """One line for each work and size, and a column for each format."""
    grid = {}
    for result in results:
        size = "1000" if result.sample.size == str(ATOMS_CAP) else result.sample.size
        grid.setdefault(result.name, {}).setdefault(size, {})[result.sample.format] = result
    lines = [
        f"| work | entries | target | {' | '.join(FORMAT_NAMES)} |",
        "| --- |" + " ---: |" * (2 + len(FORMAT_NAMES)),
    ]
    for name in filter(grid.get, ROWS):
        what = f"{name.partition('.')[0]}: {ROWS[name].words}"
        for size, found in grid[name].items():
            goals = " / ".join(dict.fromkeys(result.goal for result in found.values()))
            entries = f"{int(size):,}" if size.isdigit() else size
            cells = [what, entries, goals, *(_cell(found.get(each)) for each in FORMAT_NAMES)]
            lines.append(f"| {' | '.join(cells)} |")
            what = ""
    return "\n".join([summary(results), "", *lines])


def _cell(result):
    if result is None:
        return ""
    text = f"{result.amount}, {result.ratio}" if result.ratio else result.amount
    return f"**{text}, missed**" if result.missed else text


def write_markdown(path, results):
    """Replaces the figures in a page, or makes a page of them alone."""
    page = path.read_text(encoding="utf-8") if path.exists() else ""
    before, after = page.partition(_START)[0], page.partition(_END)[2] or "\n"
    path.write_text(f"{before}{_START}\n{markdown(results)}\n{_END}{after}", encoding="utf-8")
