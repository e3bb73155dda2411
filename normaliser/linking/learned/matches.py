"""Looks up every form of a name, and gathers the genes found into concepts.

A concept is a gene whatever its species: a human gene with its orthologues, or a gene that has no human orthologue.
"""

import re
from collections.abc import Iterable, Mapping, Sequence
from enum import IntEnum
from operator import itemgetter
from typing import NamedTuple

from es_mappings.keys import FILLER_WORDS, all_keys, name_key, name_tokens, word_key
from indexer.lexicon import COLUMNS, Entry, Gene
from normaliser.families import find_family
from normaliser.linking.learned.catalogue import LENDERS, Catalogue
from normaliser.linking.learned.forms import Change, Form, close_forms, loose_forms
from normaliser.tuples import new
from species.mentions import HUMAN

AS_WRITTEN, OTHER_CASE, SAME_KEY, SAME_WORDS = range(4)
LARGEST_FAMILY = 30
_WORD = re.compile("[a-z]{5}")
_COLUMN_COSTS = dict(zip(COLUMNS, (0, 0.02, 0, 0.08, 0.02, 0.02, 0.12, 0.1, 0.05, 0.3), strict=True))
_CLOSENESS_COSTS = (0, 0.03, 0.07, 0.15)
_CHANGE_COSTS = (0, 0.12, 0.1, 0.08, 0.12, 0.18, 0.02, 0.2, 0, 0.3, 0.35, 0.1, 0.4, 0.45, 0.4, 0.45, 0.6)
_EXTRA_WORD_COST = 0.05
_SYMBOL_CHANGES = (Change.FAMILY_MEMBER, Change.MICRO_RNA)
MOST_SEARCH_HITS = 30
MOST_LONGER_NAMES = 12
_CLAUSES = re.compile(r"[()]|, | isoform | variant ")
# A name with one of these added is another gene's: "retinoblastoma-associated protein" is E2F1 and not RB1.
_RELATION_WORDS = """
activated activating activator adaptor antisense associated binding converting dependent induced inducible inhibitor
interacting ligand like pseudogene receptor regulated regulator regulatory related releasing substrate
"""
_RELATIONS = frozenset(_RELATION_WORDS.split())
# With no match of this quality, a name is searched for.
GOOD_MATCH = 0.7


class Effort(IntEnum):
    EXACT = 0
    GUESS = 1
    SEARCH = 2


class Request(NamedTuple):
    """A name, and the taxa to search besides the `LENDERS`."""

    name: str
    taxa: tuple[int, ...]
    effort: Effort = Effort.SEARCH


class Match(NamedTuple):
    quality: float
    change: Change
    closeness: int
    entry: Entry


class Concept(NamedTuple):
    """`matches` has the best match in each taxon, the very best first."""

    gene: Gene
    matches: dict[int, Match]

    @property
    def clade(self) -> int:
        """Concepts compete within a clade; between clades, the species decides. Human and rodents are one."""
        return HUMAN if self.gene.tax_id in LENDERS else self.gene.tax_id


def find_concepts(requests: Sequence[Request], catalogue: Catalogue) -> dict[Request, list[Concept]]:
    forms = {request: close_forms(request.name) for request in requests}
    matches = _match(forms, catalogue)
    guesses = {request: _guesses(own[-1].text, matches[request]) for request, own in forms.items() if request.effort}
    for request, more in _match(guesses, catalogue).items():
        matches[request] += more
    unmatched = [
        r
        for r in guesses
        if r.effort is Effort.SEARCH
        and _is_wordy(forms[r][-1].text)
        and all(m.quality < GOOD_MATCH for m in matches[r])
    ]
    for request, more in zip(unmatched, _search([forms[r][-1].text for r in unmatched], catalogue), strict=True):
        matches[request] += more
    entries = [match.entry for own in matches.values() for match in own]
    orthologs = catalogue.orthologs(entry.gene_id for entry in entries if entry.tax_id != HUMAN)
    humans = {gene: [o.gene_id for o in others if o.tax_id == HUMAN] for gene, others in orthologs.items()}
    needed = [entry.gene_id for entry in entries if len(humans.get(entry.gene_id, ())) != 1]
    genes = catalogue.genes([*needed, *(human for own in humans.values() for human in own)])
    return {request: _gather(own, humans, genes) for request, own in matches.items()}


def _guesses(bare: str, found: Sequence[Match]) -> list[Form]:
    """Nothing if the name is known. If it is only an alias, it may still lack the number of a gene's own name."""
    known = [match for match in found if match.entry.tax_id == HUMAN]
    if columns := {match.entry.column for match in known if match.closeness < SAME_WORDS or " " in bare}:
        is_stem = columns <= {"synonym", "other_designation"} and not bare[-1].isdigit()
        return [Form(f"{bare} 1", Change.FIRST_OF_SERIES)] if is_stem else []
    family = find_family(bare)
    symbols = family.symbols if family and len(family.symbols) <= LARGEST_FAMILY else ()
    return loose_forms(bare) + [Form(symbol, Change.FAMILY_MEMBER) for symbol in symbols]


def _is_wordy(name: str) -> bool:
    return bool(_WORD.search(name))


def _search(names: Sequence[str], catalogue: Catalogue) -> list[list[Match]]:
    """Human names that hold all the words of each name, as "hepcidin antimicrobial peptide" holds "hepcidin"."""
    words = [[word for word in name_tokens(name) if word not in FILLER_WORDS] for name in names]
    hits = catalogue.lexicon.search([(" ".join(own), HUMAN) for own in words], MOST_SEARCH_HITS) if names else []
    return [
        _clauses(name, entries) + _longer_names({*own}, entries[:MOST_LONGER_NAMES])
        for name, own, entries in zip(names, words, hits, strict=True)
    ]


def _clauses(name: str, entries: Sequence[Entry]) -> list[Match]:
    """A clause may be a name of its own: "sialophorin (leukosialin, CD43)"."""
    key = word_key(name)
    return [
        _found(entry, Change.CLAUSE, 0)
        for entry in entries
        if len(clauses := _CLAUSES.split(entry.name)) > 1 and key in map(word_key, clauses)
    ]


def _longer_names(words: set[str], entries: Sequence[Entry]) -> list[Match]:
    extras = [{*name_tokens(entry.name)} - FILLER_WORDS - words for entry in entries]
    most = min(min(map(len, extras), default=0) + 1, len(words) + 2)
    return [
        _found(entry, Change.PART_OF_NAME, len(extra))
        for entry, extra in zip(entries, extras, strict=True)
        if len(extra) <= most and _RELATIONS.isdisjoint(extra)
    ]


def _found(entry: Entry, change: Change, extra_words: int) -> Match:
    cost = _CHANGE_COSTS[change] + _CLOSENESS_COSTS[SAME_WORDS] + _COLUMN_COSTS[entry.column] / 2
    return Match(1 - cost - _EXTRA_WORD_COST * extra_words, change, SAME_WORDS, entry)


def _keys(forms: Iterable[Form]) -> list[tuple[str, Change, str, int]]:
    """Each form's keys, and how close a name is that has only that key. Bcl-x is less like BCL10 than like BclX."""
    keys = []
    for text, change in forms:
        if change in _SYMBOL_CHANGES:
            keys.append((text, change, name_key(text), SAME_KEY))
            continue
        key, plain, words = all_keys(text)
        if key != plain:
            keys.append((text, change, key, SAME_WORDS))
        keys.append((text, change, plain, SAME_KEY))
        if words and not (text.isupper() and text.isalnum()):
            keys.append((text, change, words, SAME_WORDS))
    return keys


def _match(forms: Mapping[Request, Iterable[Form]], catalogue: Catalogue) -> dict[Request, list[Match]]:
    asked = {request: _keys(own) for request, own in forms.items()}
    lent = catalogue.entries([key for own in asked.values() for _, _, key, _ in own])
    further = {key for request, own in asked.items() if request.taxa for _, _, key, _ in own}
    others = catalogue.lexicon.lookup(further, {t for request in asked for t in request.taxa}) if further else {}
    found: dict[Request, list[Match]] = {}
    for request, own in asked.items():
        found[request] = matches = []
        taxa = request.taxa
        for text, change, key, by_key in own:
            entries = lent[key]
            if taxa and key in others:
                entries = entries + [entry for entry in others[key] if entry.tax_id in taxa]
            if not entries:
                continue
            if change is Change.FAMILY_MEMBER:
                entries = [entry for entry in entries if entry.name == text and "symbol" in entry.column]
            lower, best = text.lower(), 1 - _CHANGE_COSTS[change]
            for entry in entries:
                name, _, _, column = entry
                closeness = AS_WRITTEN if name == text else OTHER_CASE if name.lower() == lower else by_key
                quality = best - _CLOSENESS_COSTS[closeness] - _COLUMN_COSTS[column]
                matches.append(new(Match, (quality, change, closeness, entry)))
    return found


def _gather(matches: list[Match], humans: Mapping[int, list[int]], genes: Mapping[int, Gene]) -> list[Concept]:
    if not matches:
        return []
    matches.sort(key=itemgetter(0), reverse=True)
    concepts: dict[int, Concept] = {}
    orphans = []
    for match in matches:
        _, tax_id, gene_id, _ = match.entry
        if tax_id != HUMAN and (choices := humans[gene_id]):
            gene_id = choices[0] if len(choices) == 1 else _closest(genes.get(gene_id), choices, matches, genes)
        if gene := genes.get(gene_id):
            if gene.tax_id != HUMAN:
                orphans.append((gene, match))
            elif gene_id in concepts:
                concepts[gene_id].matches.setdefault(tax_id, match)
            else:
                concepts[gene_id] = new(Concept, (gene, {tax_id: match}))
    # A rodent gene that the orthologue table lacks goes with the gene of the same symbol.
    by_symbol = {concept.gene.symbol.lower(): concept for concept in concepts.values()} if orphans else {}
    for gene, match in orphans:
        concept = by_symbol.get(gene.symbol.lower()) if gene.tax_id in LENDERS else None
        if concept is None:
            concept = concepts.setdefault(gene.gene_id, Concept(gene, {}))
            if gene.tax_id in LENDERS:
                by_symbol[gene.symbol.lower()] = concept
        concept.matches.setdefault(gene.tax_id, match)
    return list(concepts.values())


def _closest(gene: Gene | None, choices: list[int], matches: list[Match], genes: Mapping[int, Gene]) -> int:
    """Of several human orthologues: the one with the same symbol, one that the name also matched, the best known."""
    symbol, matched = gene.symbol.upper() if gene else "", {match.entry.gene_id for match in matches}
    known = [genes[choice] for choice in choices if choice in genes]
    best = min(known, key=lambda g: (g.symbol != symbol, g.gene_id not in matched, -g.publications), default=None)
    return best.gene_id if best else choices[0]
