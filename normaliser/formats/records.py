"""What a reader yields. A bad record is a value, so that the records after it are still read."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import PurePath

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


def only_documents(
    records: Iterable[Record], on_error: Callable[[GenepinError], object] | None = None
) -> Iterator[Document]:
    """Pass over deletions. A failure is raised, unless there is an `on_error` to take it."""
    for record in records:
        if isinstance(record, Document):
            yield record
        elif isinstance(record, Failure):
            if on_error is None:
                raise GenepinError(str(record))
            on_error(GenepinError(str(record)))


def join_passages(parts: Iterable[tuple[str, str]], separator: str = " ") -> tuple[str, tuple[Passage, ...]]:
    """Lay (section, text) pairs end to end."""
    texts, passages, start = [], [], 0
    for section, text in parts:
        texts.append(text)
        passages.append(Passage(start, start + len(text), section))
        start += len(text) + len(separator)
    return separator.join(texts), tuple(passages)


def citation(
    *, pmid: str = "", version: str = "", pmcid: str = "", doi: str = "", retracted: bool = False
) -> dict[str, str]:
    """A document's `metadata`, spelled the same whatever the format."""
    pmcid = f"PMC{pmcid}" if pmcid.isdecimal() else pmcid
    known = {"pmid": pmid, "version": version, "pmcid": pmcid, "doi": doi, "retracted": "true" if retracted else ""}
    return {key: value for key, value in known.items() if value}


def file_id(source: str) -> str:
    """The ID of a document that has none of its own: its file's name, without the extensions."""
    name = PurePath(source.removesuffix(".gz")).stem
    return name.encode(errors="surrogateescape").decode(errors="replace")
