"""Prints hit@5 and MRR@10 for each evaluation set and each kind of query."""

import json
import sys
import tempfile
from collections import defaultdict
from pathlib import Path
from statistics import mean

from loresift import open_project
from loresift.env import Env

SETS = Path(__file__).resolve().parents[3] / "shared/eval"


def read_lines(path):
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]


def open_set(entries, scratch):
    """The entries as a lore store, in a project of its own."""
    root = scratch / "project"
    folder = root / ".dsh/lore/entries"
    folder.mkdir(parents=True)
    (root / ".git").mkdir()
    for entry in entries:
        fields = {name: value for name, value in entry.items() if name != "body"}
        fields |= {"status": "active", "updated": entry["created"]}
        head = "".join(f"{k}: {json.dumps(v, ensure_ascii=False)}\n" for k, v in fields.items())
        text = f"---\n{head}---\n\n{entry['body']}\n"
        (folder / f"note--{entry['id']}.md").write_text(text, encoding="utf-8")
    return open_project(root, env=Env.under(scratch / "home"))


def reciprocal_rank(project, query):
    ids = [hit.entry.id for hit in project.search(query["query"], limit=10)]
    return next((1 / rank for rank, id in enumerate(ids, 1) if id in query["relevant"]), 0)


def measure(sets):
    """The reciprocal rank of each query, by set, by family of sets, and by kind within those."""
    ranks = defaultdict(list)
    for folder in sorted(path.parent for path in sets.glob("*/queries.jsonl")):
        family = "LoCoMo" if folder.name.startswith("locomo") else "projects"
        with tempfile.TemporaryDirectory() as scratch:
            project = open_set(read_lines(folder / "entries.jsonl"), Path(scratch))
            for query in read_lines(folder / "queries.jsonl"):
                rank = reciprocal_rank(project, query)
                for group in ("", f"kind {query['kind']}", f"set {folder.name}"):
                    ranks[family, group].append(rank)
    return ranks


def main(sets=SETS):
    if not sets.is_dir():
        print(f"Search quality: skipped, as there is no {sets}")
        return
    print(f"{'Search quality':24}{'queries':>8}{'hit@5':>8}{'MRR@10':>8}")
    for (family, group), ranks in sorted(measure(sets).items()):
        name = f"  {group}" if group else family
        print(f"{name:24}{len(ranks):8}{mean(r >= 1 / 5 for r in ranks):8.3f}{mean(ranks):8.3f}")


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
