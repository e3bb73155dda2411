"""A document's genes, ranked by how central they are to it."""

from __future__ import annotations

from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Sequence
from math import log2
from typing import TYPE_CHECKING, NamedTuple

from normaliser.documents import Span
from normaliser.results import GeneMatch, Mention, RankedGene

if TYPE_CHECKING:
    from normaliser.stages import Reading

# What a first mention in each section is worth. Each doubling of the count there adds as much again, so a long
# table or a list of reagents cannot outweigh the title.
SECTION_WEIGHTS = {
    "title": 4.0,
    "abstract": 2.0,
    "results": 1.0,
    "body": 1.0,
    "discussion": 0.8,
    "figure": 0.8,
    "introduction": 0.5,
    "table": 0.3,
    "methods": 0.2,
    "back": 0.1,
    "references": 0.05,
}
EVIDENCE_CHARACTERS = 400


class _Occurrence(NamedTuple):
    gene: GeneMatch
    mention: Mention
    section: str


def rank_genes(reading: Reading, mentions: Sequence[Mention]) -> tuple[RankedGene, ...]:
    """A gene's score is its share of the document's weighted mentions, so the scores of a document sum to 1."""
    passages = reading.document.passages
    passage_starts = [passage.start for passage in passages]
    by_gene: dict[int, list[_Occurrence]] = defaultdict(list)
    for mention in mentions:
        section = passages[max(bisect_right(passage_starts, mention.start) - 1, 0)].section
        for gene in {gene.gene_id: gene for gene in mention.genes}.values():
            by_gene[gene.gene_id].append(_Occurrence(gene, mention, section))

    weights = {gene_id: _weight(occurrences) for gene_id, occurrences in by_gene.items()}
    total = sum(weights.values()) or 1.0
    ranked = []
    # The sort is stable, so of two equal genes the one that is named first wins.
    for gene_id in sorted(by_gene, key=lambda gene_id: -weights[gene_id]):
        occurrences = by_gene[gene_id]
        best = max(occurrences, key=lambda o: SECTION_WEIGHTS.get(o.section, 1.0) * o.gene.confidence)
        ranked.append(
            RankedGene(
                gene_id=gene_id,
                symbol=best.gene.symbol,
                tax_id=best.gene.tax_id,
                score=round(weights[gene_id] / total, 4),
                confidence=max(o.gene.confidence for o in occurrences),
                mentions=len(occurrences),
                sections=tuple(dict.fromkeys(o.section for o in occurrences)),
                evidence=sentence_around(reading.document.text, reading.sentences, best.mention),
            )
        )
    return tuple(ranked)


def sentence_around(text: str, sentences: Sequence[Span], mention: Mention) -> str:
    """The mention's sentence as it stands in the text. Of a very long one, the part around the mention."""
    place = bisect_right(sentences, (mention.start, len(text))) - 1
    start, end = sentences[place] if place >= 0 else (mention.start, mention.end)
    if end - start > EVIDENCE_CHARACTERS:
        start = max(start, min(mention.start - EVIDENCE_CHARACTERS // 2, end - EVIDENCE_CHARACTERS))
        end = start + EVIDENCE_CHARACTERS
    return text[start : max(end, mention.end)]


def _weight(occurrences: Sequence[_Occurrence]) -> float:
    counts = Counter(occurrence.section for occurrence in occurrences)
    prominence = sum(SECTION_WEIGHTS.get(section, 1.0) * (1 + log2(count)) for section, count in counts.items())
    return prominence * max(occurrence.gene.confidence for occurrence in occurrences)
