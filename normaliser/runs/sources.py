"""The input files of a corpus run, each under the name that its part will have."""

import hashlib
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from normaliser.errors import GenepinError
from normaliser.formats.containers import files_under


class Source(NamedTuple):
    """`name` is the path inside the folder in which the file was `found`, or else the file's own name."""

    name: str
    path: Path
    found: bool
    size: int
    modified_ns: int

    def digest(self) -> str:
        with self.path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()


def list_sources(paths: Iterable[Path], output: Path) -> list[Source]:
    """The run's own `output` may lie in an input folder."""
    sources: dict[str, Source] = {}
    for path in paths:
        for source in _sources(path.absolute(), output.resolve()):
            other = sources.setdefault(source.name, source)
            if other is not source and other.path.resolve() != source.path.resolve():
                raise GenepinError(f"{other.path} and {source.path} would share a part; name a folder that holds both")
    return list(sources.values())


def _sources(path: Path, output: Path) -> Iterator[Source]:
    if path.is_dir():
        folder = path.resolve()
        for file in files_under(folder):
            if not file.is_relative_to(output):
                yield _source(file.relative_to(folder).as_posix(), file, True)
    elif path.is_file():
        yield _source(path.name, path, False)
    else:
        raise GenepinError(f"{path}: --output-dir takes files and folders, since a pipe cannot be read again")


def _source(name: str, path: Path, found: bool) -> Source:
    # A broken link is reported when its turn comes, like any file that cannot be opened.
    status = path.stat(follow_symlinks=path.exists())
    return Source(name, path, found, status.st_size, status.st_mtime_ns)
