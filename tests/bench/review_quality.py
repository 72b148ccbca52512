"""Prints the review's precision and recall, and the share that it flags of each real store."""

import json
import os
import runpy
import shutil
import sys
import tempfile
from pathlib import Path

from loresift import open_project
from loresift.change import Add
from loresift.entry import Draft
from loresift.env import Env
from loresift.sources import FORMAT_NAMES
from loresift.units import parse_time

ROOT = Path(__file__).resolve().parents[2]
SHARED = ROOT.parent / "shared"
Tally = runpy.run_path(str(ROOT / "training/scoring.py"))["Tally"]


def read_lines(path):
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]


def as_draft(entry, has_refs):
    """A format without refs gets them as a line of the text."""
    refs = tuple(entry["refs"])
    body = entry["body"] if has_refs or not refs else f"{entry['body']}\nFiles: {', '.join(refs)}"
    return Draft(
        entry["title"],
        body,
        refs=refs if has_refs else (),
        origin=entry["origin"],
        session="extraction" if entry["origin"] == "auto" else None,
        created=parse_time(entry["created"]),
    )


def review_set(folder, format, scratch):
    """Each entry's label and finding, with the set as a store of that format in its repository."""
    root = scratch / "project"
    (root / ".git").mkdir(parents=True)
    for name in (folder / "files.txt").read_text(encoding="utf-8").splitlines():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).touch()
    project = open_project(root, source=format, env=Env.under(scratch / "home"))
    store = project.destination()
    has_refs = any(field.name == "refs" for field in store.fields())
    entries = sorted(read_lines(folder / "entries.jsonl"), key=lambda entry: entry["created"])
    adds = [Add(store.key, as_draft(entry, has_refs), force=True) for entry in entries]
    results = project.apply(adds).results
    for add, result in zip(adds, results, strict=True):
        if result.entry and result.entry.created != add.draft.created:  # its file dates it
            os.utime(result.entry.path, (add.draft.created / 1000,) * 2)
    project.refresh()
    labels = {row["id"]: row["label"] for row in read_lines(folder / "labels.jsonl")}
    found = {finding.entry.id: finding for finding in project.review.findings()}
    stored = {}  # a format may fold an exact copy into the first entry
    for entry, result in zip(entries, results, strict=True):
        if result.entry:
            stored.setdefault(result.entry.id, labels[entry["id"]])
    return [(label, found.get(id)) for id, label in stored.items()]


def review_real(folder, scratch):
    """The number of entries in the folder's stores, and their findings. There is no repository."""
    copy = shutil.copytree(folder, scratch / folder.name)
    count, findings = 0, []
    for path in sorted({index.parent for index in copy.rglob("*MEMORY.md")}):
        project = open_project(path, env=Env.under(scratch / "home"))
        count += len(project.entries())
        findings += project.review.findings()
    return count, findings


def main(shared=SHARED):
    if not shared.is_dir():
        print(f"Review quality: skipped, as there is no {shared}")
        return
    for format in FORMAT_NAMES:
        tally = Tally()
        for labels in sorted(shared.glob("eval/*/labels.jsonl")):
            with tempfile.TemporaryDirectory() as scratch:
                for label, finding in review_set(labels.parent, format, Path(scratch)):
                    tally.count(label, finding)
        print(f"Review quality, as {format} stores\n\n{tally.table()}\n")
    print("| real store | entries | flagged | share | sure |\n| --- |" + " ---: |" * 4)
    for folder in sorted(filter(Path.is_dir, shared.glob("real/*"))):
        with tempfile.TemporaryDirectory() as scratch:
            count, findings = review_real(folder, Path(scratch))
        sure = sum(finding.sure for finding in findings)
        print(
            f"| {folder.name} | {count} | {len(findings)} | {len(findings) / count:.0%} | {sure} |"
        )


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
