"""`genepin query`"""

import json
import os
import sys
from contextlib import ExitStack, closing
from typing import Annotated, Literal

import typer

from normaliser.cli.options import IndexOption, LogHitsOption, MethodOption


def query(
    names: Annotated[
        list[str], typer.Argument(metavar="NAME", help="Symbols, names or IDs; - reads one from each line of stdin.")
    ],
    species: Annotated[
        str | None,
        typer.Option(metavar="NAME_OR_TAXID", help="Default: human, or the species that has a name as it is written."),
    ] = None,
    chromosome: Annotated[
        str | None, typer.Option(metavar="NAME", help="Prefer genes on this chromosome: 2, chrX, 17p13.")
    ] = None,
    top: Annotated[int, typer.Option(metavar="K", help="Show at most this many genes for a name.")] = 10,
    explain: Annotated[
        bool, typer.Option("--explain", help="Show the tokens, the pattern, the hits and why the winner won.")
    ] = False,
    output_format: Annotated[
        Literal["table", "jsonl"], typer.Option("--format", help="A table to read, or a JSON line for each name.")
    ] = "table",
    method: MethodOption = "learned",
    index: IndexOption = None,
    log_hits: LogHitsOption = False,
) -> None:
    """Look up gene names and IDs."""
    from indexer.opening import open_lexicon
    from normaliser.lookup import display
    from normaliser.lookup.queries import query_many
    from normaliser.methods import check_method
    from normaliser.tables.reading import text_lines

    check_method(method)
    texts = (line.rstrip("\r\n") for line in text_lines(sys.stdin.buffer, "stdin")) if names == ["-"] else names
    with ExitStack() as opened:
        log = None
        if log_hits:
            from normaliser.hit_log import HitLog

            log = opened.enter_context(HitLog(index))
            print(f"genepin: hits are logged as run {log.run}", file=sys.stderr)
        lexicon = opened.enter_context(closing(open_lexicon(index)))
        tax_id = None if species is None else lexicon.taxonomy().resolve(species)
        answers = query_many(
            lexicon, texts, tax_id, chromosome=chromosome, top=top, explain=explain or log_hits, method=method
        )
        shown, tax_ids = [], dict.fromkeys([tax_id] if tax_id else [])
        for answer in answers:
            if not answer.genes and answer.query in names and os.path.isfile(answer.query):
                hint = f"{answer.query} is a file; look up the names in it with `genepin map`"
                print(f"genepin: warning: {hint}", file=sys.stderr)
            tax_ids |= dict.fromkeys(gene.tax_id for gene in answer.genes)
            if log and answer.explanation:
                log.add_query(answer.query, answer.status, answer.explanation.hits)
            if output_format == "jsonl":
                print(json.dumps((answer if explain else answer._replace(explanation=None)).to_dict()))
            elif explain and answer.explanation:
                print(*display.explanation_lines(answer, answer.explanation), "", sep="\n")
            else:
                shown.append(answer)
        if shown:
            print(*display.answer_lines(shown), sep="\n")
        if tax_ids:
            sys.stdout.flush()
            label = "species" if tax_id else "no --species was given; found in"
            print(f"{label}: {display.data_dates(lexicon, list(tax_ids))}", file=sys.stderr)
