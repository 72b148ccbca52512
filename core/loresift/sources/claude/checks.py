"""The doctor's checks for a Claude Code store. Whatever shares a cause is one finding."""

import os
import posixpath
import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from pathlib import Path

from loresift.change import RESTORE, Act, Change, Forget, Update
from loresift.entry import Entry
from loresift.reason import Reason, Refusal, why
from loresift.report import Diagnosis, Severity
from loresift.selection import Ask
from loresift.sources.claude import pointers, yaml_faults
from loresift.sources.claude.editor import REQUOTE, ClaudeEditor
from loresift.sources.claude.injection import MAX_LINES, Cut, marks_of
from loresift.sources.claude.links import leads_outside
from loresift.sources.claude.snapshot import ClaudeSnapshot, second_indexes
from loresift.sources.claude.source import ClaudeSource
from loresift.sources.claude.stranded import stranded
from loresift.sources.claude.versions import DEAD_LINK
from loresift.sources.lines import without_code
from loresift.storage import files

_WIKI_LINK = re.compile(r"\[\[([^\s\[\]|#][^\[\]\n|#]*+)[^\[\]\n]*+\]\]")
_MOST_NAMED = 200


def check(source: ClaudeSource, snapshot: ClaudeSnapshot, ask: Ask) -> list[Diagnosis]:
    found = [*stranded(source, snapshot)]
    if not snapshot.exists or snapshot.unreadable:
        return found
    checks = _Checks(source, snapshot, ask.now)
    found += checks.settings()
    if not snapshot.index.fault:
        found += (*checks.conflict(), *checks.limit(), *checks.dead_lines())
        found += (*checks.unlisted(), *checks.empty_hooks())
    return [*found, *checks.front_matter(), *checks.wiki_links()]


class _Checks:
    def __init__(self, source: ClaudeSource, snapshot: ClaudeSnapshot, now: int) -> None:
        self._source, self._snapshot, self._index = source, snapshot, snapshot.index
        # Every fix offered so far is tried here, so that they also fit together.
        self._trial = ClaudeEditor(source, snapshot, now)

    def settings(self) -> Iterator[Diagnosis]:
        settings = self._snapshot.settings
        for problem in settings.problems:
            yield self._found("warning", problem.reason, path=problem.path)
        for reason in (*settings.ignored, *filter(None, [settings.off])):
            yield self._found("warning", reason, path=reason.params.get("path", self._source.path))

    def conflict(self) -> Iterator[Diagnosis]:
        for number, line in enumerate(self._index.lines, 1):
            if line.kind == "layout" and line.text.startswith("<<<<<<<"):
                path = str(self._source.index_path)
                yield self._found("error", why("file.merge-conflict", path=path, line=number))
                return

    def limit(self) -> Iterator[Diagnosis]:
        cut = Cut(self._index.lines)
        if cut.beyond:
            marks, notes = marks_of(self._snapshot, cut), self._index.notes
            lost = {
                id: f"“{entry.label}”" if id in notes else f"{id}.md"
                for id, entry in self._snapshot.entries.items()
                if (id in notes or id in self._index.places)
                and marks.get(id) != ("full" if id in notes else "partial")
            }
            names = _named(lost.values()) or f"“{pointers.summary(cut.beyond)}”"
            reason = why("claude.over-limit", lines=cut.lines, size=cut.size, names=names)
            yield self._found("error" if lost else "warning", reason, lost)

    def dead_lines(self) -> Iterator[Diagnosis]:
        topics = self._snapshot.topics
        by_file_name = {posixpath.basename(id).casefold(): id for id in topics}
        missing = [id for id in self._index.places if id not in topics]
        if outside := list(filter(leads_outside, missing)):
            yield self._found("note", why("claude.line-outside", names=_files(outside)))
        dead = []
        for id in missing:
            if leads_outside(id) or self._exists(id):
                continue
            if other := by_file_name.get(posixpath.basename(id).casefold()):
                reason = why("claude.moved-line", name=f"{id}.md", other=f"{other}.md")
                yield self._found("warning", reason, [other])
            else:
                dead.append(id)
        if dead:
            # A link in a sentence may mean a file of a repository that isn't at hand.
            own = [id for id in dead if any(line.is_line_of(id) for line in self._index.naming(id))]
            fix = [Forget(self._source.key, DEAD_LINK + id) for id in own]
            yield self._found("warning", why("claude.dead-line", names=_files(dead)), fix=fix)

    def unlisted(self) -> Iterator[Diagnosis]:
        topics = self._snapshot.topics
        left = {id: None for id in sorted(topics) if id not in self._index.places}
        further = second_indexes(topics, self._index.names)
        # Those that the agent can already find come first.
        for id, listed in sorted(further.items(), key=lambda p: (p[0] in left, -len(p[1]))):
            covered = [other for other in listed if other in left]
            for other in covered:
                del left[other]
            if id in left and covered:
                del left[id]
                reason = why("claude.second-index", name=f"{id}.md", count=len(covered))
                fix = self._restoring([id])
                yield self._found("warning", reason, [id, *covered], fix, topics[id].path)
        if left:
            reason = why("claude.unlisted", names=_files(left))
            yield self._found(
                "warning", reason, left, self._restoring(list(left)), self._where(left)
            )

    def empty_hooks(self) -> Iterator[Diagnosis]:
        silent = [entry for entry in self._snapshot.entries.values() if self._says_nothing(entry)]
        if silent:
            hooks = {entry.id: {"hook": pointers.summary(entry.title)} for entry in silent}
            fix: list[Change] = [Update(e.store, e.id, hooks[e.id], e) for e in silent]
            fits = not Cut(self._index.lines).beyond and self._fits(fix)
            reason = why("claude.empty-hook", names=_files(hooks))
            yield self._found("warning", reason, hooks, fix if fits else ())

    def front_matter(self) -> Iterator[Diagnosis]:
        faulty: defaultdict[str, list[str]] = defaultdict(list)
        fixes: defaultdict[str, list[Change]] = defaultdict(list)
        for id, topic in self._snapshot.topics.items():
            try:
                text = files.read_text(topic.path) or ""
                if fault := yaml_faults.fault(text):
                    faulty[fault].append(id)
                    if not yaml_faults.fault(yaml_faults.requoted(text)):
                        fixes[fault].append(Act(topic.store, id, REQUOTE))
            except Refusal:
                continue  # it has changed since it was loaded, and the next load will say how
        for kind, ids in sorted(faulty.items()):
            names = _files(sorted(ids))
            if kind == "cut":
                reason = why("claude.yaml-cut", names=names)
            else:
                reason = why("claude.yaml-rejected", names=names)
            yield self._found("warning", reason, ids, fixes[kind], self._where(ids))

    def wiki_links(self) -> Iterator[Diagnosis]:
        topics = self._snapshot.topics
        known = {name for id in topics for name in (id, posixpath.basename(id))}
        known |= {topic.extra["name"] for topic in topics.values()}
        dead: defaultdict[str, list[str]] = defaultdict(list)
        for id, entry in self._snapshot.entries.items():
            for name in _WIKI_LINK.findall(without_code(entry.body)) if "[[" in entry.body else ():
                if name.strip().removesuffix(".md") not in known:
                    dead[name].append(id)
        if dead:
            names = _named(f"[[{name}]] ({ids[0]})" for name, ids in dead.items())
            ids = dict.fromkeys(id for ids in dead.values() for id in ids)
            reason = why("claude.dead-wiki-link", names=names)
            yield self._found("note", reason, ids, path=self._where(ids))

    def _says_nothing(self, entry: Entry) -> bool:
        """No words in the hook, and a label that only repeats the file's name."""
        if re.search(r"\w", entry.extra.get("hook", "note")):
            return False
        lines = [line for line in self._index.naming(entry.id) if line.is_line_of(entry.id)]
        if not lines or lines[0].owners > 1 or entry.title == entry.id:
            return False
        line = lines[0]
        words = _letters(line.text[: line.links[0].start] + (line.links[0].label or ""))
        names = (entry.id, posixpath.basename(entry.id))
        return bool(line.hook) or words.removesuffix("md") in ("", *map(_letters, names))

    def _restoring(self, ids: Sequence[str]) -> Sequence[Change]:
        fix = [Act(self._source.key, id, RESTORE) for id in ids]
        return fix if len(fix) <= MAX_LINES and self._fits(fix) else ()

    def _fits(self, fix: Sequence[Change]) -> bool:
        """Whether the whole index would still be loaded."""
        try:
            for change in fix:
                if isinstance(change, Act) and (entry := self._trial.get(change.id)):
                    self._trial.act(entry, change.verb)
                elif isinstance(change, Update) and (entry := self._trial.get(change.id)):
                    self._trial.update(entry, change.fields)
        except Refusal:
            return False
        return not Cut(self._trial.snapshot().index.lines).beyond

    def _exists(self, id: str) -> bool:
        """As a file that can't be read, or as one of the repository."""
        folders = filter(None, (self._source.path, self._source.root))
        return any(os.path.lexists(folder / f"{id}.md") for folder in folders)

    def _found(
        self,
        severity: Severity,
        reason: Reason,
        ids: Iterable[str] = (),
        fix: Iterable[Change] = (),
        path: str | Path | None = None,
    ) -> Diagnosis:
        where = str(path or self._source.index_path)
        return Diagnosis(self._source.key, severity, where, reason, tuple(ids), tuple(fix))

    def _where(self, ids: Collection[str]) -> str | Path:
        paths = {self._snapshot.entries[id].path for id in ids}
        return paths.pop() if len(paths) == 1 else self._source.path


def _letters(text: str) -> str:
    return re.sub(r"[\W_]", "", text).casefold()


def _named(names: Iterable[str]) -> str:
    """All of them, where a list in a message would stop after a few."""
    names = list(names)
    return ", ".join(names[:_MOST_NAMED]) + ", …" * (len(names) > _MOST_NAMED)


def _files(ids: Iterable[str]) -> str:
    return _named(f"{id}.md" for id in ids)
