"""dsh-project-memory's `.dsh-memory/`: atoms, project state and the repository's documents."""

from loresift.sources.atoms.discovery import AtomsFormat

FORMAT = AtomsFormat()
