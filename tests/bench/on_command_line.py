"""Whole `loresift` processes."""

import dataclasses
import shutil
from statistics import median

from bench.rows import K10, measures


@measures("command.search-cold", "command.search", "command.preview")
def reading(sample):
    def search(query):
        seconds, found = sample.run("search", query, *sample.options)
        assert found, query
        return seconds

    first, *queries = sample.queries[: 6 if sample.entries <= K10 else 4]
    sample.drop_cache()
    yield "command.search-cold", search(first)
    yield "command.search", median(map(search, queries))
    yield "command.preview", median(sample.run("preview", *sample.options)[0] for _ in range(3))


@measures("command.add", "command.undo")
def writing(sample):
    if sample.is_writable:
        times = [
            (sample.run("add", sample.new_text())[0], sample.run("undo")[0])
            for _ in range(3 if sample.entries <= K10 else 1)
        ]
        yield "command.add", median(add for add, _ in times)
        yield "command.undo", median(undo for _, undo in times)


@measures("command.import")
def importing(sample):
    if sample.is_writable and sample.entries <= K10:
        empty = dataclasses.replace(sample, folder=sample.folder / "empty")
        (empty.root / ".git").mkdir(parents=True)
        empty.env.home.mkdir()
        exported = sample.run("export")[1]
        seconds, _ = empty.run("import", "-", "--source", sample.format, input=exported)
        shutil.rmtree(empty.folder)
        yield "command.import", seconds
