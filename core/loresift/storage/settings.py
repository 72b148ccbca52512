"""The user's own settings: one TOML file, which no repository can write to."""

import os
from collections.abc import Mapping, Sequence
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Any
lazy import tomllib

lazy import tomlkit

from loresift.env import Env
from loresift.reason import Problem, Refusal
from loresift.storage import cache, files
from loresift.storage.files import FileWrite
from loresift.storage.landing import Landing, Raced
from loresift.storage.locks import os_lock


class UserSettings:
    """Follows the file: every read checks whether it has changed."""

    def __init__(self, env: Env) -> None:
        self.path = env.config_dir / "settings.toml"
        self.state_dir = env.state_dir
        self._signature = cache.ABSENT
        self._document: dict[str, Any] = {}
        self._problem: Problem | None = None

    @property
    def problem(self) -> Problem | None:
        """Why the file is being ignored, if it is."""
        self._catch_up()
        return self._problem

    def table(self, *names: str) -> Mapping[str, Any]:
        """A table by its path, such as `table("projects", root)`. Empty if there is none."""
        self._catch_up()
        table: Any = self._document
        for name in names:
            table = table.get(name) if isinstance(table, dict) else None
        return table if isinstance(table, dict) else {}

    def strings(self, *names: str) -> list[str]:
        """A list of text by its path."""
        value = self.table(*names[:-1]).get(names[-1])
        return [item for item in value if isinstance(item, str)] if isinstance(value, list) else []

    def lock(self) -> AbstractContextManager[None]:
        return os_lock(self.state_dir / "settings.lock")

    def plan(self, values: Mapping[tuple[str, ...], Any]) -> FileWrite:
        """The write that sets keys by their paths, keeping comments. None removes a key."""
        if problem := self.problem:
            raise Refusal.because(problem.reason)
        before = files.read_bytes(self.path)
        document = tomlkit.parse((before or b"").decode("utf-8-sig"))
        for (*path, key), value in values.items():
            table: Any = document
            for depth, name in enumerate(path, 1):
                if not isinstance(table.get(name), dict):
                    table[name] = tomlkit.table(is_super_table=depth < len(path))
                table = table[name]
            if value is None:
                table.pop(key, None)
            else:
                table[key] = value
        after = tomlkit.dumps(document).encode()
        return FileWrite(self.path, before, after, files.PRIVATE, shared=True)

    def save(self, names: Sequence[str], values: Mapping[str, Any]) -> None:
        """Write at once, outside the history: for preferences and approvals."""
        try:
            with self.lock():
                files.make_folders(self.path.parent, 0o700)
                write = self.plan({(*names, key): value for key, value in values.items()})
                Landing([write]).land()
        except Raced:
            raise Refusal("write.raced", path=str(self.path)) from None
        except OSError as error:
            raise Refusal("write.failed", path=str(self.path), cause=error.strerror) from error

    def approve(self, target: Path) -> None:
        """Let links and settings in repositories lead to `target`."""
        approved = self.strings("trust", "targets")
        self.save(["trust"], {"targets": sorted({*approved, str(target.resolve())})})

    def check_inside(self, path: Path, root: Path) -> None:
        """Refuse a path that leads out of `root`, unless the user approved where it leads."""
        target = Path(os.path.realpath(path))
        allowed = (os.path.realpath(root), *self.strings("trust", "targets"))
        if not any(target.is_relative_to(folder) for folder in allowed):
            raise Refusal("link.outside", path=str(path), target=str(target))

    def _catch_up(self) -> None:
        signature = cache.file_signature(self.path)
        if signature == self._signature != cache.UNSURE:
            return
        document, problem = {}, None
        try:
            document = tomllib.loads((files.read_text(self.path) or "").removeprefix("\ufeff"))
        except Refusal as refusal:
            problem = refusal.problem(self.path)
        except (tomllib.TOMLDecodeError, RecursionError) as error:
            invalid = Refusal("settings.invalid", path=str(self.path), cause=str(error))
            problem = invalid.problem(self.path)
        self._document, self._problem, self._signature = document, problem, signature
