"""Finding atoms stores, by the plugin's rule for a project's root."""

import os
from collections.abc import Sequence
from pathlib import Path

from loresift.env import Env
from loresift.reason import Refusal
from loresift.sources.atoms.layout import FOLDER, parse_document
from loresift.sources.atoms.source import AtomsSource
from loresift.sources.base import AnySource, Format, find_root
from loresift.sources.dsh import dsh_home
from loresift.storage import files
from loresift.storage.settings import UserSettings


class AtomsFormat(Format):
    def discover(self, env: Env, user: UserSettings, start: Path) -> Sequence[AnySource]:
        root = find_root(start) or find_root(start, (f"{FOLDER}/project.json",)) or start
        return [AtomsSource(env, user, root / FOLDER, root)]

    def open_folder(self, env: Env, user: UserSettings, folder: Path) -> Sequence[AnySource]:
        for store in (folder, folder.parent) if folder.name == "memory" else (folder,):
            if store.name == FOLDER:
                return [AtomsSource(env, user, store, store.parent)]
            if os.path.lexists(store / "memory" / "atoms.jsonl"):
                return [AtomsSource(env, user, store, None)]
        return ()

    def known(self, env: Env, user: UserSettings) -> Sequence[AnySource]:
        path = dsh_home(env) / "dsh-project-memory" / "recent-projects.json"
        try:
            listed = (parse_document(files.read_bytes(path), path) or {}).get("roots")
        except Refusal:
            return ()
        roots = [
            Path(root)
            for root in (listed if isinstance(listed, list) else ())
            if isinstance(root, str) and os.path.isabs(root) and os.path.isdir(root)
        ]
        return [AtomsSource(env, user, root / FOLDER, root) for root in roots]
