"""An atoms store at one moment."""

from collections.abc import Mapping

from loresift.entry import ACTIVE, Entry
from loresift.sources.atoms.atom_file import AtomFile
from loresift.sources.atoms.settings import AtomSettings
from loresift.sources.atoms.state import Stored
from loresift.sources.base import Snapshot


class AtomsSnapshot(Snapshot, frozen=True, kw_only=True):
    file: AtomFile
    settings: AtomSettings
    state: Stored
    ledger: bytes | None
    """The log of compactions, which is parsed only when it is shown."""
    lifecycle: Mapping[str, str]
    """The status of each atom that version 0.2 has taken out of use."""

    @property
    def live(self) -> list[Entry]:
        return [entry for entry in self.entries.values() if entry.status == ACTIVE]
