"""A result as a pandas data frame, with the columns of the table formats."""

from dataclasses import replace
from typing import Any

from normaliser.errors import GenepinError
from normaliser.formats.rows import ROW_KINDS
from normaliser.results import Result

# Every frame has the same types, even an empty one, so that those of many results can be joined.
_NUMBERS = {
    **dict.fromkeys(("start", "end", "rank", "mentions"), "int64"),
    **dict.fromkeys(("gene_id", "tax_id"), "Int64"),
    **dict.fromkeys(("confidence", "score"), "float64"),
}


def result_frame(result: Result, rows: str) -> Any:
    if rows not in ROW_KINDS:
        raise GenepinError(f"rows are mentions or genes, not {rows!r}")
    try:
        from pandas import DataFrame
    except ModuleNotFoundError as error:
        raise GenepinError('a data frame needs pandas: pip install ".[pandas]" in the clone of genepin') from error
    columns, rows_of = ROW_KINDS[rows]
    frame = DataFrame(list(rows_of(_one_gene_each(result))), columns=list(columns), dtype=object)
    return frame.astype({column: _NUMBERS.get(column, "string") for column in columns})


def _one_gene_each(result: Result) -> Result:
    """A file joins the IDs of ERK1/2 in one cell. A frame is merged on them, so each gets a row."""
    mentions = []
    for mention in result.mentions:
        parts = [replace(mention, genes=(gene,), confidence=gene.confidence) for gene in mention.genes]
        mentions += parts or [replace(mention, tax_ids=mention.tax_ids[:1])]
    return replace(result, mentions=tuple(mentions))
