"""DeepSeek Harness's own configuration, which the three plugins take their settings from."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path
from typing import Any

from msgspec import Struct, field

from loresift.env import Env
from loresift.reason import Problem, Refusal
from loresift.storage import files

PATCH_NAME = "cordis.patch.yml"
_MAX_PATCH_BYTES = 256 << 10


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
            problems.append(refusal.problem(path))
            continue
        for row in rows:
            if plugin in (row.get("id"), row.get("name")):
                enabled = row.get("disabled") is not True
                values = dict(_flatten(row.get("config")))
                config |= values
                origins |= dict.fromkeys(values, str(path))
    return PluginRow(enabled, config, origins, tuple(problems))


def _is_bundled(env: Env, plugin: str) -> bool:
    """`dsh plugin add` lists a plugin in the profile's package.json, and writes no row."""
    for path in dsh_home(env).glob("profiles/*/package.json"):
        import json

        with contextlib.suppress(Refusal, ValueError, RecursionError):
            match json.loads(files.read_bytes(path, _MAX_PATCH_BYTES) or b"{}"):
                case {"dsh": {"profile": {"bundles": [*bundles]}}}:
                    if any(f"/{bundle}".endswith(f"/{plugin}") for bundle in bundles):
                        return True
    return False


def load_yaml(text: str, path: str) -> Any:
    """DSH's own tags hold JavaScript, which we can't run: they read as unset."""
    import yaml

    class Loader(yaml.SafeLoader):
        def flatten_mapping(self, node: yaml.MappingNode) -> None:
            # Merge keys copy their aliases, so that a few lines can fill the memory.
            super().flatten_mapping(node)
            if len(node.value) > 10_000:
                raise yaml.YAMLError("merge keys expand to too many values")

    Loader.add_multi_constructor("", lambda *_: None)
    try:
        return yaml.load(text, Loader)
    except (yaml.YAMLError, RecursionError, ValueError) as error:
        cause = " ".join(str(error).split())
        raise Refusal("settings.invalid", path=path, cause=cause) from None


@lru_cache(maxsize=16)
def _rows(text: str, path: str) -> list[dict[str, Any]]:
    document = load_yaml(text, path)
    rows = _mappings(document)
    inserted = {id(row.get("insert")): row.get("insert") for row in rows}
    return [*(row for group in inserted.values() for row in _mappings(group)), *rows]


def _mappings(value: object) -> list[dict[str, Any]]:
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []


def _flatten(config: object) -> Iterator[tuple[str, Any]]:
    for key, value in config.items() if isinstance(config, dict) else ():
        if isinstance(value, dict):
            yield from ((f"{key}.{inner}", item) for inner, item in value.items())
        else:
            yield str(key), value
