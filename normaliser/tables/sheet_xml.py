"""Adds cells to one sheet of an XLSX file, and copies all else as it is.

Saving through openpyxl would drop charts, images and the saved values of formulas, and take several times as long.
"""

import posixpath
import shutil
from collections.abc import Iterator, Mapping, Sequence
from itertools import count
from typing import IO, TypeAlias
from xml.sax.saxutils import escape
from zipfile import ZIP_DEFLATED, ZipFile

from lxml import etree
from openpyxl.utils.cell import coordinate_to_tuple, get_column_letter

from normaliser.errors import GenepinError
from normaliser.tables.cells import xlsx_text

Element: TypeAlias = etree._Element

MOST_ROWS, MOST_COLUMNS, LONGEST_TEXT = 1_048_576, 16_384, 32_767

# New cells are spliced in as text where this stands, since a million elements would take half a gigabyte.
_PLACE = "cells"
_ESCAPES = {"\r": "&#13;"}


def add_cells(source: IO[bytes], title: str, added: Mapping[int, Sequence[object]], out: IO[bytes]) -> None:
    """`added` has the cells for each row's number, from 1. They go to the right of all that the sheet holds."""
    with ZipFile(source) as old, ZipFile(out, "w", ZIP_DEFLATED, compresslevel=3) as new:
        path = _sheet_path(old, title)
        for name in dict.fromkeys(old.namelist()):
            with new.open(name, "w") as part:
                if name == path:
                    part.writelines(_extended(_parse(old, path), added))
                else:
                    shutil.copyfileobj(old.open(name), part)


def _parse(archive: ZipFile, path: str) -> Element:
    parser = etree.XMLParser(resolve_entities=False, no_network=True, remove_comments=True, remove_pis=True)
    return etree.parse(archive.open(path), parser).getroot()


def _sheet_path(archive: ZipFile, title: str) -> str:
    def target(part: str, attribute: str, ending: str) -> str:
        folder, name = posixpath.split(part)
        links = _parse(archive, posixpath.join(folder, "_rels", f"{name}.rels"))
        [found] = [link.get("Target", "") for link in links if f"/{link.get(attribute)}".endswith(f"/{ending}")]
        return posixpath.normpath(posixpath.join(folder, found)).lstrip("/")

    book = target("", "Type", "officeDocument")
    [sheet] = [sheet for sheet in _parse(archive, book).iter("{*}sheet") if sheet.get("name") == title]
    [link] = [str(value) for key, value in sheet.items() if str(key).endswith("}id")]
    return target(book, "Id", link)


def _extended(sheet: Element, added: Mapping[int, Sequence[object]]) -> Iterator[bytes]:
    [data] = sheet.findall("{*}sheetData")
    rows, number = {}, 0
    for row in data:
        number = int(row.get("r", number + 1))
        rows[number] = row
    # A formula whose value was never saved looks empty to the reader, and must not be overwritten.
    filled = (next((column for column, cell in _from_right(row) if len(cell)), 0) for row in rows.values())
    merged = (coordinate_to_tuple(cells.get("ref", "").split(":")[-1])[1] for cells in sheet.iter("{*}mergeCell"))
    width = max([0, *filled, *merged])
    if max(added, default=0) > MOST_ROWS or width + max(map(len, added.values()), default=0) > MOST_COLUMNS:
        raise GenepinError(
            f"an XLSX sheet holds only {MOST_ROWS:,} rows and {MOST_COLUMNS:,} columns; write CSV or TSV"
        )
    for number in added:
        if number not in rows:
            rows[number] = etree.SubElement(data, data.tag.replace("sheetData", "row"))
        row = rows[number]
        for column, cell in _from_right(row):
            if column <= width:
                break
            row.remove(cell)
        row.set("r", str(number))
        row.attrib.pop("spans", "")
        row.append(etree.Comment(_PLACE))
    data[:] = [rows[number] for number in sorted(rows)]
    for stale in sheet.findall("{*}dimension"):
        sheet.remove(stale)

    prefix = f"{data.prefix}:" if data.prefix else ""
    first, *rest = etree.tostring(sheet, encoding="UTF-8", xml_declaration=True).split(f"<!--{_PLACE}-->".encode())
    yield first
    for number, following in zip(sorted(added), rest, strict=True):
        cells = zip(count(width + 1), added[number])
        xml = "".join(
            _cell(f"{get_column_letter(c)}{number}", value, prefix) for c, value in cells if value is not None
        )
        yield xml.encode() + following


def _from_right(row: Element) -> Iterator[tuple[int, Element]]:
    """A cell that does not name its place is counted."""
    for place, cell in reversed(list(enumerate(row.iterfind("{*}c"), 1))):
        yield coordinate_to_tuple(reference)[1] if (reference := cell.get("r")) else place, cell


def _cell(reference: str, value: object, x: str) -> str:
    """A string that is written inline is never a formula. `x` is the namespace's prefix."""
    if not isinstance(value, str):
        return f'<{x}c r="{reference}"><{x}v>{value}</{x}v></{x}c>'
    if len(value) > LONGEST_TEXT:
        raise GenepinError(
            f"cell {reference} would have over {LONGEST_TEXT:,} characters, too many for XLSX; write CSV"
        )
    text = f'<{x}t xml:space="preserve">{escape(xlsx_text(value), _ESCAPES)}</{x}t>'
    return f'<{x}c r="{reference}" t="inlineStr"><{x}is>{text}</{x}is></{x}c>'
