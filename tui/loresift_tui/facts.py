"""The doctor's diagnostics, with what only the layers above it know."""

from loresift.agent.activity import connected_hosts, last_extraction
from loresift.doctor import diagnostics, fact
from loresift.project import Project
from loresift.reason import why
from loresift.report import Report


def all_facts(project: Project, watching: str | None = None) -> list[Report]:
    stats = project.finder.stats()
    rows = [fact(why("facts.index"), why("facts.indexed", count=stats.entries, size=stats.bytes))]
    if stats.last_query_ms is not None:
        rows.append(fact(why("facts.last-query"), f"{stats.last_query_ms:.1f} ms"))
    hosts = [f"{host} ← {format}" for host, format in connected_hosts(project).items()]
    rows.append(fact(why("facts.hosts"), ", ".join(hosts) or why("facts.none")))
    run = last_extraction(project)
    last = why("facts.run", time=run.time, outcome=run.outcome) if run else why("facts.none")
    rows.append(fact(why("facts.extraction"), last))
    if watching:
        how = why("watch.events") if watching == "events" else why("watch.polling")
        rows.append(fact(why("facts.watching"), how))
    return diagnostics(list(project.candidates.values()), rows)
