"""The library, in a process that has just started."""

from statistics import median

from bench.rows import K10, measures
from bench.timing import in_new_process, timed
from loresift.change import Add
from loresift.entry import Draft


@measures("python.open", "python.query", "python.add-first", "python.add")
def using(sample):
    sample.run("search", sample.queries[0], *sample.options)
    return in_new_process(_use, sample)


@measures("python.review")
def reviewing(sample):
    sample.drop_cache()
    yield "python.review", in_new_process(_review, sample)


def _use(sample):
    found = {"python.open": timed(sample.open)}
    project = sample.open()
    project.search(sample.queries[0])
    found["python.query"] = median(timed(project.search, query) for query in sample.queries)
    if sample.is_writable:

        def add():
            draft = Draft(body=sample.new_text())
            project.apply([Add(project.destination().key, draft)]).or_raise()

        times = [timed(add) for _ in range(6 if sample.entries <= K10 else 2)]
        found |= {"python.add-first": times[0], "python.add": median(times[1:])}
        for _ in times:
            project.changes.undo().or_raise()
    return list(found.items())


def _review(sample):
    return timed(sample.open().review.findings)
