"""The rows of one sheet of an XLSX file."""

import warnings
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO, Any
from zipfile import BadZipFile, ZipFile

from openpyxl import load_workbook

from normaliser.errors import GenepinError
from normaliser.formats import limits
from normaliser.tables.reading import Row, Table


def read_sheet(file: IO[bytes], name: str, title: str | None) -> Table:
    """The sheet with that title, or else the first visible one that is not empty. A formula gives its saved value."""
    with workbook_errors(name):
        parts = ZipFile(file).infolist()
        if sum(part.file_size for part in parts) > limits.most_unpacked(sum(part.compress_size for part in parts)):
            raise GenepinError(f"{name}: the workbook unpacks to more than {limits.UNPACKED_RATIO} times its size")
        sheets = load_workbook(file, read_only=True, data_only=True).worksheets
        for sheet in sheets:
            # Some programs save a wrong size, and the rows beyond it would be lost.
            sheet.reset_dimensions()
        filled = [s for s in sheets if s.sheet_state == "visible" and any(any(row) for row in s.values)]
        if title is None:
            chosen = (filled or sheets)[0]
        else:
            chosen = next((sheet for sheet in sheets if sheet.title.casefold() == title.casefold()), None)
    if chosen is None:
        raise GenepinError(f"{name}: no sheet is called {title!r}; it has {', '.join(s.title for s in sheets)}")
    return Table(name, _rows(chosen, name), None, chosen.title, tuple(s.title for s in filled if s is not chosen))


@contextmanager
def workbook_errors(name: str) -> Iterator[None]:
    try:
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", module="openpyxl")
            yield
    except (BadZipFile, zlib.error, EOFError, OSError, LookupError, SyntaxError, TypeError, ValueError) as error:
        raise GenepinError(f"{name}: not a whole XLSX workbook ({error}); save it again as XLSX or CSV") from error


def _rows(sheet: Any, name: str) -> Iterator[Row]:
    with workbook_errors(name):
        for number, cells in enumerate(sheet.values, 1):
            # Cells that have a style and no value would widen the table.
            width = max((place for place, cell in enumerate(cells, 1) if cell is not None), default=0)
            yield Row(number, cells[:width])
