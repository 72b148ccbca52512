"""The import rules of `arch.json`, checked by pattern as the plugin checks them."""

import os
import posixpath
import re
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import Any

from msgspec import Struct

from loresift.reason import Reason, Refusal, why
from loresift.report import Diagnosis
from loresift.sources.atoms.documents import SKIPPED_FOLDERS
from loresift.sources.atoms.layout import Layout
from loresift.storage import files

MAX_FILES = 20_000
_FOLDER = "src"
_SKIPPED = SKIPPED_FOLDERS | {"target", "bin"}
_EXTENSIONS = (".ts", ".tsx", ".js", ".jsx", ".mjs", ".cjs", ".cs", ".java")

# Strings are matched too, so that the `/*` of a glob or the `//` of a URL opens no comment.
_STRING_OR_COMMENT = re.compile(
    r"""("(?:[^"\\\n]|\\.)*+"?|'(?:[^'\\\n]|\\.)*+'?)|//[^\n]*|/\*(?s:.*?)(?:\*/|\Z)"""
)
_IMPORT = re.compile(
    r"""^[ \t]*+(?:import|export)\b[^'";=()]{0,2000}?\bfrom\s*+['"]([^'"\n]+)"""
    r"""|^[ \t]*+import\s*+['"]([^'"\n]+)"""
    r"""|\b(?:import|require)\s*+\(\s*+['"]([^'"\n]+)"""
    r"|^[ \t]*+(?:import|(?:global[ \t]+)?using)[ \t]+(?:static[ \t]+)?([\w.]++)\*?[ \t]*+;",
    re.M,
)


class _Rule(Struct, frozen=True):
    id: str
    importers: Sequence[str]
    forbidden: Sequence[str]
    reason: str


def check_imports(store: str, layout: Layout) -> Iterator[Diagnosis]:
    """Each rule that is broken is one finding, which lists the places."""
    path = str(layout.rules)
    try:
        document = layout.document(layout.rules)
    except Refusal as refusal:
        yield Diagnosis(store, "error", path, refusal.reason)
        return
    if document is None or layout.root is None:
        return
    if not isinstance(listed := document.get("rules"), list):
        yield Diagnosis(store, "warning", path, why("arch.no-rules", path=path))
        return
    read = [_rule(value) for value in listed]
    if bad := [number for number, rule in enumerate(read, 1) if rule is None]:
        yield Diagnosis(store, "warning", path, why("arch.bad-rules", path=path, numbers=bad))
    rules = [rule for rule in read if rule]
    names = list(islice(_source_files(layout.root), MAX_FILES + 1)) if rules else []
    if len(names) > MAX_FILES:
        yield Diagnosis(store, "warning", path, why("arch.too-many-files", limit=MAX_FILES))
    broken: dict[int, list[Reason]] = {}
    for name in names[:MAX_FILES]:
        if binding := [n for n, rule in enumerate(rules) if _matches(name, rule.importers)]:
            try:
                source = files.read_bytes(layout.root / name) or b""
            except Refusal as refusal:
                yield Diagnosis(store, "warning", str(layout.root / name), refusal.reason)
                continue
            for line, module in _imports(source.decode("utf-8-sig", "replace")):
                place = why("arch.import", path=name, line=line, module=module)
                for number in binding:
                    if _matches(_resolved(module, name), rules[number].forbidden):
                        broken.setdefault(number, []).append(place)
    for number, places in sorted(broken.items()):
        rule = rules[number]
        named = f"{rule.id} ({rule.reason})" if rule.reason else rule.id
        reason = why("arch.violation", rule=named, count=len(places), places=places)
        yield Diagnosis(store, "error", str(layout.root / places[0].params["path"]), reason)


def _rule(value: Any) -> _Rule | None:
    match value:
        case {"kind": "forbid-import", "id": str(id), "from": [_, *_], "to": [_, *_]} if id.strip():
            reason = given if isinstance(given := value.get("reason"), str) else ""
            return _Rule(id.strip(), _prefixes(value["from"]), _prefixes(value["to"]), reason)
    return None


def _prefixes(values: list[Any]) -> list[str]:
    return [prefix for value in values if (prefix := str(value).lower().removeprefix("./"))]


def _matches(path: str, prefixes: Sequence[str]) -> bool:
    return any(f"/{prefix}" in f"/{path.lower()}" for prefix in prefixes)


def _source_files(root: Path) -> Iterator[str]:
    if (root / _FOLDER).is_symlink():
        return
    for parent, folders, names in os.walk(root / _FOLDER):
        folders[:] = sorted(set(folders) - _SKIPPED)
        for name in sorted(names):
            path = Path(parent, name)
            if name.lower().endswith(_EXTENSIONS) and not path.is_symlink():
                yield path.relative_to(root).as_posix()


def _imports(source: str) -> Iterator[tuple[int, str]]:
    code = _STRING_OR_COMMENT.sub(lambda found: found[1] or "\n" * found[0].count("\n"), source)
    line, position = 1, 0
    for found in _IMPORT.finditer(code):
        line, position = line + code.count("\n", position, found.start()), found.start()
        yield line, found[found.lastindex or 0]


def _resolved(module: str, importer: str) -> str:
    if not module.startswith("."):
        return module
    return posixpath.normpath(posixpath.join(posixpath.dirname(importer), module))
