"""DeepSeek Harness's own configuration, which the three plugins take their settings from."""

import contextlib
from functools import lru_cache
from pathlib import Path
from typing import Any
lazy import json

from msgspec import Struct, field
lazy import yaml

from loresift.env import Env
from loresift.reason import Problem, Refusal
from loresift.sources.records import dotted
from loresift.storage import files

PATCH_NAME = "cordis.patch.yml"
_MAX_PATCH_BYTES = 256 << 10
_MAX_EXPANDED = 1_000_000
_MAX_DEPTH = 50


class PluginRow(Struct, frozen=True):
    """What the profiles say about one plugin."""

    enabled: bool = False
    config: dict[str, Any] = field(default_factory=dict)
    """Nested keys are joined by dots."""
    files: dict[str, str] = field(default_factory=dict)
    """The file that each key came from."""
    problems: tuple[Problem, ...] = ()


def dsh_home(env: Env) -> Path:
    named = env.variables.get("DSH_HOME", "").strip()
    return Path(named).absolute() if named else env.home / ".dsh"


def patch_files(env: Env) -> list[Path]:
    """The layers, lowest first. Which profile runs is unknown, so all are read."""
    home = dsh_home(env)
    return [*sorted(home.glob(f"profiles/*/{PATCH_NAME}")), home / PATCH_NAME]


def plugin_row(env: Env, plugin: str) -> PluginRow:
    enabled, problems = _is_bundled(env, plugin), []
    config: dict[str, Any] = {}
    origins: dict[str, str] = {}
    for path in patch_files(env):
        try:
            text = files.read_text(path, _MAX_PATCH_BYTES) or ""
            rows = _rows(text, str(path)) if plugin in text else []
        except Refusal as refusal:
            rows = refusal.problem(path)
        if isinstance(rows, Problem):
            problems.append(rows)
            continue
        for row in rows:
            if plugin in (row.get("id"), row.get("name")):
                enabled = row.get("disabled") is not True
                values = dict(dotted(row.get("config")))
                config |= values
                origins |= dict.fromkeys(values, str(path))
    return PluginRow(enabled, config, origins, tuple(problems))


def _is_bundled(env: Env, plugin: str) -> bool:
    """`dsh plugin add` lists a plugin in the profile's package.json, and writes no row."""
    for path in dsh_home(env).glob("profiles/*/package.json"):
        with contextlib.suppress(Refusal, ValueError, RecursionError):
            match json.loads(files.read_bytes(path, _MAX_PATCH_BYTES) or b"{}"):
                case {"dsh": {"profile": {"bundles": [*bundles]}}}:
                    if any(f"/{bundle}".endswith(f"/{plugin}") for bundle in bundles):
                        return True
    return False


def load_yaml(text: str, path: str) -> Any:
    """DSH's own tags hold JavaScript, which we can't run: they read as unset."""

    class Loader(yaml.SafeLoader):
        """A class of its own, as constructors are added to the class."""

    Loader.add_multi_constructor("", lambda *_: None)
    try:
        _check_bounds(text)
        return yaml.load(text, Loader)
    except (yaml.YAMLError, ValueError, LookupError, AttributeError) as error:
        cause = " ".join(str(error).split())
        raise Refusal("settings.invalid", path=path, cause=cause) from None


def _check_bounds(text: str) -> None:
    """Aliases multiply, so that a few lines can stand for more than the memory holds."""
    size = 0
    sizes: dict[str | None, int] = {}
    opened: list[tuple[str | None, int]] = []
    for event in yaml.parse(text, yaml.SafeLoader):
        if isinstance(event, yaml.AliasEvent):
            size += sizes.get(event.anchor, 0)
        elif isinstance(event, yaml.ScalarEvent):
            sizes[event.anchor] = len(event.value) + 1
            size += sizes[event.anchor]
        elif isinstance(event, yaml.CollectionStartEvent):
            opened.append((event.anchor, size))
            sizes[event.anchor], size = _MAX_EXPANDED, size + 1  # within itself, it is endless
        elif isinstance(event, yaml.CollectionEndEvent):
            anchor, start = opened.pop()
            sizes[anchor] = size - start
        if size > _MAX_EXPANDED or len(opened) > _MAX_DEPTH:
            raise yaml.YAMLError("it is nested too deeply, or its aliases expand too far")


@lru_cache(maxsize=16)
def _rows(text: str, path: str) -> list[dict[str, Any]] | Problem:
    try:
        rows = _mappings(load_yaml(text, path))
    except Refusal as refusal:
        return refusal.problem(path)
    return [*(inserted for row in rows for inserted in _mappings(row.get("insert"))), *rows]


def _mappings(value: object) -> list[dict[str, Any]]:
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []
