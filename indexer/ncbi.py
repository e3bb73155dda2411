"""Readers of NCBI Gene's tables. Fields are split at tabs and nothing else: `nan`, `#` and quotes occur in names."""

from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from indexer.files import SourceFile
from indexer.lexicon import Gene, Retirement
from indexer.progress import Progress

ID_DIGITS = 12
# These repeat another cross-reference, or the symbol.
_REDUNDANT_XREFS = frozenset({"AllianceGenome", "IMGT/GENE-DB"})


class GeneRow(NamedTuple):
    """`names` gives each distinct name the most authoritative column that holds it. `date` is empty if unknown."""

    gene: Gene
    names: dict[str, str]
    date: str


def read_gene_info(source: SourceFile, progress: Progress) -> Iterator[GeneRow]:
    for fields, (tax_id, gene_id) in _gene_rows(source, progress):
        fields = ["" if field == "-" else field for field in fields[2:15]]
        symbol, locus_tag, synonyms, xrefs, chromosome, location, description, gene_type = fields[:8]
        authority_symbol, authority_name, _, designations, day = fields[8:]
        names = dict.fromkeys(map(_accession, xrefs.split("|")), "xref")
        names[locus_tag] = "locus_tag"
        names |= dict.fromkeys(map(str.strip, designations.split("|")), "other_designation")
        names |= dict.fromkeys(map(str.strip, synonyms.split("|")), "synonym")
        names[description] = "description"
        names[authority_name] = "authority_name"
        names[symbol] = "symbol"
        names[authority_symbol] = "authority_symbol"
        names.pop("", None)
        gene = Gene(gene_id, tax_id, authority_symbol or symbol, description, chromosome, location, gene_type, 0)
        yield GeneRow(gene, names, _iso_date(day) or source.dates.get(tax_id, ""))


def read_symbols(source: SourceFile, progress: Progress) -> Iterator[tuple[int, int, set[str], str]]:
    """Only the TaxID, Gene ID, symbols and date of each row of gene_info, which is several times quicker."""
    for fields, (tax_id, gene_id) in _gene_rows(source, progress):
        date = _iso_date(fields[14]) or source.dates.get(tax_id, "")
        yield tax_id, gene_id, {fields[2], fields[10]} - {"-", ""}, date


def read_gene2pubmed(source: SourceFile, progress: Progress) -> Iterator[tuple[int, int]]:
    """A Gene ID and a count of papers for each run of rows. The PMIDs themselves are never kept."""
    for gene_id, run in groupby(ids[0] for _, ids in _rows(source, progress, 3, (1,))):
        yield gene_id, sum(1 for _ in run)


def read_publications(source: SourceFile, progress: Progress) -> Iterator[tuple[int, int]]:
    for _, (gene_id, papers) in _rows(source, progress, 2, (0, 1)):
        yield gene_id, papers


def read_previous_symbols(source: SourceFile, progress: Progress) -> Iterator[tuple[int, str]]:
    for fields, (gene_id,) in _rows(source, progress, 2, (0,)):
        yield gene_id, fields[1]


def read_orthologs(source: SourceFile, progress: Progress) -> Iterator[list[int]]:
    """The TaxID and Gene ID of one gene, then of the other."""
    for fields, ids in _rows(source, progress, 5, (0, 1, 3, 4)):
        if fields[2] == "Ortholog":
            yield ids


def read_history(source: SourceFile, progress: Progress) -> Iterator[Retirement]:
    for fields, (tax_id, successor, gene_id) in _rows(source, progress, 5, (0, 1, 2)):
        yield Retirement(gene_id, tax_id, "" if fields[3] == "-" else fields[3], successor or None)


def _gene_rows(source: SourceFile, progress: Progress) -> Iterator[tuple[list[str], list[int]]]:
    """NEWENTRY is a placeholder, and biological regions (enhancers and the like) are most of the human file."""
    for fields, ids in _rows(source, progress, 15, (0, 1)):
        if fields[2] != "NEWENTRY" and fields[9] != "biological-region":
            yield fields, ids


def _iso_date(day: str) -> str:
    return f"{day[:4]}-{day[4:6]}-{day[6:]}" if len(day) == 8 and day.isdigit() else ""


def _accession(xref: str) -> str:
    """As people write it: ENSG00000121410 without its database, HGNC:5 with it once, and MIM:138670 as it is."""
    database, _, accession = xref.partition(":")
    if database in _REDUNDANT_XREFS:
        return ""
    return xref if accession.isdigit() else accession


def _rows(
    source: SourceFile, progress: Progress, width: int, id_columns: tuple[int, ...]
) -> Iterator[tuple[list[str], list[int]]]:
    """The fields of each row, and the numbers in `id_columns`. A retired gene with no successor gives 0."""
    for number, line in source.lines(progress):
        if number <= source.header or line[0] == "#" or line.isspace():
            continue
        fields = list(map(str.strip, line.split("\t")))
        if len(fields) < width:
            raise source.fault(number, f"{len(fields)} of the {width} columns of {source.kind}; is the file cut short?")
        if source.kind == "gene_info" and not fields[14].isdigit() and any(map(_iso_date, fields[15:])):
            raise source.fault(number, "the date is past its column; does a name hold a tab?")
        ids = []
        for column in id_columns:
            if (field := fields[column]).isdecimal() and len(field) <= ID_DIGITS:
                ids.append(int(field))
            elif source.kind == "gene_history" and column == 1 and field in ("-", ""):
                ids.append(0)
            else:
                raise source.fault(number, f"{field[:40]!r} is not an ID")
        yield fields, ids
