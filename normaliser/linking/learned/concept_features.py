"""The first ranker's features: is this concept what the name means in this document?"""

import re
from collections.abc import Sequence
from itertools import chain

import numpy as np

from normaliser.linking.learned.arrays import Groups, Table, overlapping, place
from normaliser.linking.learned.batch import Batch
from normaliser.linking.learned.candidates import CandidateTraits, NameTraits, content_words
from normaliser.linking.learned.topics import CUES, TOPIC_TAXA
from normaliser.model_files import Array
from species.mentions import HUMAN

AROUND = 2000
_TELLING_CUES = ("cloning", "variation", "signalling")
_BAND = re.compile(r"\b(\d\d?|[XY])[pq]\d|chromosome (\d\d?|[XY])\b")


def as_table(rows: Sequence[tuple[float, ...]], fields: Sequence[str]) -> Table:
    columns = np.fromiter(chain.from_iterable(rows), np.float64, len(rows) * len(fields)).reshape(-1, len(fields)).T
    return dict(zip(fields, columns, strict=True))


def name_features(batch: Batch) -> Table:
    """A row for each distinct name of each document."""
    names, scores = batch.by_name, batch.scores
    table = as_table([name.traits for name in batch.names], NameTraits._fields)
    either = scores + batch.family_scores
    best = names.best(either)
    around, inside, crossing = overlapping(batch.starts, batch.ends, either)
    matched = table["best_quality"][names.of_row] * (either > 0.02)
    matched_around, matched_inside, _ = overlapping(batch.starts, batch.ends, matched)
    defined = np.full((3, len(batch.names)), -1.0)
    for number, definition in batch.definitions.items():
        defined[:, number] = definition.is_short, definition.score, definition.family_score
    documents = batch.name_documents
    title_ends = np.array([reading.document.passages[0].end for reading in batch.readings])
    by_document = Groups(documents)
    cues = np.array([setting.cues for setting in batch.settings])
    written, opens_word, closes_word = _writing(batch, best)
    return table | {
        "given": names.max(scores) == 1,
        "uses": np.minimum(names.sizes, 12),
        "top_score": names.max(scores),
        "mean_score": names.mean(scores),
        "total_score": np.minimum(names.sum(scores), 10),
        "top_family_score": names.max(batch.family_scores),
        "mean_family_score": names.mean(batch.family_scores),
        "top_either": either[best],
        "around": around[best],
        "inside": inside[best],
        "crossing": crossing[best],
        "mean_around": names.mean(around),
        "span_share": names.max(either / (either + np.maximum(np.maximum(around, inside), crossing))),
        "matched_around": matched_around[best],
        "matched_inside": matched_inside[best],
        "in_title": names.max(batch.starts < place(batch.documents, title_ends[batch.documents])),
        "tagged_share": names.sum(scores) / np.maximum(written, names.sizes),
        **{role: names.sum(scores * plays) / (names.sum(scores) + 1e-3) for role, plays in batch.roles.items()},
        **{cue: cues[documents, number] for number, cue in enumerate(CUES) if cue in _TELLING_CUES},
        "opens_word": opens_word,
        "closes_word": closes_word,
        "is_short_form": defined[0],
        "defined_score": defined[1],
        "defined_family_score": defined[2],
        "document_genes": np.minimum(by_document.sum(names.max(scores)), 20)[by_document.of_row],
    }


def _writing(batch: Batch, occurrences: Array) -> Array:
    """How often the text around has each occurrence's spelling, and whether no letter or digit touches its ends."""
    rows = []
    for number, d in zip(occurrences.tolist(), batch.documents[occurrences].tolist(), strict=True):
        text, (start, end, _, _) = batch.readings[d].text, batch.variants[number]
        count = text.count(text[start:end], max(start - AROUND, 0), end + AROUND)
        rows.append((count, not text[start - 1 : start].isalnum(), not text[end : end + 1].isalnum()))
    return np.array(rows, np.int64).reshape(-1, 3).T


def concept_features(batch: Batch, names: Table) -> Table:
    """A row for each of `batch.pairs`."""
    table = as_table([pair.candidate.traits for pair in batch.pairs], CandidateTraits._fields)
    table |= {column: values[batch.pair_names] for column, values in names.items()}
    documents = batch.name_documents[batch.pair_names]
    table |= _context(batch, documents)
    concepts = np.array([pair.candidate.gene.gene_id for pair in batch.pairs], np.int64)
    by_concept, by_part = Groups(place(documents, concepts)), Groups(parts(batch))
    support = table["top_either"] * table["quality"] * table["own"]
    sole_support = support / (1 + table["rivals"])
    # Two official symbols in one text are two genes, even if one is an alias of the other.
    is_other_gene = table["rival_is_symbol"] * (by_concept.rivals(support * table["is_symbol"]) > 0.5)
    table |= {
        "is_other_gene": is_other_gene,
        "other_names": by_concept.rivals(support * (table["around"] < table["top_either"])) * (1 - is_other_gene),
        "other_sole_names": by_concept.rivals(sole_support),
        "other_symbol": by_concept.rivals(support * (table["standing"] <= 1) * (table["change"] == 0))
        * (1 - is_other_gene),
        "concept_score": np.minimum(by_concept.sum(table["total_score"] * table["quality"]), 12)[by_concept.of_row],
    }
    table["species_quality"] = table["quality"] * (table["species_support"] > 0)
    for column in ("other_names", "other_symbol", "defined_quality", "shared_words", "species_quality", "on_band"):
        table[f"{column}_lead"] = table[column] - by_part.rivals(table[column])
    table["best_species_support"] = by_part.rivals(table["species_support"] * table["quality"])
    table["best_defined_quality"] = by_part.max(table["defined_quality"])[by_part.of_row]
    table["defined_otherwise"] = (
        (table["is_short_form"] == 1) & (table["best_defined_quality"] < 0.6) & (table["spelled_out"] <= 0)
    )
    table["human_topic"] = batch.topics[documents, TOPIC_TAXA.index(HUMAN)]
    table["topic_of_others"] = batch.topics[documents, len(TOPIC_TAXA)]
    return table


def parts(batch: Batch) -> Array:
    """Candidates with the same value compete: they are of one clade, and for one name or member of a composite."""
    return place(batch.pair_names, np.array([c.clade << 5 | c.member for _, c, _, _ in batch.pairs], np.int64))


def _context(batch: Batch, documents: Array) -> Table:
    shares = [{t: n / sum(s.counts.values()) for t, n in s.counts.items()} for s in batch.settings]
    other_shares = [1 - sum(own.get(t, 0) for t in TOPIC_TAXA) if own else -1 for own in shares]
    bands = [_chromosomes(r.text, s.words) for r, s in zip(batch.readings, batch.settings, strict=True)]
    long_forms = {name: content_words(own.others[0]) for name, own in batch.definitions.items() if own.is_short}
    stems = [{word[:6] for word in setting.words} for setting in batch.settings]
    rows = []
    for (name, (gene, matches, _, _, words, _), own, defined_quality), d in zip(
        batch.pairs, documents.tolist(), strict=True
    ):
        shared, share = len(words & stems[d]), shares[d]
        support = sum([share.get(t, 0) for t in matches]) if share else -1
        on_band = (2 if gene.chromosome in bands[d] else 0) if bands[d] and gene.tax_id == HUMAN else 1
        rows.append(
            (
                own,
                defined_quality,
                shared,
                shared / len(words) if words else -1,
                support,
                other_shares[d],
                on_band,
                len(words & long) / len(long) if (long := long_forms.get(name)) else -1,
            )
        )
    fields = (
        "own",
        "defined_quality",
        "shared_words",
        "shared_share",
        "species_support",
        "other_species",
        "on_band",
        "spelled_out",
    )
    return as_table(rows, fields)


def _chromosomes(text: str, words: set[str]) -> set[str]:
    if words.isdisjoint(("chromosome", "chromosomal", "locus", "maps", "mapped")):
        return set()
    return {band or named for band, named in _BAND.findall(text)}
