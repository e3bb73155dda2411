"""Which of the genes that bear a name it means: a symbol beats a former symbol, which beats an alias."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from es_mappings.keys import plain_key
from es_mappings.rules import GREEK
from indexer.lexicon import Entry, Gene
from normaliser.lookup.answers import Answer, Candidate
from normaliser.tuples import new

MATCH_BY_COLUMN = {
    "authority_symbol": "symbol",
    "symbol": "symbol",
    "user": "user_synonym",
    "previous_symbol": "former_symbol",
    "authority_name": "full_name",
    "description": "full_name",
    "synonym": "alias",
    "other_designation": "alias",
    "locus_tag": "identifier",
    "xref": "identifier",
}
_BY_AUTHORITY = ("symbol", "user_synonym", "identifier", "full_name", "other_symbol", "former_symbol", "alias")
# From the best to the worst. The pairs of one line tie. Only symbols are told apart by case, as the fly's dl and Dl.
_GRADES = (
    [("symbol", "exact")],
    [("symbol", "case")],
    *([(match, "exact"), (match, "case")] for match in _BY_AUTHORITY[1:-1]),
    [("symbol", "punctuation")],
    [("alias", "exact"), ("alias", "case")],
    *([(match, "punctuation")] for match in _BY_AUTHORITY[1:]),
    *([(match, spelling)] for spelling in ("greek", "numerals", "words") for match in _BY_AUTHORITY),
)
GRADE = {pair: grade for grade, pairs in enumerate(_GRADES) for pair in pairs}
LAST_SYMBOL = GRADE["symbol", "case"]
LAST_CERTAIN = GRADE["full_name", "case"]
ALIAS = GRADE["alias", "case"]
LAST_CLOSE = GRADE["alias", "punctuation"]
LAST_RIVAL = GRADE["alias", "greek"]

# A beaten gene still makes a name ambiguous if it has this many times the winner's papers: SIP1 was the symbol of
# GEMIN2, yet most who write it mean ZEB2. The floor keeps small counts from deciding.
RIVAL_PAPERS, FEWEST_PAPERS = 2, 10
# Such records inherit the aliases of a real gene, as POU5F1's pseudogenes do with OCT4.
MINOR_GENE_TYPES = frozenset({"pseudo", "unknown", "biological-region"})

NO_GENE = "no gene of the species has this name"
_WORDS = {
    "symbol": "the symbol",
    "user_synonym": "your synonym",
    "identifier": "an identifier",
    "full_name": "the full name",
    "other_symbol": "another source's symbol",
    "former_symbol": "a former symbol",
    "alias": "an alias",
}
_SPELLING_WORDS = {
    "exact": "",
    "case": " (other case)",
    "punctuation": " (other punctuation)",
    "greek": " (a Greek letter for a Latin one)",
    "numerals": " (other numerals)",
    "words": " (other wording)",
}
_SPELLED_GREEK = str.maketrans({character: greek.word for greek in GREEK for character in greek.characters})
_PUNCTUATION = re.compile(r"[\W_]+")
_ASCII_PUNCTUATION = bytes(code for code in range(128) if not chr(code).isalnum())


class Match(NamedTuple):
    """`papers` are the gene's own, or its human orthologue's."""

    grade: int
    gene: Gene
    entry: Entry
    match: str
    spelling: str
    papers: int
    via: int | None = None

    def candidate(self) -> Candidate:
        _, gene, entry, match, spelling, _, via = self
        return new(Candidate, (*gene[:5], entry.name, entry.column, match, spelling, via))

    def __str__(self) -> str:
        lent = "" if self.via is None else "the human orthologue of "
        return f"{_WORDS[self.match]} of {lent}{self.gene.symbol}{_SPELLING_WORDS[self.spelling]}"


def bare_candidate(gene: Gene, name: str, column: str, match: str) -> Candidate:
    """A gene that was reached by its ID or as a family's member, where spelling does not count."""
    return new(Candidate, (*gene[:5], name, column, match, "exact", None))


def grade_entry(name: str, entry: Entry, gene: Gene, spelling: str | None = None) -> Match:
    match = MATCH_BY_COLUMN[entry.column]
    if match == "symbol" and entry.name != gene.symbol:
        # NCBI calls the mitochondrial genes of all species alike: its COX2 was never the official symbol of MT-CO2.
        match = "alias" if gene.chromosome == "MT" else "other_symbol"
    spelling = spelling or ("exact" if name == entry.name else _spelling(name, entry.name))
    return new(Match, (GRADE[match, spelling], gene, entry, match, spelling, gene.publications, None))


def decide(name: str, matches: Sequence[Match], chromosome: str | None = None) -> Answer:
    """`matches` has one for each gene."""
    if not matches:
        return Answer(name, "not_found", (), NO_GENE)
    if len(matches) == 1 and chromosome is None:
        return new(Answer, (name, "matched", (matches[0].candidate(),), str(matches[0]), None, None, None))
    ranked = sorted(matches, key=_order)
    running, reason = _contest(name, ranked)
    if chromosome is not None:
        running, reason = _use_chromosome(name, ranked, running, reason, chromosome)
    genes = tuple([match.candidate() for match in running + [m for m in ranked if m not in running]])
    return Answer(name, "matched" if len(running) == 1 else "ambiguous", genes, reason)


def _contest(name: str, ranked: Sequence[Match]) -> tuple[list[Match], str]:
    """The genes left in the running, and why."""
    best, *others = ranked
    tied = [match for match in others if match.grade == best.grade and _standing(match) == _standing(best)]
    if tied and best.match == "former_symbol" and _carries(best, name) and not any(_carries(m, name) for m in tied):
        return [best], f"{best}, the only one whose symbol still begins with it"
    if tied:
        return [best, *tied], f"{_WORDS[best.match]} of {len(tied) + 1} genes"
    if best.grade > LAST_CERTAIN:
        least = RIVAL_PAPERS * max(best.papers, FEWEST_PAPERS)
        if rivals := [m for m in others if m.grade <= LAST_RIVAL and m.papers > least]:
            return [best, *rivals], f"{best}, but {rivals[0]}, which has many more papers"
    if others and others[0].grade == best.grade and _is_minor(others[0]):
        return [best], f"{best}, which beats a pseudogene or uncharacterised locus"
    return [best], f"{best}, which beats {others[0]}" if others else str(best)


def _use_chromosome(
    name: str, ranked: Sequence[Match], running: list[Match], reason: str, chromosome: str
) -> tuple[list[Match], str]:
    there = [match for match in ranked if chromosome in match.gene.chromosome.upper().split("|")]
    unplaced = [match for match in running if not match.gene.chromosome]
    if not there:
        return running, f"{reason}; not {'known to be ' if unplaced else ''}on chromosome {chromosome}"
    left, why = _contest(name, there)
    # Neither an official symbol nor a gene of unknown place is overruled by a hint.
    spared = [m for m in running if m not in there and (m in unplaced or m.grade <= LAST_SYMBOL < left[0].grade)]
    if spared:
        return left + spared, f"{why} on chromosome {chromosome}, but also {spared[0]}"
    return left, f"{why}, on chromosome {chromosome}"


def _standing(match: Match) -> tuple[int, bool, bool, bool]:
    unofficial = match.match == "symbol" and match.entry.column != "authority_symbol"
    return match.grade, unofficial, match.via is not None, _is_minor(match)


def _order(match: Match) -> tuple[tuple[int, bool, bool, bool], bool, int, int]:
    renamed = match.match == "former_symbol" and not _carries(match, match.entry.name)
    return _standing(match), renamed, -match.papers, match.gene.gene_id


def _is_minor(match: Match) -> bool:
    return match.gene.gene_type in MINOR_GENE_TYPES


def _carries(match: Match, name: str) -> bool:
    """QARS lives on in QARS1, and not in EPRS1."""
    symbol = match.gene.symbol.upper()
    return symbol[:-1] == name.upper() and symbol[-1] == "1"


def _spelling(name: str, other: str) -> str:
    """How two names that share a key differ."""
    if name.lower() == other.lower():
        return "case"
    if _letters(name) == _letters(other):
        return "punctuation"
    return "greek" if plain_key(name) == plain_key(other) else "numerals"


def _letters(name: str) -> bytes:
    if name.isascii():
        return name.encode().translate(None, _ASCII_PUNCTUATION).lower()
    return _PUNCTUATION.sub("", name.translate(_SPELLED_GREEK)).lower().encode()
