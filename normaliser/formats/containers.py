"""Folders, gzip and tar: from what the user names to streams that each hold one format."""

from __future__ import annotations

import io
import os
import zlib
from collections.abc import Iterator
from pathlib import Path, PurePath
from typing import IO, Any, NamedTuple

from normaliser.formats import limits
from normaliser.formats.records import Failure

HEAD_BYTES = 1 << 16
FILE_FAULTS = (OSError, EOFError, ValueError, zlib.error)


class Meter(io.RawIOBase):
    """Counts what is read, and raises `ValueError` where a record or an unpacked stream outgrows its limit."""

    def __init__(self, stream: IO[bytes] | io.BufferedIOBase, seekable: bool, packed: Meter | None = None) -> None:
        self._stream, self._seekable = stream, seekable
        self.outermost: Meter = packed or self
        self._total = 0
        self._record_start: int | None = None

    def start_record(self) -> None:
        self._record_start = self._total

    def readinto(self, buffer: Any) -> int:
        chunk = self._stream.read(len(buffer))
        buffer[: len(chunk)] = chunk
        self._total += len(chunk)
        if self._total > limits.most_unpacked(self.outermost._total):
            raise ValueError(f"it unpacks to more than {limits.UNPACKED_RATIO} times its size, which is the limit")
        if self._record_start is not None and self._total - self._record_start > limits.RECORD_BYTES:
            raise ValueError(f"a record is larger than the limit of {limits.RECORD_BYTES // 10**6} MB")
        return len(chunk)

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return self._seekable

    def seek(self, offset: int, whence: int = 0) -> int:
        return self._stream.seek(offset, whence) if self._seekable else super().seek(offset, whence)


class Input(NamedTuple):
    """`name` is for messages, and `path` has no `.gz`. A `found` file came with a folder or an archive."""

    name: str
    path: PurePath
    stream: io.BufferedReader
    meter: Meter
    found: bool


def files_under(folder: Path) -> Iterator[Path]:
    """Every file at any depth, in the order of their names, but for hidden ones and Office's lock files."""
    for path in sorted(folder.iterdir()):
        if _is_hidden(path):
            continue
        if not path.is_dir():
            yield path
        elif not (path.is_symlink() and path.resolve() in {parent.resolve() for parent in path.parents}):
            yield from files_under(path)


def unpack(stream: IO[bytes], name: str, found: bool) -> Iterator[Input | Failure]:
    """Each `Input` must be read before the next is asked for."""
    return _unpack(Meter(stream, stream.seekable()), name, PurePath(name), found, 0)


def fault_of(error: Exception) -> str:
    if isinstance(error, EOFError):
        return "the file is cut off"
    return os.strerror(error.errno) if isinstance(error, OSError) and error.errno else str(error)


def _unpack(meter: Meter, name: str, path: PurePath, found: bool, depth: int) -> Iterator[Input | Failure]:
    import gzip
    import tarfile

    stream: io.BufferedReader = io.BufferedReader(meter, HEAD_BYTES)
    try:
        head = stream.peek(HEAD_BYTES)
        is_gzip, is_tar = head.startswith(b"\x1f\x8b"), head[257:263] in (b"ustar\0", b"ustar ")
        if not (is_gzip or is_tar):
            yield Input(name, path, stream, meter, found)
        elif depth >= limits.CONTAINER_DEPTH:
            yield Failure(name, "", f"it is packed more than {limits.CONTAINER_DEPTH} times over; unpack it first")
        elif is_gzip:
            unpacked = Meter(gzip.GzipFile(fileobj=stream), meter.seekable(), meter.outermost)
            inner = path.with_suffix("") if path.suffix.lower() == ".gz" else path
            yield from _unpack(unpacked, name, inner, found, depth + 1)
        else:
            with tarfile.open(fileobj=stream, mode="r|") as archive:
                while member := archive.next():
                    archive.members.clear()  # type: ignore[attr-defined]  # PMC's archives list half a million.
                    inner = PurePath(member.name)
                    if member.isfile() and not _is_hidden(inner) and (file := archive.extractfile(member)):
                        content = Meter(file, False, meter.outermost)
                        yield from _unpack(content, f"{name}/{member.name}", inner, True, depth + 1)
                # tarfile takes a damaged or missing header for the end, which really is two blocks of zeros.
                if archive.fileobj.read(tarfile.BLOCKSIZE) != bytes(tarfile.BLOCKSIZE):
                    raise EOFError
            while stream.read(HEAD_BYTES):  # gzip checks its sum at the very end.
                pass
    except (*FILE_FAULTS, tarfile.TarError) as error:
        yield Failure(name, "", fault_of(error))


def _is_hidden(path: PurePath) -> bool:
    return path.name.startswith((".", "~$")) or path.name == "__MACOSX"
