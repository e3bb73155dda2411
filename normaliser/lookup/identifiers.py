"""Gene IDs, current or retired, and other databases' accessions."""

import re
from collections.abc import Collection, Mapping

from es_mappings.keys import name_key
from indexer.lexicon import Gene, Lexicon, Retirement
from normaliser.lookup.answers import Answer
from normaliser.lookup.ranking import bare_candidate

# A column of IDs with gaps comes back from pandas as 7157.0.
_GENE_ID = re.compile(
    r"(?:(?:ncbi[ _]?gene|entrez[ _]?(?:gene)?|gene)?[ _]?(?:id)?: ?|LOC)?([0-9]{1,12})(?:\.0+)?", re.I
)
_ACCESSION = re.compile(
    r"(?:ensembl:)?(?P<ensembl>ENS[A-Z]{0,4}G[0-9]{11})(?:\.[0-9]+)?(?:_PAR_Y)?"
    r"|(?:HGNC:|MGI:|O(?=MIM))?(?P<numbered>(?:HGNC|MGI|RGD|MIM): ?[0-9]+)"
    r"|(?:[a-z]+:)?(?P<other>FBgn[0-9]+|WBGene[0-9]+|ZDB-GENE-[0-9-]+|XB-GENE-[0-9]+|S[0-9]{9})",
    re.IGNORECASE,
)
LONGEST_HISTORY = 10


def parse_gene_id(text: str) -> int | None:
    found = _GENE_ID.fullmatch(text)
    return int(found[1]) if found else None


def parse_accession(text: str) -> str | None:
    """As the lexicon spells it: an Ensembl ID loses its version, and HGNC:HGNC:5 one prefix."""
    found = _ACCESSION.fullmatch(text)
    return found["ensembl"] or found["numbered"] or found["other"] if found else None


def answer_gene_ids(lexicon: Lexicon, gene_ids: Mapping[str, int]) -> dict[str, Answer]:
    genes = lexicon.genes(set(gene_ids.values()))
    history: dict[int, Retirement] = {}
    unknown = set(gene_ids.values()) - genes.keys()
    for _ in range(LONGEST_HISTORY):
        if not unknown:
            break
        retired = lexicon.retired(unknown)
        history |= retired
        successors = {retirement.replaced_by for retirement in retired.values() if retirement.replaced_by}
        genes |= lexicon.genes(successors)
        unknown = successors - genes.keys() - history.keys()
    return {text: _follow(text, gene_id, genes, history) for text, gene_id in gene_ids.items()}


def answer_accessions(lexicon: Lexicon, accessions: Mapping[str, str], tax_ids: Collection[int]) -> dict[str, Answer]:
    keys = {text: name_key(accession) for text, accession in accessions.items()}
    entries = lexicon.lookup(set(keys.values()), tax_ids)
    genes = lexicon.genes({entry.gene_id for listed in entries.values() for entry in listed})
    answers = {}
    for text, key in keys.items():
        bearers = {entry.gene_id: entry for entry in entries.get(key, ())}
        ordered = sorted(bearers, key=lambda gene_id: (-genes[gene_id].publications, gene_id))
        found = tuple(bare_candidate(genes[i], bearers[i].name, bearers[i].column, "identifier") for i in ordered)
        if len(found) == 1:
            answers[text] = Answer(text, "matched", found, f"an identifier of {found[0].symbol}")
        elif found:
            answers[text] = Answer(text, "ambiguous", found, f"an identifier of {len(found)} genes")
        else:
            answers[text] = Answer(text, "not_found", (), "no gene of the index has this identifier")
    return answers


def _follow(text: str, gene_id: int, genes: Mapping[int, Gene], history: Mapping[int, Retirement]) -> Answer:
    current = gene_id
    for _ in range(LONGEST_HISTORY):
        if current in genes or current not in history:
            break
        if (successor := history[current].replaced_by) is None:
            return Answer(text, "not_found", (), "a Gene ID that was withdrawn, with no replacement")
        current = successor
    if current not in genes:
        retired = f"a retired Gene ID, replaced by {current}, which is not in the index"
        return Answer(text, "not_found", (), retired if current != gene_id else "not a current Gene ID of the index")
    gene = genes[current]
    found = (bare_candidate(gene, str(gene_id), "gene_id", "gene_id"),)
    if current == gene_id:
        return Answer(text, "matched", found, f"the Gene ID of {gene.symbol}")
    return Answer(text, "matched", found, f"a retired Gene ID, replaced by {current} ({gene.symbol})", "retired_id")
