"""Measures of ranked answers: TAP-k, and Wang and Matthews' precision at n, average rank and ambiguity."""

import math
from collections.abc import Collection, Iterable, Sequence
from statistics import fmean
from typing import NamedTuple

from es_mappings.keys import name_key
from indexer.lexicon import Lexicon
from normaliser.evaluation.answers import Answers, gene_confidences
from normaliser.evaluation.gold import Gold


class RankedList(NamedTuple):
    """One document's genes as (is gold, confidence), the most confident first, and how many genes are gold."""

    records: Sequence[tuple[bool, float]]
    relevant: int


def ranked_lists(gold: Gold, predicted: Answers, documents: Iterable[str]) -> list[RankedList]:
    lists = []
    for name in documents:
        genes, found = gold.genes.get(name, frozenset()), gene_confidences(predicted.get(name, {}))
        lists.append(RankedList([(gene in genes, confidence) for gene, confidence in found.items()], len(genes)))
    return lists


def tap_k(lists: Sequence[RankedList], k: int) -> float:
    """Threshold average precision (Carroll et al. 2010), cut at the confidence where the median list has k errors.

    If fewer than half the lists have k errors, they count whole, as if padded with errors (`TAP-k -p`).
    """
    errors = ([score for right, score in records if not right] for records, _ in lists)
    at_k = sorted((scores[k - 1] for scores in errors if len(scores) >= k), reverse=True)
    median = math.ceil(len(lists) / 2)
    threshold = at_k[median - 1] if len(at_k) >= median else None
    return fmean(_threshold_average_precision(ranked, threshold) for ranked in lists)


def _threshold_average_precision(ranked: RankedList, threshold: float | None) -> float:
    kept = [right for right, score in ranked.records if threshold is None or score >= threshold]
    if not ranked.relevant:
        return 1 / (len(kept) + 1)
    places = [place for place, right in enumerate(kept, 1) if right]
    at_threshold = len(places) / len(kept) if kept and threshold is not None else 0.0
    return (sum(found / place for found, place in enumerate(places, 1)) + at_threshold) / (ranked.relevant + 1)


def rank_of(ranking: Iterable[int], genes: Collection[int]) -> int | None:
    """Where the first gold gene stands, from 1."""
    return next((rank for rank, gene_id in enumerate(ranking, 1) if gene_id in genes), None)


def mention_ranks(gold: Answers, predicted: Answers) -> list[int | None]:
    """A rank for each linked gold mention, among the genes and alternatives predicted for exactly its span."""
    return [
        rank_of(got.ranking, answer.genes) if (got := predicted.get(name, {}).get(span)) else None
        for name, spans in gold.items()
        for span, answer in spans.items()
        if answer.genes
    ]


def precision_at(ranks: Sequence[int | None], n: int) -> float:
    """The percentage of mentions that have a gold gene among their first n."""
    return 100 * sum(rank is not None and rank <= n for rank in ranks) / max(len(ranks), 1)


def average_rank(ranks: Iterable[int | None]) -> float | None:
    """Over the mentions whose ranking has a gold gene at all."""
    found = [rank for rank in ranks if rank is not None]
    return fmean(found) if found else None


def ambiguity(gold: Gold, lexicon: Lexicon) -> dict[str, float]:
    """How many genes have each distinct gold name: in all the index's species, and in those that the gold gives it."""
    named = [
        (document.text[start:end], answer)
        for document in gold.documents
        for (start, end), answer in gold.mentions.get(document.id, {}).items()
    ]
    genes = lexicon.genes({gene_id for _, answer in named for gene_id in answer.genes})
    taxa: dict[str, set[int]] = {}
    for name, answer in named:
        own = [*map(lexicon.taxonomy().gene_taxon, answer.taxa), *(genes[g].tax_id for g in answer.genes if g in genes)]
        if own:
            taxa.setdefault(name, set()).update(own)
    entries = lexicon.lookup({name_key(name) for name in taxa}, list(lexicon.info().genes))
    found = {name: {(entry.tax_id, entry.gene_id) for entry in entries.get(name_key(name), ())} for name in taxa}
    within = sum(tax_id in taxa[name] for name in taxa for tax_id, _ in found[name])
    return {
        "names": len(taxa),
        "without_species": round(sum(map(len, found.values())) / max(len(taxa), 1), 2),
        "with_species": round(within / max(len(taxa), 1), 2),
    }
