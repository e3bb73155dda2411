"""A source file: its lines, and which kind of file it is."""

import gzip
import hashlib
import io
import os
import re
import zlib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from datetime import UTC, datetime
from itertools import islice
from pathlib import Path
from typing import Literal, Self

from indexer.lexicon import LexiconError
from indexer.progress import Progress, silent
from species.sources import is_taxonomy_source

Kind = Literal[
    "gene_info", "gene2pubmed", "gene_history", "gene_orthologs", "publications", "previous_symbols", "synonyms", "taxa"
]

HEADERS: dict[Kind, str] = {
    "gene_info": "tax_id geneid symbol locustag",
    "gene2pubmed": "tax_id geneid pubmed_id",
    "gene_history": "tax_id geneid discontinued_geneid",
    "gene_orthologs": "tax_id geneid relationship other_tax_id",
    "publications": "geneid publications",
    "previous_symbols": "geneid symbol",
}
LINES_ABOVE_HEADER = 20
_GENE_INFO_COLUMNS = (
    "tax_id geneid symbol locustag synonyms dbxrefs chromosome map_location description type_of_gene "
    "symbol_from_nomenclature_authority full_name_from_nomenclature_authority nomenclature_status other_designations "
    "modification_date"
)
# What is left of gene_info after `grep` or `awk` has picked out a species.
_GENE_INFO_ROW = re.compile(r"[0-9]+\t[0-9]+\t(?:[^\t]*\t){12}(?:[0-9]{8}|-)\s")


@dataclass(frozen=True)
class SourceFile:
    """`header` is the header's line number, or 0. `dates`, by TaxID, stand in where the rows have none."""

    path: Path
    kind: Kind
    header: int
    name: str
    date: str
    dates: Mapping[int, str] = field(default_factory=dict)

    @classmethod
    def recognise(cls, location: str | os.PathLike[str]) -> Self:
        """By content, so that a renamed file still reads."""
        path = Path(location)
        if not path.is_file():
            raise LexiconError(
                f"{path}: {'not a file; name the files themselves' if path.exists() else 'no such file'}"
            )
        date = datetime.fromtimestamp(path.stat().st_mtime, UTC).date().isoformat()
        return cls(path, *_kind_and_header(path), path.name, date)

    def lines(self, progress: Progress = silent) -> Iterator[tuple[int, str]]:
        """Numbered lines, with their line ends."""
        return _lines(self.path, progress, "strict")

    def digest(self) -> str:
        with self.path.open("rb") as stored:
            return hashlib.file_digest(stored, "sha256").hexdigest()

    def fault(self, line: int, cause: str) -> LexiconError:
        return LexiconError(f"{self.path}, line {line}: {cause}")


def column_name(cell: str) -> str:
    """GeneID, gene_id and "Gene ID" are one column."""
    return re.sub(r"[^a-z]", "", cell.lower())


def _kind_and_header(path: Path) -> tuple[Kind, int]:
    for number, line in islice(_lines(path, silent, "replace"), LINES_ABOVE_HEADER):
        if {"geneid", "synonym"} <= set(map(column_name, re.split(r"[\t,;]", line))):
            return "synonyms", number
        words = " ".join(line.lower().lstrip("# ").removeprefix("format:").split())
        for kind, header in HEADERS.items():
            if words == header or (header.startswith("tax_id") and words.startswith(header)):
                if kind == "gene_info" and not words.startswith(_GENE_INFO_COLUMNS):
                    raise LexiconError(
                        f"{path}, line {number}: gene_info needs NCBI's first 15 columns, in their order"
                    )
                return kind, number
        if _GENE_INFO_ROW.match(line):
            return "gene_info", number - 1
    if is_taxonomy_source(path):
        return "taxa", 0
    raise LexiconError(
        f"{path}: not a file that an index is made from; give gene_info, gene2pubmed, gene_history, gene_orthologs, "
        "taxonomy or Cellosaurus files, or your own synonyms as a UTF-8 table with the columns gene_id and synonym"
    )


def _lines(path: Path, progress: Progress, errors: str) -> Iterator[tuple[int, str]]:
    size, number = path.stat().st_size, 0
    with path.open("rb") as stored:
        unpacked = gzip.GzipFile(fileobj=stored) if stored.peek(2)[:2] == b"\x1f\x8b" else stored
        try:
            with io.TextIOWrapper(unpacked, encoding="utf-8-sig", errors=errors) as text:
                for number, line in enumerate(text, 1):
                    if not number % 4096:
                        progress(path.name, stored.tell(), size)
                    yield number, line
        except (EOFError, gzip.BadGzipFile, zlib.error) as error:
            raise LexiconError(f"{path}: cut short or damaged after line {number}; download it again") from error
        except UnicodeDecodeError as error:
            raise LexiconError(
                f"{path}: not UTF-8 text, at or soon after line {number + 1}; save it as UTF-8"
            ) from error
    progress(path.name, size, size)
