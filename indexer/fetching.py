"""Fetching one of NCBI's compressed files. It is resumed when cut off, and gets its name only once it is verified."""

import gzip
import hashlib
import os
import time
import zlib
from email.utils import parsedate_to_datetime
from pathlib import Path

import httpx

from indexer.lexicon import LexiconError
from indexer.progress import Progress

PAUSES = (0, 1, 3, 10, 30)


class _SpoiltError(Exception):
    """This attempt failed, and another may not."""


def fetch(client: httpx.Client, url: str, target: Path, progress: Progress, *, has_md5: bool = False) -> Path:
    """A file that is already current is kept. Only attempts that get no further than before count as failures."""
    failures = furthest = 0
    while True:
        time.sleep(PAUSES[failures])
        try:
            return _attempt(client, url, target, progress, has_md5)
        except httpx.HTTPStatusError as error:
            cause = f"HTTP {error.response.status_code}"
            if error.response.status_code != 429 and not error.response.is_server_error:
                raise LexiconError(f"{error.request.url}: {cause}") from None
        except (httpx.InvalidURL, httpx.UnsupportedProtocol) as error:
            raise LexiconError(f"{url}: {error}") from None
        except (httpx.HTTPError, _SpoiltError) as error:
            cause = str(error) or type(error).__name__
        size = sum(part.stat().st_size for part in _parts_of(target))
        failures, furthest = 0 if size > furthest else failures + 1, max(size, furthest)
        if failures == len(PAUSES):
            raise LexiconError(f"{url}: {cause}; the same command goes on from where this one stopped")


def _attempt(client: httpx.Client, url: str, target: Path, progress: Progress, has_md5: bool) -> Path:
    head = client.head(url).raise_for_status().headers
    size, modified = int(head.get("Content-Length", 0)), head.get("Last-Modified")
    stamp = int(parsedate_to_datetime(modified).timestamp() if modified else time.time())
    if target.exists() and (target.stat().st_size, int(target.stat().st_mtime)) == (size, stamp):
        return target
    # NCBI makes its files anew every day, so a part is only good for the version whose date it bears.
    part = target.with_name(f".{target.name}.{stamp}.part")
    for stale in set(_parts_of(target)) - {part}:
        stale.unlink()
    done = part.stat().st_size if part.exists() and modified else 0
    if not 0 < size <= done:
        headers = {"Range": f"bytes={done}-", "If-Range": modified} if done else {}
        with client.stream("GET", url, headers=headers) as reply:
            if reply.raise_for_status().headers.get("Last-Modified") != modified:
                raise _SpoiltError("the file keeps changing")
            with part.open("ab" if reply.status_code == 206 else "wb") as stored:
                for block in reply.iter_raw():
                    stored.write(block)
                    progress(target.name, stored.tell(), size)
    checksum = client.get(f"{url}.md5").raise_for_status().text[:32] if has_md5 else None
    progress(f"Checking {target.name}", 0, 1)
    if fault := _fault_of(part, size, checksum):
        part.unlink()
        raise _SpoiltError(fault)
    os.utime(part, (stamp, stamp))
    return part.replace(target)


def _parts_of(target: Path) -> list[Path]:
    return list(target.parent.glob(f".{target.name}.*.part"))


def _fault_of(part: Path, size: int, checksum: str | None) -> str | None:
    """NCBI gives no checksums for the gene files, but gzip carries its own."""
    if not (found := part.stat().st_size) or (size and found != size):
        return f"{found:,} bytes arrived instead of {size:,}"
    with part.open("rb") as stored:
        if checksum and hashlib.file_digest(stored, lambda: hashlib.md5(usedforsecurity=False)).hexdigest() != checksum:
            return "the file does not match its MD5 sum"
    try:
        with gzip.open(part) as unpacked:
            while unpacked.read(1 << 20):
                pass
    except (EOFError, gzip.BadGzipFile, zlib.error):
        return "what arrived is not a whole gzip file"
    return None
