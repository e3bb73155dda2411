"""How results are worded for people, with no index at hand."""

from collections.abc import Iterator, Sequence

WIDEST_PADDING = 40

_COMMON_NAMES = {
    3702: "Arabidopsis",
    6239: "C. elegans",
    7227: "fruit fly",
    7955: "zebrafish",
    8355: "X. laevis",
    8364: "X. tropicalis",
    9031: "chicken",
    9544: "rhesus macaque",
    9598: "chimpanzee",
    9606: "human",
    9615: "dog",
    9823: "pig",
    9913: "cattle",
    9986: "rabbit",
    10090: "mouse",
    10116: "rat",
    **dict.fromkeys((562, 511145), "E. coli"),
    **dict.fromkeys((4896, 284812), "S. pombe"),
    **dict.fromkeys((4932, 559292), "S. cerevisiae"),
}
_COLUMNS = {
    "authority_symbol": "official symbol",
    "authority_name": "official name",
    "previous_symbol": "former symbol",
    "user": "your synonym",
    "xref": "cross-reference",
}
_REASONS = {
    "document": "elsewhere in the document",
    "same_sentence": "in the same sentence",
    "previous_word": "just before the name",
    "prefix": "the name's prefix",
    "majority": "named most often",
    "spelling": "how the name is spelled",
    "topic": "the subject of the text",
    "forced": "chosen by you",
    "preferred": "preferred by you",
}


def species_label(tax_id: int) -> str:
    return _COMMON_NAMES.get(tax_id, f"taxon {tax_id}")


def column_label(column: str) -> str:
    return _COLUMNS.get(column, column.replace("_", " "))


def reason_label(reason: str) -> str:
    return _REASONS.get(reason, reason.replace("_", " "))


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def printable(line: str) -> str:
    """A document's line breaks and control characters must not reach a terminal."""
    return line if line.isprintable() else "".join(character if character.isprintable() else " " for character in line)


def aligned(rows: Sequence[Sequence[str]]) -> Iterator[str]:
    """Rows of equal length in columns. One long cell pushes its own row out, and not every row."""
    widths = [min(max(map(len, column)), WIDEST_PADDING) for column in zip(*rows, strict=True)]
    for row in rows:
        yield printable("  ".join(map(str.ljust, row, widths)).rstrip())
