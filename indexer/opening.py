"""From a location to a lexicon."""

import os
import sys
from pathlib import Path

from indexer.embedded.lexicon import EmbeddedLexicon
from indexer.entries import FORMAT_VERSION
from indexer.lexicon import Lexicon, LexiconError

# Raise this whenever the files in indexer/starter change, so that users' caches are made again.
STARTER_RELEASE = 1


def open_lexicon(location: str | os.PathLike[str] | None = None) -> Lexicon:
    """Open a file or a server's URL. The default is `GENEPIN_INDEX`, or else the starter lexicon."""
    location = os.fspath(location or os.environ.get("GENEPIN_INDEX", ""))
    if not location:
        return _open_starter()
    if is_url(location):
        from indexer.server.lexicon import ServerLexicon

        return ServerLexicon(location)
    return EmbeddedLexicon(Path(location).expanduser())


def is_url(location: str) -> bool:
    return "://" in location


def starter_path() -> Path:
    from platformdirs import user_cache_path

    return user_cache_path("genepin") / f"starter-{FORMAT_VERSION}.{STARTER_RELEASE}.sqlite"


def _open_starter() -> Lexicon:
    path = starter_path()
    try:
        return EmbeddedLexicon(path)
    except LexiconError:
        return _make_starter(path)


def _make_starter(path: Path) -> Lexicon:
    from indexer.embedded.indexing import build_index, writing_lock
    from indexer.progress import progress_bar

    print(f"genepin: indexing the starter lexicon into {path}; this is done once", file=sys.stderr)
    try:
        with writing_lock(path):
            try:
                # Another process may have made it while this one waited.
                return EmbeddedLexicon(path)
            except LexiconError:
                path.unlink(missing_ok=True)
            with progress_bar() as progress:
                build_index(path, [], starter=True, progress=progress)
    except OSError as error:
        raise LexiconError(
            f"{path.parent}: cannot write the starter lexicon here ({error.strerror}); "
            "make it elsewhere with `genepin index build --starter --index FILE`, and set GENEPIN_INDEX to that"
        ) from error
    return EmbeddedLexicon(path)
