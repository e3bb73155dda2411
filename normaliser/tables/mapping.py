"""A column of names and IDs, cleaned: one answer for each row, in order."""

from __future__ import annotations

import logging
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from indexer.lexicon import Lexicon
from normaliser.errors import GenepinError
from normaliser.formats.labels import counted
from normaliser.lookup.answers import Answer
from normaliser.lookup.display import data_dates
from normaliser.lookup.identifiers import parse_accession, parse_gene_id
from normaliser.lookup.queries import BATCH_NAMES, answer_queries, parse_chromosome
from normaliser.lookup.taxa import suggest_taxon, usual_taxa
from normaliser.tables.reading import cell_text

if TYPE_CHECKING:
    from pandas import DataFrame

NAMES_THAT_SUGGEST_SPECIES = 1000
MOST_ALTERNATIVES = 20
# Under such a heading, a bare number is that database's and not a Gene ID.
_DATABASE = re.compile(r"(?<![a-z])o?(hgnc|mgi|rgd|mim)(?![ _.]?(?:symbol|name))", re.IGNORECASE)

log = logging.getLogger(__name__)


class MappedName(NamedTuple):
    """The columns that `genepin map` adds. Only a row whose `status` is `matched` has a gene."""

    gene_id: int | None
    symbol: str | None
    tax_id: int | None
    status: str
    matched_by: str | None
    repair: str | None
    alternatives: str | None
    reason: str | None


EMPTY = MappedName(None, None, None, "empty", None, None, None, None)


class MappedColumn(NamedTuple):
    """`tax_id` is the species that was looked in, if any was needed."""

    rows: list[MappedName]
    tax_id: int | None


def map_column(
    lexicon: Lexicon, texts: Sequence[str], tax_id: int | None, hints: Sequence[str] | None = None, heading: str = ""
) -> MappedColumn:
    """`hints` are the rows' chromosomes. With no `tax_id`, the names suggest one; IDs may be of any species."""
    if database := _DATABASE.search(heading):
        texts = [f"{database[1].upper()}:{text}" if text.isdecimal() else text for text in texts]
    distinct = [text for text in dict.fromkeys(texts) if text]
    sample = distinct[:: len(distinct) // NAMES_THAT_SUGGEST_SPECIES + 1]
    numbers = sum(parse_gene_id(text) is not None for text in sample)
    names = [text for text in sample if parse_gene_id(text) is None and not parse_accession(text)]
    if tax_id is None and 2 * len(names) >= len(sample) > 0:
        tax_id = suggest_taxon(lexicon, names, usual_taxa(lexicon))
    serials = 2 * numbers <= len(sample)

    places = {hint: parse_chromosome(hint) for hint in set(hints or ())}
    wanted = list(zip(texts, [places[hint] for hint in hints] if hints else [None] * len(texts), strict=True))
    by_chromosome = defaultdict(list)
    for text, chromosome in dict.fromkeys(wanted):
        by_chromosome[chromosome].append(text)
    mapped: dict[tuple[str, str | None], MappedName] = {}
    for chromosome, own in by_chromosome.items():
        for start in range(0, len(own), BATCH_NAMES):
            answers = answer_queries(lexicon, own[start : start + BATCH_NAMES], tax_id, chromosome, serials=serials)
            mapped |= {(text, chromosome): _columns(answer) for text, answer in answers.items()}
    return MappedColumn([mapped[row] for row in wanted], tax_id)


def map_names(
    lexicon: Lexicon, names: Iterable[object], tax_id: int | None, chromosomes: Iterable[object] | None
) -> list[MappedName] | DataFrame:
    """A pandas column or index gives a data frame with the same index, and anything else a list."""
    if getattr(names, "ndim", 1) != 1:
        raise GenepinError("give one column of names, such as frame['gene'], and not a whole table")
    texts = _texts(names)
    hints = None if chromosomes is None else _texts(chromosomes)
    if hints is not None and len(hints) != len(texts):
        raise GenepinError(f"there are {len(texts)} names and {len(hints)} chromosomes; give one for each name")
    mapped = map_column(lexicon, texts, tax_id, hints, str(getattr(names, "name", "")))
    if tax_id is None and mapped.tax_id is not None:
        log.warning("no species was given; the names suggest %s", data_dates(lexicon, [mapped.tax_id]))
    return _as_frame(mapped.rows, names) if hasattr(names, "isna") else mapped.rows


def summarise(lexicon: Lexicon, mapped: MappedColumn, species_given: bool) -> list[str]:
    statuses = Counter(row.status for row in mapped.rows)
    repaired = sum(row.status == "matched" and row.repair is not None for row in mapped.rows)
    counts = (
        f"{counted(len(mapped.rows), 'row')}: {statuses['matched']:,} matched ({repaired:,} repaired), "
        f"{statuses['ambiguous']:,} ambiguous, {statuses['not_found']:,} not found, {statuses['empty']:,} empty"
    )
    found = Counter(row.tax_id for row in mapped.rows if row.tax_id)
    tax_ids = [mapped.tax_id] if mapped.tax_id else [tax_id for tax_id, _ in found.most_common()]
    species = f"species: {data_dates(lexicon, tax_ids or usual_taxa(lexicon)[:1])}"
    suggested = mapped.tax_id is not None and not species_given
    return [counts, f"{species}; suggested by the names, so set --species if that is wrong" if suggested else species]


def _columns(answer: Answer) -> MappedName:
    if not answer.query:
        return EMPTY
    gene = answer.gene
    others = answer.genes[1:] if gene else answer.genes
    listed = [f"{other.symbol} ({other.gene_id})" for other in others[:MOST_ALTERNATIVES]]
    if len(others) > MOST_ALTERNATIVES:
        listed.append(f"{len(others) - MOST_ALTERNATIVES} more")
    rest = answer.status, _matched_by(answer), answer.repair, "|".join(listed) or None, answer.reason
    return MappedName(gene.gene_id, gene.symbol, gene.tax_id, *rest) if gene else MappedName(None, None, None, *rest)


def _matched_by(answer: Answer) -> str | None:
    if not answer.genes:
        return None
    return "family" if answer.family else "ortholog" if answer.genes[0].via else answer.genes[0].match


def _texts(values: Any) -> list[str]:
    if isinstance(values, str):
        values = [values]
    if hasattr(values, "isna"):
        values = [None if missing else value for value, missing in zip(values, values.isna(), strict=True)]
    return ["" if value != value else cell_text(value) for value in values]


def _as_frame(rows: Sequence[MappedName], column: Any) -> DataFrame:
    from pandas import DataFrame

    types = dict.fromkeys(MappedName._fields, "string") | {"gene_id": "Int64", "tax_id": "Int64"}
    return DataFrame(rows, getattr(column, "index", column), list(types), dtype=object).astype(types)
