"""A worker's task in a corpus run: one input in, the draft of one part out."""

import logging
import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from logging.handlers import BufferingHandler
from pathlib import Path
from sys import maxsize
from typing import NamedTuple

from normaliser.errors import GenepinError
from normaliser.formats.containers import fault_of
from normaliser.formats.reading import ReadOptions, read_stream
from normaliser.formats.records import Failure
from normaliser.formats.tally import Tally
from normaliser.formats.writing import WriteOptions, write_stream
from normaliser.runs.batches import annotate_records
from normaliser.runs.job import Job
from normaliser.runs.manifest import Receipt
from normaliser.runs.progress import leaving_marks
from normaliser.runs.sources import Source
from normaliser.runs.workers import Workers

PART_FORMATS = ("jsonl", "parquet")


class UnreadableInputError(GenepinError):
    """The file could not be opened, which may be otherwise next time."""


class Draft(NamedTuple):
    path: Path
    receipt: Receipt
    warnings: list[str]


@dataclass(frozen=True)
class PartWriter:
    job: Job
    reading: ReadOptions
    writing: WriteOptions
    drafts: Path

    def write(self, source: Source, mark: Path, workers: Workers | None = None) -> Draft:
        """`mark` is where to say how far it is. With `workers`, this process only reads and writes."""
        if not self.drafts.is_dir():
            raise GenepinError(f"{self.drafts.parent}: a worker cannot see this folder; use a shared file system")
        try:
            digest, stream = source.digest(), source.path.open("rb")
        except OSError as error:
            raise UnreadableInputError(fault_of(error)) from error
        failures: list[Failure] = []
        tally = Tally(failures.append)
        # A task may be run twice, even at the same time.
        path = self.drafts / f"{os.urandom(8).hex()}.draft"
        with stream, path.open("xb") as out, _held_warnings() as warnings:
            records = read_stream(stream, source.name, self.reading, found=source.found)
            results = annotate_records(self.job, leaving_marks(records, stream, mark), tally, workers)
            write_stream(results, out, self.writing)
            out.flush()
            os.fsync(out.fileno())
        has_part = bool(tally.documents or tally.deletions or failures)
        receipt = Receipt(
            input=source.name,
            input_bytes=source.size,
            input_modified_ns=source.modified_ns,
            input_sha256=digest,
            part=f"{source.name}.{self.writing.format}" if has_part else None,
            part_bytes=path.stat().st_size if has_part else 0,
            genepin=self.job.versions.genepin,
            documents_in=tally.documents + sum(bool(failure.id) for failure in failures),
            documents_out=tally.documents,
            deletions=[asdict(deletion) for deletion in tally.deletions],
            failures=[asdict(failure) for failure in sorted(failures, key=str)],
        )
        return Draft(path, receipt, [record.getMessage() for record in warnings])


@contextmanager
def _held_warnings() -> Iterator[list[logging.LogRecord]]:
    """The readers' warnings are for the user, who may be on another machine."""
    logger, handler = logging.getLogger("normaliser.formats"), BufferingHandler(maxsize)
    logger.addHandler(handler)
    logger.propagate = False
    try:
        yield handler.buffer
    finally:
        logger.removeHandler(handler)
        logger.propagate = True
