"""Documents out of named columns of a table, or named keys of a JSON object."""

import logging
import shutil
from collections.abc import Iterator, Sequence
from itertools import chain
from tempfile import TemporaryFile
from typing import IO

from normaliser.documents import Document
from normaliser.errors import GenepinError
from normaliser.formats.containers import Input
from normaliser.formats.records import Failure, join_passages
from normaliser.formats.sections import section_of_label
from normaliser.tables.headers import find_column, heading_key, split_header
from normaliser.tables.reading import Row, Table, cell_text, read_table

log = logging.getLogger(__name__)

# As `heading_key` spells them, with the names in the exports of Scopus, Web of Science and Zotero.
_TEXT_COLUMNS = {
    "title": "title",
    "articletitle": "title",
    "abstract": "abstract",
    "abstractnote": "abstract",
    "abstracttext": "abstract",
    "fulltext": "body",
    "body": "body",
    "sentence": "body",
}
_ID_COLUMNS = ("id", "pmid", "pubmedid", "pmcid", "docid", "documentid", "doi")


def parse_table(file: Input, text_columns: Sequence[str], id_column: str | None) -> Iterator[Document | Failure]:
    """A row with no ID is called by its number in the sheet."""
    with TemporaryFile() as copy:
        stream: IO[bytes] = file.stream
        if not stream.seekable():
            while chunk := stream.read(shutil.COPY_BUFSIZE):  # type: ignore[attr-defined]
                copy.write(chunk)
                file.meter.start_record()
            stream = copy
        table, names, rows, texts = _table_with_text(stream, file.name, text_columns)
        if table.other_sheets:
            log.warning(
                "%s: only the sheet %r was read, and not %s", file.name, table.sheet, _listed(table.other_sheets)
            )
        id_column = id_column or usual_id_column(names)
        ids = find_column(names, id_column, file.name) if id_column else None
        for row in rows:
            identifier = ("" if ids is None else row.text(ids)) or f"row{row.number}"
            if table.separator and any(row.texts[len(names) :]):
                reason = f"line {row.number} has more cells than the header; put quotes around text with a separator"
                yield Failure(file.name, identifier, reason)
            else:
                cells = [(names[place], row.cells[place] if place < len(row.cells) else "") for place in texts]
                yield column_document(identifier, cells)


def _table_with_text(
    stream: IO[bytes], name: str, text_columns: Sequence[str]
) -> tuple[Table, list[str], Iterator[Row], list[int]]:
    """The table, its headings, its rows and the places of its text. A workbook may open with a sheet of notes."""
    faults: list[Exception] = []
    first = read_table(stream, name)
    for table in chain([first], (read_table(stream, name, sheet=title) for title in first.other_sheets)):
        try:
            names, rows = split_header(table, next((each for each in text_columns if not each.isdecimal()), None))
            places = [find_column(names, each, name) for each in text_columns or usual_text_columns(names)]
        except (GenepinError, ValueError) as fault:
            faults.append(fault)
        else:
            return table, names, rows, places
    raise faults[0]


def column_document(identifier: str, cells: Sequence[tuple[str, object]]) -> Document:
    """Text is not trimmed, so that offsets count in the cell as it stands."""
    parts = [(_section(name), cell if isinstance(cell, str) else cell_text(cell)) for name, cell in cells]
    return Document(identifier, *join_passages(parts))


def usual_text_columns(names: Sequence[str]) -> list[str]:
    """What is called `text` is the whole text, and offsets count in it alone."""
    by_key = {heading_key(name): name for name in names}
    if "text" in by_key:
        return [by_key["text"]]
    if chosen := [by_key[key] for key in _TEXT_COLUMNS if key in by_key]:
        return chosen
    has = _listed(names) or "nothing"
    advice = "clean gene names with `genepin map`, or name the text with --text-column"
    raise ValueError(f"nothing is called title, abstract or text: {advice}; it has {has}")


def usual_id_column(names: Sequence[str]) -> str | None:
    by_key = {heading_key(name): name for name in sorted(names, key=str.isalnum)}  # `id` beats MongoDB's `_id`.
    return next((by_key[key] for key in _ID_COLUMNS if key in by_key), None)


def _listed(names: Sequence[str]) -> str:
    return ", ".join(map(repr, names[:30]))


def _section(name: str) -> str:
    return _TEXT_COLUMNS.get(heading_key(name)) or section_of_label(name) or "body"
