"""What a reader yields. A bad record is a value, so that the records after it are still read."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from normaliser.documents import Document, Passage
from normaliser.errors import GenepinError


@dataclass(frozen=True, slots=True)
class Deletion:
    """A record that PubMed has withdrawn."""

    id: str
    version: str = "1"


@dataclass(frozen=True, slots=True)
class Failure:
    """A record that cannot be read. `id` is empty where the fault is the file's and not one record's."""

    source: str
    id: str
    reason: str

    def __str__(self) -> str:
        return f"{self.source}: document {self.id}: {self.reason}" if self.id else f"{self.source}: {self.reason}"


Record = Document | Deletion | Failure


def only_documents(records: Iterable[Record]) -> Iterator[Document]:
    """Pass over deletions, and raise at the first failure."""
    for record in records:
        if isinstance(record, Failure):
            raise GenepinError(str(record))
        if isinstance(record, Document):
            yield record


def join_passages(parts: Iterable[tuple[str, str]], separator: str = " ") -> tuple[str, tuple[Passage, ...]]:
    """Lay (section, text) pairs end to end."""
    texts, passages, start = [], [], 0
    for section, text in parts:
        texts.append(text)
        passages.append(Passage(start, start + len(text), section))
        start += len(text) + len(separator)
    return separator.join(texts), tuple(passages)
