"""Writes verdicts out as mentions, with their alternatives, a family's members and the evidence."""

from collections.abc import Sequence

import numpy as np

from normaliser.linking.learned.batch import Batch
from normaliser.linking.learned.catalogue import Catalogue
from normaliser.linking.learned.decision import Beliefs, Verdict
from normaliser.linking.learned.evidence import family_members, gene_match, species_evidence
from normaliser.linking.learned.forms import Change
from normaliser.results import CERTAIN, GeneMatch, Mention

MOST_ALTERNATIVES = 5


def mentions_of(
    batch: Batch, beliefs: Beliefs, verdicts: Sequence[Verdict], catalogue: Catalogue
) -> list[list[Mention]]:
    """Each document's mentions. One with no genes has the species that is likeliest for its span."""
    likeliest = {v.occurrence: max(v.choices, key=beliefs.species.__getitem__) for v in verdicts if not v.answer}
    families = [v.occurrence for v in verdicts if v.is_family]
    asked = [(batch.names[batch.by_name.of_row[o]].family, int(beliefs.choices.taxa[likeliest[o]])) for o in families]
    members = dict(zip(families, family_members(asked, catalogue), strict=True))
    cluster_starts = np.flatnonzero(batch.starts >= np.maximum.accumulate(np.append(0, batch.ends[:-1])))
    clusters = np.searchsorted(cluster_starts, [v.occurrence for v in verdicts], "right").tolist()
    bounds, documents = [*cluster_starts.tolist(), len(batch.variants)], batch.documents.tolist()
    mentions: list[list[Mention]] = [[] for _ in batch.readings]
    for verdict, cluster in zip(verdicts, clusters, strict=True):
        _, occurrence, _, options, answer, is_family = verdict
        _, end, score, family_score = batch.variants[occurrence]
        confidence = min(o.confidence for o in answer) if answer else min(score + family_score, 1.0) * is_family
        if confidence < (batch.options.min_confidence or 0):
            continue
        document = documents[occurrence]
        start = _named_start(batch, document, verdict)
        rest = _alternatives(verdict) if len(options) > len(answer) else []
        rows = list(dict.fromkeys(option.choice for option in answer)) or [likeliest[occurrence]]
        evidence = tuple(species_evidence(batch, beliefs.choices, row) for row in rows)
        own_members: tuple[GeneMatch, ...] = ()
        if is_family:
            own_members = members[occurrence] or tuple(m for m in rest if m.tax_id == evidence[0].tax_id)
        nearby = batch.variants[bounds[cluster - 1] : bounds[cluster]]
        mention = Mention(
            start,
            end,
            batch.readings[document].text[start:end],
            "family" if is_family else "gene",
            round(confidence, 4),
            tuple(reason.tax_id for reason in evidence),
            genes=tuple(gene_match(o.gene, o.pair.candidate, o.confidence) for o in answer),
            alternatives=() if is_family else tuple(rest),
            members=own_members,
            species_evidence=evidence,
            variants=tuple(v for v in nearby if v.start < end and start < v.end),
        )
        mentions[document].append(mention)
    return mentions


def _alternatives(verdict: Verdict) -> list[GeneMatch]:
    others = {option.gene.gene_id: option for option in reversed(verdict.options)}
    for option in verdict.answer:
        del others[option.gene.gene_id]
    ranked = sorted(others.values(), key=lambda option: -option.fit)[:MOST_ALTERNATIVES]
    return [gene_match(o.gene, o.pair.candidate, o.confidence) for o in ranked]


def _named_start(batch: Batch, document: int, verdict: Verdict) -> int:
    """A species word that the tagger took in is left out, unless the name that matched has it."""
    start, end, score, _ = batch.variants[verdict.occurrence]
    reading = batch.readings[document]
    if score < CERTAIN and verdict.answer and verdict.answer[0].pair.candidate.traits.change == Change.GENERIC_WORD:
        for mention in reading.species:
            if mention.start == start and mention.end < end - 1 and reading.text[mention.end] == " ":
                return mention.end + 1
    return start
