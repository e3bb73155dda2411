"""Which of NCBI's files an index of some species needs, and getting them."""

import gzip
import tarfile
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from functools import cache
from io import TextIOWrapper
from pathlib import Path

import httpx
import numpy as np
from filelock import FileLock

from indexer.fetching import fetch
from indexer.lexicon import LexiconError
from indexer.progress import Progress, silent
from species.sources import NAME_CLASSES
from species.words import COMMON_NAMES, REFERENCE_STRAINS, USUAL_SPECIES

NCBI = "https://ftp.ncbi.nlm.nih.gov"
TAXONOMY = "pub/taxonomy/taxdump.tar.gz"
ALL_GENES = "gene/DATA/gene_info.gz"
SIDE_FILES = ("gene/DATA/gene_orthologs.gz", "gene/DATA/gene2pubmed.gz", "gene/DATA/gene_history.gz")
# The taxa that have a file of their own. Any other is cut from the file of all genes.
OWN_FILES = {
    9606: "Mammalia/Homo_sapiens",
    10090: "Mammalia/Mus_musculus",
    10116: "Mammalia/Rattus_norvegicus",
    9913: "Mammalia/Bos_taurus",
    9823: "Mammalia/Sus_scrofa",
    9615: "Mammalia/Canis_familiaris",
    9598: "Mammalia/Pan_troglodytes",
    40674: "Mammalia/All_Mammalia",
    7955: "Non-mammalian_vertebrates/Danio_rerio",
    9031: "Non-mammalian_vertebrates/Gallus_gallus",
    8355: "Non-mammalian_vertebrates/Xenopus_laevis",
    8364: "Non-mammalian_vertebrates/Xenopus_tropicalis",
    7227: "Invertebrates/Drosophila_melanogaster",
    6239: "Invertebrates/Caenorhabditis_elegans",
    7165: "Invertebrates/Anopheles_gambiae",
    559292: "Fungi/Saccharomyces_cerevisiae",
    3702: "Plants/Arabidopsis_thaliana",
    39947: "Plants/Oryza_sativa",
    4577: "Plants/Zea_mays",
    3055: "Plants/Chlamydomonas_reinhardtii",
    5833: "Protozoa/Plasmodium_falciparum",
    511145: "Archaea_Bacteria/Escherichia_coli_str._K-12_substr._MG1655",
    208964: "Archaea_Bacteria/Pseudomonas_aeruginosa_PAO1",
    10239: "Viruses/All_Viruses",
}


def download(folder: Path, species: Sequence[str], base_url: str = NCBI, progress: Progress = silent) -> list[Path]:
    """The files for `index build` or `index update`. No species means all, and a higher taxon means all below it."""
    folder.mkdir(parents=True, exist_ok=True)
    client = httpx.Client(headers={"Accept-Encoding": "identity"}, timeout=60, follow_redirects=True)
    with FileLock(folder / ".lock"), client:

        def get(path: str, prefix: str = "") -> Path:
            target = folder / f"{prefix}{path.rpartition('/')[2]}"
            return fetch(client, f"{base_url.rstrip('/')}/{path}", target, progress, has_md5=path == TAXONOMY)

        taxonomy = get(TAXONOMY)
        chosen = {_tax_id(name, taxonomy): name for name in species}
        own = {tax_id: OWN_FILES.get(REFERENCE_STRAINS.get(tax_id, tax_id)) for tax_id in chosen}
        genes = [get(f"gene/DATA/GENE_INFO/{name}.gene_info.gz") for name in dict.fromkeys(own.values()) if name]
        if not chosen:
            genes.append(get(ALL_GENES))
        elif others := {tax_id: name for tax_id, name in chosen.items() if not own[tax_id]}:
            parents = _parents(taxonomy, others)
            # Hidden, so that `index build FOLDER/*` takes only the chosen species.
            genes += _cut(get(ALL_GENES, prefix="."), others, parents, progress)
        return [*genes, taxonomy, *map(get, SIDE_FILES)]


def _tax_id(species: str, taxonomy: Path) -> int:
    name = " ".join(species.lower().replace("_", " ").split())
    if name.isdecimal():
        return int(name)
    if known := _usual_names().get(" ".join(name.replace(".", " ").split())):
        return known
    rows = _dump_rows(taxonomy, "names.dmp")
    meanings = sorted({int(row[0]) for row in rows if row[1].lower() == name and row[3] in NAME_CLASSES})
    if len(meanings) > 1:
        raise LexiconError(f"{species!r} names several taxa; give one of the TaxIDs {', '.join(map(str, meanings))}")
    if not meanings:
        raise LexiconError(f"NCBI's taxonomy has no species {species!r}; give its scientific name or its TaxID")
    return meanings[0]


def _usual_names() -> dict[str, int]:
    names = {genus.lower(): tax_id for genus, tax_id in USUAL_SPECIES.items()}
    for tax_id, path in OWN_FILES.items():
        genus, epithet, *strain = path.partition("/")[2].lower().split("_")
        if genus != "all" and not strain:
            names |= dict.fromkeys((f"{genus} {epithet}", f"{genus[0]} {epithet}"), tax_id)
    return names | COMMON_NAMES


def _parents(taxonomy: Path, chosen: dict[int, str]) -> Sequence[int]:
    """Each TaxID's parent, or 0 if there is no such taxon."""
    nodes = np.fromiter(((int(row[0]), int(row[1])) for row in _dump_rows(taxonomy, "nodes.dmp")), (np.int32, 2))
    parents = np.zeros(nodes.max() + 1, np.int32)
    parents[nodes[:, 0]] = nodes[:, 1]
    if unknown := [tax_id for tax_id in chosen if tax_id >= len(parents) or not parents[tax_id]]:
        raise LexiconError(f"NCBI's taxonomy has no TaxID {unknown[0]}")
    return parents.data


def _cut(whole: Path, chosen: dict[int, str], parents: Sequence[int], progress: Progress) -> list[Path]:
    """A gene_info file for each chosen taxon, with the rows of its strains and of all else below it."""
    drafts = {tax_id: whole.with_name(f".taxon_{tax_id}.gene_info.gz") for tax_id in chosen}
    owners = cache(lambda field: _lineage(int(field), parents) & chosen.keys())
    found: set[int] = set()
    size = whole.stat().st_size
    with ExitStack() as opened:
        stored = opened.enter_context(whole.open("rb"))
        # With no time stamp in it, the same rows give the same file, and so the same fingerprint of the index.
        files = {t: opened.enter_context(gzip.GzipFile(draft, "wb", 6, mtime=0)) for t, draft in drafts.items()}
        for number, line in enumerate(opened.enter_context(gzip.open(stored))):
            field = line.partition(b"\t")[0]
            for tax_id in owners(field) if field.isdigit() else chosen:
                files[tax_id].write(line)
                if field.isdigit() and b"\tNEWENTRY\t" not in line:
                    found.add(tax_id)
            if not number % 65536:
                progress("Picking out the species", stored.tell(), size)
    if empty := [name for tax_id, name in chosen.items() if tax_id not in found]:
        raise LexiconError(f"NCBI Gene has no genes of {empty[0]!r}")
    return [draft.replace(draft.with_name(draft.name[1:])) for draft in drafts.values()]


def _lineage(tax_id: int, parents: Sequence[int]) -> set[int]:
    lineage = set()
    while tax_id not in lineage:
        lineage.add(tax_id)
        tax_id = parents[tax_id] if tax_id < len(parents) else 0
    return lineage


def _dump_rows(taxonomy: Path, member: str) -> Iterator[list[str]]:
    try:
        with tarfile.open(taxonomy) as archive:
            if content := archive.extractfile(member):
                yield from (line.rstrip("\t|\n").split("\t|\t") for line in TextIOWrapper(content, encoding="utf-8"))
    except (KeyError, tarfile.TarError):
        raise LexiconError(f"{taxonomy}: not NCBI's taxonomy, since it has no {member}") from None
