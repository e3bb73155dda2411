"""How far a corpus run is. Workers say so in small files, which reach across a cluster as the parts do."""

import sys
import time
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO

from normaliser.formats.labels import printable
from normaliser.formats.records import Record

MARK_SECONDS = 1
LOG_SECONDS = 30
_CLEAR_LINE = "\r\x1b[K"


def leaving_marks(records: Iterable[Record], stream: IO[bytes], mark: Path) -> Iterator[Record]:
    due = time.monotonic() + MARK_SECONDS
    for count, record in enumerate(records):
        if time.monotonic() > due:
            (draft := mark.with_suffix(".new")).write_text(f"{stream.tell()} {count}")
            with suppress(FileNotFoundError, PermissionError):  # Windows replaces no file that is being read.
                draft.replace(mark)
            due = time.monotonic() + MARK_SECONDS
        yield record


@dataclass
class Progress:
    """Counts this command's own work. The time left goes by bytes, since documents are not counted in advance."""

    inputs: int
    size: int
    inputs_done: int = 0
    size_done: int = 0
    documents: int = 0
    began: float = field(default_factory=time.monotonic)
    _shown_at: float = field(default_factory=time.monotonic)

    def finish(self, size: int, documents: int) -> None:
        self.inputs_done += 1
        self.size_done += size
        self.documents += documents

    def show(self, marks: Iterable[Path]) -> None:
        """A terminal has one line that changes, and a log gets a line now and then."""
        terminal = sys.stderr.isatty()
        if time.monotonic() >= self._shown_at + (MARK_SECONDS if terminal else LOG_SECONDS):
            self._shown_at = time.monotonic()
            line = f"genepin: {self.line(marks, self._shown_at - self.began)}"
            print(_CLEAR_LINE + line if terminal else line, end="" if terminal else "\n", file=sys.stderr, flush=True)

    def line(self, marks: Iterable[Path], seconds: float) -> str:
        size, documents = self.size_done, self.documents
        for mark in marks:
            with suppress(OSError, ValueError):
                read, counted = map(int, mark.read_text().split())
                size, documents = size + read, documents + counted
        line = f"{self.inputs_done:,} of {self.inputs:,} inputs, {documents:,} documents"
        if not (size and documents):
            return line
        return f"{line}, {documents / seconds:,.0f}/s, {_duration(seconds * max(self.size - size, 0) / size)} left"

    def clear(self) -> None:
        if sys.stderr.isatty():
            print(_CLEAR_LINE, end="", file=sys.stderr, flush=True)

    def say(self, message: str) -> None:
        self.clear()
        print("genepin:", printable(message), file=sys.stderr)


def _duration(seconds: float) -> str:
    hours, minutes = divmod(round(seconds / 60), 60)
    return f"{seconds:.0f} s" if seconds < 90 else f"{hours} h {minutes} min" if hours else f"{minutes} min"
