"""The files that one edit rewrites: the store, then its Markdown, then whatever held a secret."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from msgspec.structs import replace

from loresift.reason import Reason, Refusal, why
from loresift.sources.memoir import document, markdown
from loresift.sources.memoir.document import Bucket
from loresift.sources.memoir.markdown import Bullet
from loresift.sources.memoir.store_file import is_folder, siblings
from loresift.sources.memoir.view import View
from loresift.storage import files
from loresift.storage.files import FileWrite
from loresift.storage.scrub import scrub_bytes
lazy from loresift.sources.memoir import sessions
lazy from loresift.sources.memoir.source import MemoirSource


class Saving:
    def __init__(self, source: MemoirSource, language: str, secrets: Sequence[str]) -> None:
        self._source, self._language, self._secrets = source, language, secrets
        self._data, self._buckets = source.file.read()
        self.bucket = self._buckets.get(source.project_key)
        """The project's bucket as it is on disk."""
        self.notes: list[Reason] = []

    def writes(self, bucket: Bucket | None, returned: Sequence[Bullet]) -> list[FileWrite]:
        """`returned` are entries that leave the store but stay in the Markdown."""
        view = self._source.view
        writes = list(self._store(bucket))
        if view and is_folder(str(view.path.parent)):
            try:
                writes += self._view(view, bucket, returned)
            except Refusal as refusal:
                self.notes.append(why("memoir.view-left", cause=refusal.reason))
        return [*writes, *self._copies()] if self._secrets else writes

    def _store(self, bucket: Bucket | None) -> Iterator[FileWrite]:
        # A secret may also sit in a field that loading drops.
        if bucket and (bucket is not self.bucket or self._holds_secret(self._data)):
            buckets = {**self._buckets, self._source.project_key: bucket}
            data = document.serialize(buckets)
            self._source.file.expect(data, buckets)
            if self._holds_secret(data):
                self.notes.append(why("memoir.secret-elsewhere", path=str(self._source.path)))
            yield FileWrite(self._source.path, self._data, data, files.PRIVATE, shared=True)

    def _view(
        self, view: View, bucket: Bucket | None, returned: Sequence[Bullet]
    ) -> Iterator[FileWrite]:
        before = after = view.data()
        if bucket and bucket is not self.bucket:
            try:
                page = view.page(before, self.bucket)
            except Refusal as refusal:
                self.notes.append(why("memoir.view-left", cause=refusal.reason))
            else:
                items = bucket.items.values()
                page = replace(page, strays=markdown.strays((*page.strays, *returned), items))
                after = view.render(page, bucket, self._language)
        if after and self._secrets:
            after = scrub_bytes(after, self._secrets)
        yield FileWrite(view.path, before, after, 0o644, shared=True, derived=True)

    def _copies(self) -> Iterator[FileWrite]:
        """Session snapshots, stores that were set aside, and leftovers of failed writes."""
        store, view = self._source.path, self._source.view
        leftovers = [*siblings(store, "corrupt"), *siblings(store, "tmp")]
        leftovers += siblings(view.path, "tmp") if view else ()
        for paths, erase in ((sessions.paths(store), sessions.redacted), (leftovers, scrub_bytes)):
            for path in paths:
                if data := self._read_copy(path):
                    yield FileWrite(path, data, erase(data, self._secrets))

    def _read_copy(self, path: Path) -> bytes | None:
        try:
            self._source.user.check_inside(path, path.parent)
            return files.read_bytes(path, files.MAX_STORE_BYTES)
        except Refusal as refusal:
            self.notes.append(why("memoir.copy-left", cause=refusal.reason))
            return None

    def _holds_secret(self, data: bytes | None) -> bool:
        return bool(data and self._secrets and scrub_bytes(data, self._secrets) != data)
