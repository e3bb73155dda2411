"""Adds cells to one sheet of an XLSX file, and copies all else as it is.

Saving through openpyxl would drop charts, images and the saved values of formulas, and take several times as long.
"""

import posixpath
import shutil
from collections.abc import Collection, Iterator, Mapping, Sequence
from html import escape
from itertools import count
from string import digits
from typing import IO, TypeAlias
from zipfile import ZIP_DEFLATED, ZipFile

from lxml import etree
from openpyxl.utils.cell import column_index_from_string, get_column_letter

from normaliser.errors import GenepinError
from normaliser.tables.cells import xlsx_text

Element: TypeAlias = etree._Element

MOST_ROWS, MOST_COLUMNS, LONGEST_TEXT = 1_048_576, 16_384, 32_767

# New cells are spliced in as text where this stands, since a million elements would take half a gigabyte.
_PLACE = "cells"


def add_cells(source: IO[bytes], title: str, added: Mapping[int, Sequence[object]], out: IO[bytes]) -> None:
    """`added` has the cells for each row's number, from 1. They go to the right of all that the sheet holds."""
    with ZipFile(source) as old, ZipFile(out, "w", ZIP_DEFLATED, compresslevel=1) as new:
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
    # A formula whose value was never saved looks empty to the reader, and must not be overwritten.
    filled = (next((column for column, cell in _from_right(row) if len(cell)), 0) for row in data)
    merged = (_column(cells.get("ref", "").split(":")[-1]) for cells in sheet.iterfind("{*}mergeCells/*"))
    width = max([0, *filled, *merged])
    last = width + max(map(len, added.values()), default=0)
    if max(added, default=0) > MOST_ROWS or last > MOST_COLUMNS:
        raise GenepinError(f"an XLSX sheet holds only {MOST_ROWS:,} rows and {MOST_COLUMNS:,} columns; write CSV")
    height = _mark_places(data, added.keys(), width)
    for size in sheet.iterfind("{*}dimension"):
        size.set("ref", f"A1:{get_column_letter(max(last, 1))}{height}")

    x = f"{data.prefix}:" if data.prefix else ""
    letters = [get_column_letter(column + 1) for column in range(width, last)]
    first, *rest = etree.tostring(sheet, encoding="UTF-8", xml_declaration=True).split(f"<!--{_PLACE}-->".encode())
    yield first
    for number, following in zip(sorted(added), rest, strict=True):
        cells = zip(letters, added[number], strict=False)
        xml = [_cell(f"{letter}{number}", value, x) for letter, value in cells if value is not None]
        yield "".join(xml).encode() + following


def _mark_places(data: Element, numbers: Collection[int], width: int) -> int:
    """End each of these rows in the mark, with no empty cell in the way, and return the number of the last row."""
    rows, number = {}, 0
    for row in data:
        number = int(row.get("r", number + 1))
        rows[number] = row
    for number in numbers:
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
    if list(rows) != sorted(rows):
        data[:] = [rows[number] for number in sorted(rows)]
    return max(rows, default=1)


def _from_right(row: Element) -> Iterator[tuple[int, Element]]:
    """A cell that does not name its place is counted."""
    for place, cell in zip(count(len(row), -1), reversed(row)):
        yield _column(reference) if (reference := cell.get("r")) else place, cell


def _column(reference: str) -> int:
    return int(column_index_from_string(reference.rstrip(digits)))


def _cell(reference: str, value: object, x: str) -> str:
    """A string that is written inline is never a formula. `x` is the namespace's prefix."""
    if not isinstance(value, str):
        return f'<{x}c r="{reference}"><{x}v>{value}</{x}v></{x}c>'
    if len(value) > LONGEST_TEXT:
        raise GenepinError(f"cell {reference} has more than the {LONGEST_TEXT:,} characters that XLSX holds; write CSV")
    text = escape(xlsx_text(value), quote=False).replace("\r", "&#13;")
    return f'<{x}c r="{reference}" t="inlineStr"><{x}is><{x}t xml:space="preserve">{text}</{x}t></{x}is></{x}c>'
