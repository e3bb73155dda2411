"""`genepin map`"""

import sys
from contextlib import closing
from pathlib import Path
from typing import Annotated

import typer

from normaliser.cli.options import IndexOption


def map_table(
    table: Annotated[Path, typer.Argument(metavar="TABLE", help="A CSV, TSV, XLSX or plain list; - reads stdin.")],
    column: Annotated[
        str | None,
        typer.Option(metavar="C", help="The genes' heading, or its number from 1. Default: found by content."),
    ] = None,
    species: Annotated[
        str | None, typer.Option(metavar="NAME_OR_TAXID", help="Default: the species that the names fit best.")
    ] = None,
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", metavar="FILE", help="A .csv, .tsv, .txt or .xlsx. Default: stdout."),
    ] = None,
    chromosome_column: Annotated[
        str | None, typer.Option(metavar="C", help="A column of chromosomes, to settle ambiguous names.")
    ] = None,
    sheet: Annotated[
        str | None, typer.Option(metavar="TITLE", help="A workbook's sheet. Default: the first that holds genes.")
    ] = None,
    header: Annotated[
        bool | None,
        typer.Option("--header/--no-header", help="Whether the table has a header. Default: found by content."),
    ] = None,
    encoding: Annotated[
        str,
        typer.Option(metavar="NAME", show_default=False, help="Such as cp1252 or utf-16. Default: UTF-8."),
    ] = "utf-8-sig",
    index: IndexOption = None,
) -> None:
    """Clean the gene column of a table."""
    from indexer.opening import open_lexicon
    from normaliser.tables.files import map_file

    with closing(open_lexicon(index)) as lexicon:
        summary = map_file(
            lexicon,
            table,
            output,
            tax_id=None if species is None else lexicon.taxonomy().resolve(species),
            column=column,
            chromosome_column=chromosome_column,
            sheet=sheet,
            header=header,
            encoding=encoding,
        )
    sys.stdout.flush()
    print(*summary, sep="\n", file=sys.stderr)
