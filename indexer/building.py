"""Building and updating an index on whichever back end its location names."""

from collections.abc import Sequence
from pathlib import Path

from indexer.embedded import indexing as embedded
from indexer.lexicon import IndexInfo
from indexer.opening import is_url
from indexer.progress import Progress, silent


def build(location: str, files: Sequence[Path], *, starter: bool = False, progress: Progress = silent) -> IndexInfo:
    if is_url(location):
        from indexer.server.indexing import build_index

        return build_index(location, files, starter=starter, progress=progress)
    return embedded.build_index(Path(location).expanduser(), files, starter=starter, progress=progress)


def update(location: str, files: Sequence[Path], *, progress: Progress = silent) -> IndexInfo:
    if is_url(location):
        from indexer.server.indexing import update_index

        return update_index(location, files, progress=progress)
    return embedded.update_index(Path(location).expanduser(), files, progress=progress)
