"""One project's PROJECT_MEMORY.md on disk."""

import os
from pathlib import Path

from loresift.sources.memoir import markdown
from loresift.sources.memoir.document import Bucket, check_merged
from loresift.sources.memoir.markdown import Page, Renderer
from loresift.storage import files
from loresift.storage.settings import UserSettings

NAME = "PROJECT_MEMORY.md"


class View:
    def __init__(self, user: UserSettings, folder: Path) -> None:
        self.path = folder / NAME
        self._user = user
        self._known: list[tuple[int, Bucket | None, Page]] = []
        self._renderer: Renderer | None = None

    def data(self) -> bytes | None:
        """Raises `Refusal`."""
        if os.path.islink(self.path):
            self._user.check_inside(self.path, self.path.parent)
        return files.read_bytes(self.path, files.MAX_STORE_BYTES)

    def page(self, data: bytes | None, bucket: Bucket | None) -> Page:
        """What `data` holds beyond the bucket. Refuses a file that we could not rewrite safely."""
        if data is None:
            return Page()
        for digest, known_bucket, page in self._known:
            if known_bucket is bucket and digest == hash(data):
                return page
        text = files.decode(data, self.path)
        page = markdown.read(text, bucket.items.values() if bucket else ())
        # An entry may well quote conflict markers; only those outside of one count.
        if any("<<<<<<< " in part for part in (page.header, *(s.text for s in page.strays))):
            check_merged(text, str(self.path))
        self._remember(data, bucket, page)
        return page

    def render(self, page: Page, bucket: Bucket, language: str) -> bytes:
        if self._renderer is None or self._renderer.language != language:
            self._renderer = Renderer(language)
        data = self._renderer.render(page, bucket.items.values())
        self._remember(data, bucket, page)
        return data

    def _remember(self, data: bytes, bucket: Bucket | None, page: Page) -> None:
        """Keeps the latest two: the file as it is, and as it is about to be."""
        self._known = [(hash(data), bucket, page), *self._known[:1]]
