"""A name's candidate concepts, with all that can be said of them before the document is looked at."""

import re
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from math import log1p
from operator import attrgetter
from typing import NamedTuple

from es_mappings.keys import name_key
from indexer.lexicon import Entry, Gene
from normaliser.families import Family, find_family
from normaliser.linking.learned.catalogue import LENDERS, Cache, Catalogue
from normaliser.linking.learned.composites import members
from normaliser.linking.learned.forms import Change, prefix_taxon
from normaliser.linking.learned.matches import AS_WRITTEN, SAME_WORDS, Concept, Match, Request, find_concepts
from normaliser.linking.learned.memory import Memory, Usage
from normaliser.tuples import new
from species.mentions import HUMAN, MOUSE

MOST_CANDIDATES = 6
WIDEST_GAP = 0.36
LONGEST_NAME = 200
_STANDING = {"authority_symbol": 0, "symbol": 0, "user": 0, "authority_name": 1, "description": 1}
_STANDING |= {"previous_symbol": 2, "synonym": 3, "other_designation": 4, "locus_tag": 3, "xref": 5}
_SYMBOLS = ("authority_symbol", "symbol")
_GENE_TYPES = {"protein-coding": 0, "other": 2, "unknown": 3, "pseudo": 4, "biological-region": 4}
_UNSEEN = Usage()
_QUALITY = attrgetter("quality")
_CAPITALISED = re.compile(r"[A-Z][a-z]+[-.]?\d*[a-z]?\d*")
_CONTENT_WORD = re.compile(r"([a-z]{4,6})[a-z]*")
_EMPTY_WORDS = frozenset({"protei", "family", "member", "subuni", "domain", "contai", "like", "with", "type", "factor"})


class NameTraits(NamedTuple):
    length: float
    words: float
    capitals: float
    has_digit: float
    casing: float
    is_plural: float
    family_size: float
    members: float
    members_matched: float
    seen: float
    gene_rate: float
    family_rate: float
    best_quality: float


class CandidateTraits(NamedTuple):
    quality: float
    change: float
    closeness: float
    standing: float
    as_written: float
    in_human: float
    in_mouse: float
    is_human: float
    papers: float
    gene_type: float
    described: float
    receptor: float
    is_member: float
    in_family: float
    rivals: float
    is_symbol: float
    rival_is_symbol: float
    human_lead: float
    quality_lead: float
    papers_lead: float
    linked: float
    link_rate: float
    family_link_rate: float
    other_links: float
    concept_links: float


class Candidate(NamedTuple):
    """`member` is 0 for the whole name, and from 1 for a composite's members. `words` describe the gene."""

    gene: Gene
    matches: Mapping[int, Match]
    clade: int
    member: int
    words: frozenset[str]
    traits: CandidateTraits


class Name(NamedTuple):
    candidates: Sequence[Candidate]
    family: Family | None
    prefix_taxon: int
    traits: NameTraits


class CandidateFinder:
    def __init__(self, catalogue: Catalogue, memory: Memory) -> None:
        self._catalogue, self._memory = catalogue, memory
        self._names: Cache[Request, Name] = Cache(8_000)

    def find(self, requests: Iterable[Request]) -> dict[Request, Name]:
        return self._names.fetch(requests, self._analyse, Name((), None, 0, NameTraits(*[0] * len(NameTraits._fields))))

    def _analyse(self, requests: list[Request]) -> dict[Request, Name]:
        parts = {
            request: [request, *(request._replace(name=member) for member in members(request.name))]
            for request in requests
            if 0 < len(request.name) <= LONGEST_NAME
        }
        asked = list(dict.fromkeys(part for own in parts.values() for part in own))
        concepts = find_concepts(asked, self._catalogue)
        keys = {part: name_key(part.name) for part in asked}
        usages = {part: self._memory.names.get(key, _UNSEEN) for part, key in keys.items()}
        remembered = self._catalogue.genes(link[0] for usage in usages.values() for link in usage.concepts)
        names = {}
        for request, own in parts.items():
            family = find_family(request.name, keys[request])
            found = [
                self._candidates(part, member, concepts[part], usages[part], remembered, family)
                for member, part in enumerate(own)
            ]
            traits = _name_traits(request.name, found, usages[request], family)
            names[request] = Name([c for each in found for c in each], family, prefix_taxon(request.name), traits)
        return names

    def _candidates(
        self,
        part: Request,
        member: int,
        found: list[Concept],
        usage: Usage,
        genes: Mapping[int, Gene],
        family: Family | None,
    ) -> list[Candidate]:
        if not (found or usage.concepts):
            return []
        concepts = found + [
            Concept(gene, {gene.tax_id: Match(0.4, Change.REMEMBERED, SAME_WORDS, _remembered(part.name, gene))})
            for gene_id in sorted({link[0] for link in usage.concepts} - {concept.gene.gene_id for concept in found})
            if (gene := genes.get(gene_id)) and (gene.tax_id in LENDERS or gene.tax_id in part.taxa)
        ]
        clades: dict[int, list[Concept]] = {}
        for concept in concepts:
            clades.setdefault(concept.clade, []).append(concept)
        return [c for own in clades.values() for c in self._rivals(part.name, member, own, usage, family)]

    def _rivals(
        self, name: str, member: int, concepts: list[Concept], usage: Usage, family: Family | None
    ) -> list[Candidate]:
        """The best concepts of one clade."""
        links = {concept: (as_gene, as_family) for concept, as_gene, as_family in usage.concepts}
        scored = [(max(c.matches.values(), key=_QUALITY), _papers(c.gene), c) for c in concepts]
        scored.sort(
            key=lambda row: (-row[0].quality - 0.03 * row[1] - (row[2].gene.gene_id in links), row[2].gene.gene_id)
        )
        kept = [
            row
            for row in scored[:MOST_CANDIDATES]
            if row[0].quality > scored[0][0].quality - WIDEST_GAP or row[2].gene.gene_id in links
        ]
        qualities = [*sorted([best.quality for best, _, _ in kept], reverse=True), 0.0]
        counts = [*sorted([papers for _, papers, _ in kept], reverse=True), 0.0]
        in_human = [c.matches[HUMAN].quality if HUMAN in c.matches else 0 for _, _, c in kept]
        human_qualities = [*sorted(in_human, reverse=True), 0.0]
        symbols = [best.entry.column in _SYMBOLS and best.change <= Change.PLURAL for best, _, _ in kept]
        own_words, clade = content_words(name), concepts[0].clade
        all_links = sum(links[c.gene.gene_id][0] for c in concepts if c.gene.gene_id in links)
        candidates = []
        for (best, papers, concept), human, is_symbol in zip(kept, in_human, symbols, strict=True):
            gene, matches = concept
            described = content_words(gene.description)
            as_gene, as_family = links.get(gene.gene_id, (0, 0))
            traits = CandidateTraits(
                quality=best.quality,
                change=best.change,
                closeness=best.closeness,
                standing=_STANDING[best.entry.column],
                as_written=any(match.closeness == AS_WRITTEN for match in matches.values()),
                in_human=human,
                in_mouse=matches[MOUSE].quality if MOUSE in matches else 0,
                is_human=2 if gene.tax_id == HUMAN else gene.tax_id in LENDERS,
                papers=papers,
                gene_type=_GENE_TYPES.get(gene.gene_type, 1) if gene.tax_id in (HUMAN, MOUSE) else 0,
                described=len(own_words & described) / len(own_words) if own_words and described else -1,
                receptor=("recept" in own_words) + 2 * ("recept" in described),
                is_member=member > 0,
                in_family=gene.symbol in family.symbols if family else -1,
                rivals=min(len(concepts), 12) - 1,
                is_symbol=is_symbol,
                rival_is_symbol=sum(symbols) > is_symbol,
                human_lead=human - human_qualities[human == human_qualities[0]],
                quality_lead=best.quality - qualities[best.quality == qualities[0]],
                papers_lead=papers - counts[papers == counts[0]],
                linked=as_gene,
                link_rate=as_gene / (usage.seen + 0.5) if usage.seen else -1,
                family_link_rate=as_family / (usage.seen + 0.5) if usage.seen else -1,
                other_links=all_links - as_gene,
                concept_links=self._memory.concepts.get(gene.gene_id, 0),
            )
            words = described - own_words if own_words else described
            candidates.append(new(Candidate, (gene, matches, clade, member, words, traits)))
        return candidates


@lru_cache(maxsize=8192)
def content_words(name: str) -> frozenset[str]:
    """Cut to six letters, which does for stemming."""
    return frozenset(_CONTENT_WORD.findall(name.lower())) - _EMPTY_WORDS


def _name_traits(name: str, found: Sequence[Sequence[Candidate]], usage: Usage, family: Family | None) -> NameTraits:
    capitals, letters = sum(map(str.isupper, name)), sum(map(str.isalpha, name))
    matched = [any(candidate.traits.change < Change.FIRST_OF_SERIES for candidate in own) for own in found[1:]]
    return NameTraits(
        length=len(name),
        words=name.count(" ") + 1,
        capitals=capitals / max(letters, 1),
        has_digit=any(map(str.isdigit, name)),
        casing=0 if not capitals else 1 if _CAPITALISED.fullmatch(name) else 3 if name.isupper() else 2,
        is_plural=name.endswith("s") and not name.endswith("ss"),
        family_size=len(family.symbols) if family else 0,
        members=len(matched),
        members_matched=sum(matched) / len(matched) if matched else -1,
        seen=usage.seen,
        gene_rate=(usage.as_gene + 0.25) / (usage.seen + 0.5) if usage.seen else -1,
        family_rate=usage.as_family / (usage.seen + 0.5) if usage.seen else -1,
        best_quality=max((candidate.traits.quality for own in found for candidate in own), default=0),
    )


def _remembered(name: str, gene: Gene) -> Entry:
    return Entry(name, gene.tax_id, gene.gene_id, "synonym")


def _papers(gene: Gene) -> float:
    """Only human counts are used, since an index may or may not have the others."""
    return log1p(gene.publications) if gene.tax_id == HUMAN else 0.0
