"""The lexicon that ships with genepin. The CREDITS.md beside the licence says where it came from."""

from dataclasses import replace
from pathlib import Path

from indexer.files import SourceFile

FOLDER = Path(__file__).parent
TAXONOMY_FILES = (FOLDER / "names.dmp.gz", FOLDER / "nodes.dmp.gz", FOLDER / "taxonomy_2024.tsv.gz")

# The starter is not an NCBI release, and its rows carry no dates. These are the dates of its symbols.
_HOMOLOGUES_ONLY = (3702, 6239, 7955, 8364, 9031, 9544, 9598, 9615, 9823, 9913, 10116, 284812, 559292)
_DATES_BY_TAXON = {9606: "2026-06", 10090: "2026-06", 7227: "2016", 511145: "2026"}
_DATES_BY_TAXON |= dict.fromkeys(_HOMOLOGUES_ONLY, "2019-2022")
_DATES_BY_FILE = {
    "gene_info.gz": "2016-2026",
    "previous_symbols.gz": "",
    "gene_orthologs.gz": "2019-2022",
    "gene_publications.gz": "2022",
    "names.dmp.gz": "2013",
    "nodes.dmp.gz": "2013",
    "taxonomy_2024.tsv.gz": "2024-09",
}


def starter_sources() -> list[SourceFile]:
    return [
        replace(SourceFile.recognise(FOLDER / name), name=f"starter/{name}", date=date, dates=_DATES_BY_TAXON)
        for name, date in _DATES_BY_FILE.items()
    ]
