"""Rows out of a CSV, TSV, XLSX or plain list, as a stream."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime, time
from itertools import chain, islice
from pathlib import PurePath
from typing import IO, NamedTuple

from normaliser.errors import GenepinError

SEPARATORS = "\t;,|"
SAMPLE_ROWS = 200
LONGEST_CELL = 50_000_000
OTHER_FORMATS = {b"\xd0\xcf\x11\xe0": "an old or password-protected Excel file", b"%PDF": "a PDF file"}

# R's write.table puts spaces between cells. Names have spaces too, but not before a quote or a measurement.
_SPACED_CELLS = re.compile(r'" ["0-9-]| -?[0-9]+\.[0-9]+(?:[eE][-+]?[0-9]+)?(?!\S)')


class Row(NamedTuple):
    """`number` is the line or the sheet's row, from 1. `source` is a text file's record as it was written."""

    number: int
    cells: Sequence[object]
    source: str = ""

    def text(self, column: int) -> str:
        return cell_text(self.cells[column]) if column < len(self.cells) else ""

    @property
    def texts(self) -> list[str]:
        return [cell_text(cell) for cell in self.cells]


@dataclass(frozen=True)
class Table:
    """Every row, with titles and empty rows. A workbook and a plain list have no `separator`.

    `other_sheets` are the workbook's visible ones that are not empty.
    """

    name: str
    rows: Iterator[Row]
    separator: str | None = None
    sheet: str | None = None
    other_sheets: tuple[str, ...] = ()


def read_table(file: IO[bytes], name: str, *, sheet: str | None = None, encoding: str = "utf-8-sig") -> Table:
    """`file` must be seekable, and stay open while the rows are read. `name` is for messages and its extension."""
    file.seek(0)
    start = file.read(4)
    file.seek(0)
    if start in OTHER_FORMATS:
        raise GenepinError(f"{name}: this is {OTHER_FORMATS[start]}; save it as XLSX or CSV")
    if start == b"PK\x03\x04":
        from normaliser.tables.workbooks import read_sheet

        return read_sheet(file, name, sheet)
    if sheet is not None:
        raise GenepinError(f"{name}: only an XLSX file has sheets")
    csv.field_size_limit(LONGEST_CELL)
    lines = text_lines(file, name, encoding)
    sample = list(islice(lines, SAMPLE_ROWS))
    separator = _find_separator(sample, name)
    if separator is None:
        return Table(name, (Row(n, [line.rstrip("\r\n")], line) for n, line in enumerate(chain(sample, lines), 1)))
    return Table(name, _records(chain(sample, lines), separator, name), separator)


def cell_text(cell: object) -> str:
    """A cell as a person would type it, without the spaces around it."""
    if isinstance(cell, str):
        return cell.strip()
    if isinstance(cell, float) and cell.is_integer() and abs(cell) < 1e15:
        return str(int(cell))
    if isinstance(cell, datetime) and cell.time() == time():
        return cell.date().isoformat()
    return "" if cell is None else str(cell)


def text_lines(file: IO[bytes], name: str, encoding: str = "utf-8-sig") -> Iterator[str]:
    try:
        for number, line in enumerate(io.TextIOWrapper(file, encoding=encoding, newline=""), 1):
            if "\0" in line:
                raise UnicodeError(f"line {number} holds a zero byte")
            yield line
    except UnicodeError as error:
        wanted = encoding.removesuffix("-sig").upper()
        raise GenepinError(f'{name}: not {wanted} text ({error}); save it as "CSV UTF-8" or XLSX') from error
    except LookupError as error:
        raise GenepinError(f"{name}: {error}") from error


def _find_separator(sample: Sequence[str], name: str) -> str | None:
    """The one that cuts most rows into the same number of cells. A tie goes to the one that text holds least."""
    if sample and (declared := sample[0].strip('"\r\n')).startswith("sep=") and len(declared) == 5:
        return declared[-1]
    lines = [line for line in sample if line.strip() and not line.startswith("#")]
    shares = {}
    for separator in SEPARATORS:
        widths = Counter(len(cells) for cells in csv.reader(lines, delimiter=separator, skipinitialspace=True))
        split = [count for width, count in widths.items() if width > 1]
        # No name holds a tab, so one is enough; a comma may be part of a name in a plain list.
        if split and (separator == "\t" or sum(split) > widths[1]):
            shares[separator] = (sum(split) + max(split)) / widths.total()
    if shares:
        return max(shares, key=shares.__getitem__)
    if 2 * sum(_SPACED_CELLS.search(line) is not None for line in lines) > len(lines):
        return " "
    suffixes = PurePath(name.lower()).suffixes
    if ".csv" in suffixes and not any("," in line and '"' not in line for line in lines):
        return ","
    return "\t" if ".tsv" in suffixes or any(line.startswith('"') for line in lines) else None


def _records(lines: Iterable[str], separator: str, name: str) -> Iterator[Row]:
    taken: list[str] = []

    def take() -> Iterator[str]:
        for line in lines:
            taken.append(line)
            yield line

    reader = csv.reader(take(), delimiter=separator, skipinitialspace=True, strict=True)
    while True:
        number = reader.line_num + 1
        try:
            cells = next(reader)
        except StopIteration:
            return
        except csv.Error as error:
            # Text after a closing quote is harmless. A quote left open would swallow the rows below it.
            if len(taken) > 1 or "expected after" not in str(error):
                raise GenepinError(f"{name}, line {number}: a quotation mark is never closed ({error})") from error
            cells = next(csv.reader(taken, delimiter=separator, skipinitialspace=True))
        yield Row(number, cells, "".join(taken))
        taken.clear()
