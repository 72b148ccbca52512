"""Measures loresift's speed against its targets, then its quality. `make bench` runs this."""

import argparse
import random
import sys
import tempfile
from pathlib import Path
from statistics import median

from bench import for_agents, in_app, in_python, on_command_line, review_quality, search_quality
from bench.rows import ROWS, K
from bench.samples import (
    ATOMS_CAP,
    DOCUMENTS,
    FLOOR_APP,
    LARGE_ENTRY,
    MAKE_STORE,
    PROJECTS,
    SHAPES,
    Sample,
)
from bench.table import HEADING, Result, summary, write_markdown
from bench.timing import floor, in_new_process
from loresift.sources import FORMAT_NAMES

_SIZES = ["100", "1000", "10000", "100000", *SHAPES]
_QUALITY = {"quality.search": search_quality.main, "quality.review": review_quality.main}
_EVERYTHING = (
    in_app.starting,
    in_app.browsing,
    on_command_line.reading,
    in_python.using,
    on_command_line.writing,
    for_agents.hooking,
    for_agents.serving,
    in_app.looking,
    in_app.changing,
    on_command_line.importing,
    in_python.reviewing,
)
_FOR_SHAPE = {
    LARGE_ENTRY: (in_app.starting, in_app.browsing, on_command_line.reading, in_python.reviewing),
    PROJECTS: (in_app.starting, in_app.browsing, on_command_line.reading, in_app.looking),
    DOCUMENTS: (on_command_line.reading, in_python.using, for_agents.hooking),
}


def parse():
    parser = argparse.ArgumentParser(prog="make bench ARGS=", description=__doc__)
    parser.add_argument(
        "--rows", nargs="+", default=[""], metavar="START", help=", ".join([*ROWS, *_QUALITY])
    )
    parser.add_argument("--formats", nargs="+", default=FORMAT_NAMES, choices=FORMAT_NAMES)
    parser.add_argument("--sizes", nargs="+", default=_SIZES, choices=_SIZES)
    parser.add_argument("--seed", type=int, default=random.randrange(10_000))
    parser.add_argument("--markdown", type=Path, metavar="PAGE", help="put the table in this page")
    return parser.parse_args()


def size_for(format, size):
    """None where the format can't be that size. Only atoms has documents, and it has a cap."""
    if format != "atoms":
        return None if size == DOCUMENTS else size
    return {str(K): str(ATOMS_CAP), "100000": None}.get(size, size)


def measure(sample, wanted):
    """F is measured before and after each group of rows, as a machine's speed drifts."""
    groups = [g for g in _FOR_SHAPE.get(sample.size, _EVERYTHING) if wanted.intersection(g.rows)]
    if groups:
        in_new_process(sample.make)
    floors = [floor()]
    for group in groups:
        floors.append(floor())
        found = list(group(sample))
        floors.append(floor())
        yield from (
            Result(name, sample, value, median(floors[-3:]))
            for name, value in found
            if name in wanted
        )


def main():
    args = parse()
    for tool in (MAKE_STORE, FLOOR_APP):
        if not tool.is_file():
            sys.exit(f"The benchmark needs {tool}, which is not there.")
    wanted = {name for name in (*ROWS, *_QUALITY) if name.startswith(tuple(args.rows))}
    results = []
    print(f"Seed {args.seed}\n{HEADING}")
    for size in args.sizes if wanted & ROWS.keys() else ():
        for format in filter(lambda format: size_for(format, size), args.formats):
            with tempfile.TemporaryDirectory(prefix="loresift-bench-") as folder:
                sample = Sample(Path(folder).resolve(), format, size_for(format, size), args.seed)
                for result in measure(sample, wanted):
                    results.append(result)
                    print(result.line(), flush=True)
            if results and args.markdown:  # as it goes, since a full run is long
                write_markdown(args.markdown, results)
    if results:
        print("", *(result.line() for result in results if result.missed), sep="\n")
        print(summary(results))
    for name in filter(wanted.__contains__, _QUALITY):
        print()
        _QUALITY[name]()


if __name__ == "__main__":
    main()
