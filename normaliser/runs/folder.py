"""The output folder. Workers write only drafts, and one process turns them into parts, so none is ever doubled."""

import json
import os
import shutil
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import asdict
from pathlib import Path

from filelock import FileLock, Timeout

from normaliser.errors import GenepinError
from normaliser.runs.manifest import Manifest, Receipt
from normaliser.runs.sources import Source

MANIFEST = "manifest.json"
# Rewriting the manifest for each part would take quadratic time on a folder of small files.
JOURNAL = ".journal"
LOCK, DRAFTS = ".lock", ".drafts-"
_DATA = {"gene_data": "other gene data", "models": "other models"}


class RunFolder:
    def __init__(self, path: Path, manifest: Manifest) -> None:
        self.path, self.manifest = path, manifest
        # A worker left over from an earlier run cannot write here, and stops when it finds its own folder gone.
        self.drafts = path.absolute() / f"{DRAFTS}{os.urandom(4).hex()}"

    def plan(self, sources: Sequence[Source]) -> list[Source]:
        """The inputs still to do. Nothing is changed unless the whole folder fits them."""
        by_name = {source.name: source for source in sources}
        earlier = self.manifest.receipts
        kept = {name: receipt for name, receipt in earlier.items() if self._holds(receipt, by_name.get(name))}
        for name in earlier.keys() - kept.keys():
            if part := earlier[name].part:
                (self.path / part).unlink(missing_ok=True)
        self.manifest.receipts, self.manifest.unfinished, self.manifest.complete = kept, {}, False
        for stale in self.path.glob(f"{DRAFTS}*"):
            shutil.rmtree(stale, ignore_errors=True)
        self.drafts.mkdir()
        self.save()
        return [source for source in sources if source.name not in kept]

    def add(self, receipt: Receipt, draft: Path) -> None:
        """The receipt comes first: one without its part is done again, but a part without one would go unnoticed."""
        _write(self.path / JOURNAL, "a", json.dumps(asdict(receipt)) + "\n")
        self.manifest.receipts[receipt.input] = receipt
        if receipt.part:
            (self.path / receipt.part).parent.mkdir(parents=True, exist_ok=True)
            draft.replace(self.path / receipt.part)
        draft.unlink(missing_ok=True)

    def save(self) -> None:
        _write(self.drafts / MANIFEST, "w", self.manifest.to_json())
        (self.drafts / MANIFEST).replace(self.path / MANIFEST)
        (self.path / JOURNAL).unlink(missing_ok=True)

    def _holds(self, receipt: Receipt, source: Source | None) -> bool:
        if receipt.part is None:
            return source is not None and source.found and _is_unchanged(source, receipt)
        part = self.path / receipt.part
        if not part.resolve().is_relative_to(self.path.resolve()):
            raise GenepinError(f"{part}: a part must lie inside {self.path}")
        if not part.is_file():
            return False
        if source is None:
            raise GenepinError(
                f"{part} was made from {receipt.input}, which is not among the inputs; "
                "give the same inputs, delete that part, or choose another folder"
            )
        if _is_unchanged(source, receipt):
            return part.stat().st_size == receipt.part_bytes
        if not receipt.failures:
            raise GenepinError(
                f"{source.path} has changed since {part} was made from it; delete that part, or choose another folder"
            )
        return False


@contextmanager
def open_folder(path: Path, wanted: Manifest) -> Iterator[RunFolder]:
    """`wanted` has this command's versions and options, and no receipts."""
    path.mkdir(parents=True, exist_ok=True)
    if not (path / MANIFEST).exists() and any(not entry.name.startswith(".") for entry in path.iterdir()):
        raise GenepinError(f"{path}: the folder holds other files and no {MANIFEST}; choose a new or empty one")
    try:
        lock = FileLock(path / LOCK).acquire(blocking=False)
    except Timeout as error:
        raise GenepinError(f"{path}: another genepin is writing to this folder") from error
    with lock:
        if (path / MANIFEST).exists():
            earlier = Manifest.read(path / MANIFEST, path / JOURNAL)
            if earlier.receipts and (differences := "; ".join(_differences(earlier, wanted))):
                raise GenepinError(f"{path}: its parts were made with {differences}; choose another folder")
            wanted.receipts = earlier.receipts
        folder = RunFolder(path, wanted)
        try:
            yield folder
        except BaseException:
            # If the disk is full the journal stays, and says the same.
            with suppress(OSError):
                if folder.drafts.is_dir():
                    folder.save()
            raise
        else:
            folder.save()
        finally:
            shutil.rmtree(folder.drafts, ignore_errors=True)


def _differences(earlier: Manifest, wanted: Manifest) -> Iterable[str]:
    for name in sorted(earlier.options.keys() | wanted.options.keys()):
        then, now = earlier.options.get(name), wanted.options.get(name)
        if then != now:
            yield f"--{name.replace('_', '-')} {_shown(then)}, not {_shown(now)}"
    for name, words in _DATA.items():
        if earlier.versions.get(name) != wanted.versions[name]:
            yield words


def _shown(value: object) -> str:
    if isinstance(value, list):
        return ",".join(value[:5]) + (f",... ({len(value)} in all)" if value[5:] else "") or "unset"
    return "unset" if value is None or value is False else "set" if value is True else str(value)


def _is_unchanged(source: Source, receipt: Receipt) -> bool:
    """Only a file that was touched or copied is read again."""
    if source.size != receipt.input_bytes:
        return False
    return source.modified_ns == receipt.input_modified_ns or source.digest() == receipt.input_sha256


def _write(path: Path, mode: str, text: str) -> None:
    with path.open(mode, encoding="ascii") as file:
        file.write(text)
        file.flush()
        os.fsync(file.fileno())
