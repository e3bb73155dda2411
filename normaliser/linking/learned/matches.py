"""Looks up every form of a name, and gathers the genes found into concepts.

A concept is a gene whatever its species: a human gene with its orthologues, or a gene that has no human orthologue.
"""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from es_mappings.keys import name_key, plain_key, word_key
from indexer.lexicon import COLUMNS, Entry, Gene
from normaliser.families import find_family
from normaliser.linking.learned.catalogue import LENDERS, Catalogue
from normaliser.linking.learned.forms import Change, Form, close_forms, loose_forms
from species.mentions import HUMAN

AS_WRITTEN, OTHER_CASE, SAME_KEY, SAME_WORDS = range(4)
LARGEST_FAMILY = 30
_COLUMN_COSTS = dict(zip(COLUMNS, (0, 0.02, 0, 0.08, 0.02, 0.02, 0.12, 0.1, 0.05, 0.3), strict=True))
_CLOSENESS_COSTS = (0, 0.03, 0.07, 0.15)
_CHANGE_COSTS = (0, 0.12, 0.1, 0.08, 0.12, 0.18, 0.02, 0.2, 0.3, 0.35, 0.4, 0.45, 0.4, 0.45, 0.6)


class Request(NamedTuple):
    """A name, and the taxa to search besides the `LENDERS`."""

    name: str
    taxa: tuple[int, ...]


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
    guesses = {request: _guesses(own[-1].text, matches[request]) for request, own in forms.items()}
    for request, more in _match(guesses, catalogue).items():
        matches[request] += more
    entries = [match.entry for own in matches.values() for match in own]
    orthologs = catalogue.orthologs(entry.gene_id for entry in entries if entry.tax_id != HUMAN)
    humans = {gene: [o.gene_id for o in others if o.tax_id == HUMAN] for gene, others in orthologs.items()}
    needed = [entry.gene_id for entry in entries if len(humans.get(entry.gene_id, ())) != 1]
    genes = catalogue.genes([*needed, *(human for own in humans.values() for human in own)])
    return {request: _gather(own, humans, genes) for request, own in matches.items()}


def _guesses(bare: str, found: Sequence[Match]) -> list[Form]:
    """Nothing if the name is known. If it is only an alias, it may still lack the number of a gene's own name."""
    columns = {match.entry.column for match in found if match.entry.tax_id == HUMAN and match.closeness < SAME_WORDS}
    if columns:
        is_stem = columns <= {"synonym", "other_designation"} and not bare[-1].isdigit()
        return [Form(f"{bare} 1", Change.FIRST_OF_SERIES)] if is_stem else []
    family = find_family(bare)
    symbols = family.symbols if family and len(family.symbols) <= LARGEST_FAMILY else ()
    return loose_forms(bare) + [Form(symbol, Change.FAMILY_MEMBER) for symbol in symbols]


def _keys(form: Form) -> tuple[str, ...]:
    key = name_key(form.text)
    if form.change in (Change.FAMILY_MEMBER, Change.MICRO_RNA):
        return (key,)
    plain, words = plain_key(form.text), word_key(form.text)
    keys = (key,) if plain == key else (key, plain)
    return keys if not words or (form.text.isupper() and form.text.isalnum()) else (*keys, words)


def _match(forms: Mapping[Request, Iterable[Form]], catalogue: Catalogue) -> dict[Request, list[Match]]:
    asked = {request: [(form, key) for form in own for key in _keys(form)] for request, own in forms.items()}
    lent = catalogue.entries([key for own in asked.values() for _, key in own])
    further = {key for request, own in asked.items() if request.taxa for _, key in own}
    others = catalogue.lexicon.lookup(further, {t for request in asked for t in request.taxa}) if further else {}
    found: dict[Request, list[Match]] = {}
    for request, own in asked.items():
        found[request] = matches = []
        for (text, change), key in own:
            entries = lent[key]
            if request.taxa and key in others:
                entries = entries + [entry for entry in others[key] if entry.tax_id in request.taxa]
            for entry in entries:
                if change is Change.FAMILY_MEMBER and (entry.name != text or "symbol" not in entry.column):
                    continue
                if entry.name == text:
                    closeness = AS_WRITTEN
                elif key[0] == "~":
                    closeness = SAME_WORDS
                else:
                    closeness = OTHER_CASE if entry.name.lower() == text.lower() else SAME_KEY
                quality = 1 - _CHANGE_COSTS[change] - _CLOSENESS_COSTS[closeness] - _COLUMN_COSTS[entry.column]
                matches.append(Match(quality, change, closeness, entry))
    return found


def _gather(matches: list[Match], humans: Mapping[int, list[int]], genes: Mapping[int, Gene]) -> list[Concept]:
    matches.sort(key=lambda match: -match.quality)
    matched = {match.entry.gene_id for match in matches}
    concepts: dict[int, Concept] = {}
    orphans = []
    for match in matches:
        _, tax_id, gene_id, _ = match.entry
        if tax_id != HUMAN and (choices := humans[gene_id]):
            gene_id = choices[0] if len(choices) == 1 else _closest(genes.get(gene_id), choices, matched, genes)
        if gene := genes.get(gene_id):
            if gene.tax_id != HUMAN:
                orphans.append((gene, match))
            else:
                concepts.setdefault(gene_id, Concept(gene, {})).matches.setdefault(tax_id, match)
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


def _closest(gene: Gene | None, choices: list[int], matched: set[int], genes: Mapping[int, Gene]) -> int:
    """Of several human orthologues: the one with the same symbol, then one that the name also matched."""
    symbol = gene.symbol.upper() if gene else ""
    return min(choices, key=lambda c: (c not in genes or genes[c].symbol != symbol, c not in matched, c))
