"""Text that stays text when a spreadsheet opens it."""

import re
from typing import Any

FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")
# A strand's sign and a negative number are no formulas.
_HARMLESS = re.compile(r"[-+]+|[-+][0-9.,]+(?:[eE][-+]?[0-9]+)?")
_CONTROL_CHARACTERS = dict.fromkeys(set(range(32)) - {9, 10, 13} | {0xFFFE, 0xFFFF}, " ")


def csv_cell(value: object) -> str:
    """For CSV and TSV, where only a leading apostrophe stops a formula. Numbers are left as they are."""
    if isinstance(value, str):
        return "'" + value if value.startswith(FORMULA_STARTS) and not _HARMLESS.fullmatch(value) else value
    return "" if value is None else str(value)


def xlsx_text(text: str) -> str:
    """XLSX cannot hold control characters: they become spaces."""
    return text if text.isprintable() else text.translate(_CONTROL_CHARACTERS)


def set_cell(cell: Any, value: object) -> Any:
    """Fill one of openpyxl's cells, and return it."""
    if isinstance(value, str):
        cell.value = xlsx_text(value)
        cell.data_type = "s"
    else:
        cell.value = value
    return cell
