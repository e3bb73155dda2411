"""The reader of a user's own synonyms: a table with the columns gene_id and synonym."""

import csv
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from es_mappings.keys import name_key
from indexer.entries import LONGEST_NAME
from indexer.files import SourceFile, column_name
from indexer.ncbi import ID_DIGITS


class Synonym(NamedTuple):
    gene_id: int
    name: str
    line: int


def read_synonyms(source: SourceFile) -> Iterator[Synonym]:
    lines = (line for _, line in islice(source.lines(), source.header - 1, None))
    header = next(lines)
    separator = max("\t;,", key=header.count)
    columns = [column_name(cell) for cell in next(csv.reader([header], delimiter=separator))]
    if not {"geneid", "synonym"} <= set(columns):
        raise source.fault(source.header, "the header must use one separator: tabs, commas or semicolons")
    rows = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
    try:
        for row in rows:
            cells, line = [" ".join(cell.split()) for cell in row], source.header + rows.line_num
            if not any(cells) or list(map(column_name, cells)) == columns:
                continue
            if any(cells[len(columns) :]):
                raise source.fault(line, f"more cells than the header has; quote a name that holds {separator!r}")
            named = dict(zip(columns, cells, strict=False))
            number, name = named.get("geneid", "").removesuffix(".0"), named.get("synonym", "")
            if not number.isdecimal() or len(number) > ID_DIGITS:
                raise source.fault(line, f"{number[:40]!r} is not an NCBI Gene ID")
            if len(name) > LONGEST_NAME or not name_key(name):
                raise source.fault(line, f"a synonym needs a letter or digit, and at most {LONGEST_NAME} characters")
            yield Synonym(int(number), name, line)
    except csv.Error as error:
        raise source.fault(source.header + rows.line_num, f"broken quoting ({error})") from error
