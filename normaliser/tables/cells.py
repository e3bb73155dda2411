"""Text that stays text when a spreadsheet opens it."""

from typing import Any

FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")
_CONTROL_CHARACTERS = dict.fromkeys(set(range(32)) - {9, 10, 13} | {0xFFFE, 0xFFFF}, " ")


def csv_cell(value: object) -> str:
    """For CSV and TSV, where only a leading apostrophe stops a formula. Numbers are left as they are."""
    if isinstance(value, str):
        return "'" + value if value.startswith(FORMULA_STARTS) else value
    return "" if value is None else str(value)


def set_cell(cell: Any, value: object) -> Any:
    """Fill one of openpyxl's cells, and return it. XLSX cannot hold control characters: they become spaces."""
    if isinstance(value, str):
        cell.value = value.translate(_CONTROL_CHARACTERS)
        cell.data_type = "s"
    else:
        cell.value = value
    return cell
