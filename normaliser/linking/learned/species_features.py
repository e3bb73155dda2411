"""The second ranker's features: is this taxon a species of this occurrence? Several may be."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from normaliser.linking.learned.arrays import Groups, Table, expand, place
from normaliser.linking.learned.batch import Batch
from normaliser.linking.learned.candidates import Candidate
from normaliser.linking.learned.catalogue import Catalogue
from normaliser.linking.learned.concept_features import as_table
from normaliser.linking.learned.forms import Change
from normaliser.linking.learned.matches import AS_WRITTEN
from normaliser.linking.learned.species_words import FAR, document_features, mark_species, nearby_features
from normaliser.linking.learned.topics import TOPIC_TAXA, Topics, WordModels, words_of
from normaliser.model_files import Array
from species.mentions import HUMAN, MOUSE, RAT, SpeciesMention

LIKELY = 0.03
_GENOTYPE = re.compile(
    r"[ (-]{0,2}(?:[-+−]/[-+−]|fl|f/f|c?KO|[Cc]re|null|knock-?[oi]|deficient|transgenic|Tg|mutant|mice)"
)


Tops = dict[int, tuple[Candidate, float]]
"""A name's likeliest candidate in each clade, and its chance; the likeliest of all comes first."""


class Choices(NamedTuple):
    """A row for each taxon of each live occurrence. `slots` number the (document, taxon) pairs.

    `before` and `after` are the taxon's nearest mentions, as indexes into `mentions`, or -1.
    """

    occurrences: Array
    taxa: Array
    slots: Array
    before: Array
    after: Array
    mentions: Sequence[SpeciesMention]
    table: Table


def species_features(batch: Batch, names: Table, chances: Array, words: WordModels, catalogue: Catalogue) -> Choices:
    """`chances` are the first ranker's, for `batch.pairs`."""
    belief, tops = _top_candidates(batch, chances)
    live = np.flatnonzero((belief[batch.by_name.of_row] >= LIKELY) | (batch.scores + batch.family_scores >= 0.3))
    taxa = _taxa_of_documents(batch, tops)
    sizes = np.array([len(own) for own in taxa])
    first_slots, slot_taxa = np.cumsum(sizes) - sizes, np.array([t for own in taxa for t in own], np.int64)
    owners, ranks = expand(sizes[batch.documents[live]])
    occurrences = live[owners]
    slots = first_slots[batch.documents[occurrences]] + ranks

    mentions, marks = mark_species(batch, taxa, first_slots, words.mention)
    table, before, after = nearby_features(batch, occurrences, slots, marks)
    by_occurrence = Groups(occurrences)
    for column in ("gap_before", "gap_after", "gap"):
        table[f"rival_{column}"] = FAR - by_occurrence.rivals(FAR - table[column])
    table["pull_share"] = table["pull"] / (by_occurrence.sum(table["pull"])[by_occurrence.of_row] + 0.05)
    table["rival_in_sentence"] = by_occurrence.rivals(table["in_sentence"])
    table |= {column: values[slots] for column, values in document_features(batch, taxa, marks, catalogue).items()}

    name_of_row = batch.by_name.of_row[occurrences]
    by_name = Groups(place(name_of_row, slots))
    asked = zip(name_of_row[by_name.first].tolist(), slot_taxa[slots[by_name.first]].tolist(), strict=True)
    table |= {c: values[by_name.of_row] for c, values in _lexical(batch, list(asked), tops, catalogue).items()}
    table |= {column: names[column][name_of_row] for column in ("casing", "words", "uses", "in_title")}
    table["belief"] = belief[name_of_row]
    table |= {column: values[owners] for column, values in _context(batch, live, words.sentence).items()}
    topics = np.array([table.pop(f"sentence_topic{group}") for group in range(len(TOPIC_TAXA) + 1)])
    table["sentence_topic"] = topics[np.minimum(table["taxon"], len(TOPIC_TAXA)).astype(int), np.arange(len(slots))]
    for column in ("as_written", "matched", "has_prefix", "exists", "sentence_topic", "topic"):
        table[f"rival_{column}"] = by_occurrence.rivals(table[column])
    # A prefix that is no part of the name (mSos1, but not mTOR) says as much as the species' own name would.
    table["attached"] |= table["has_prefix"] > 1
    table["rival_attached"] = by_occurrence.rivals(table["attached"])

    concepts = np.array([next(iter(own.values()))[0].gene.gene_id if own else -n for n, own in enumerate(tops)])
    by_concept = Groups(place(slots, concepts[name_of_row] % 2**32))
    _pool(table, (batch.scores + batch.family_scores)[occurrences] + 0.01, by_name, by_concept, Groups(slots))
    return Choices(occurrences, slot_taxa[slots], slots, before, after, mentions, table)


def _pool(table: Table, weights: Array, by_name: Groups, by_concept: Groups, by_slot: Groups) -> None:
    """Adds what the other uses of the same name, of the same concept and of any gene in the document say."""
    for scope, groups in (("name", by_name), ("concept", by_concept), ("document", by_slot)):
        total = groups.sum(weights)
        for column in ("attached", "rival_attached", "in_sentence", "rival_in_sentence", "pull_share"):
            table[f"{scope}_{column}"] = (groups.sum(table[column] * weights) / total)[groups.of_row]
        nearest = (table["gap"] < table["rival_gap"]) * weights
        table[f"{scope}_nearest"] = (groups.sum(nearest) / total)[groups.of_row]
    for column in ("is_genotype", "sentence_topic"):
        table[f"concept_{column}"] = (by_concept.sum(table[column] * weights) / by_concept.sum(weights))[
            by_concept.of_row
        ]
    for column in ("attached", "rival_attached"):
        table[f"ever_{column}"] = by_concept.max(table[column] * weights)[by_concept.of_row]
    table["concept_capitalised"] = by_concept.max(table["casing"] == 1)[by_concept.of_row]
    table["concept_gap"] = -by_concept.max(-table["gap"])[by_concept.of_row]
    table["concept_prefix"] = by_concept.max(table["has_prefix"] * table["belief"])[by_concept.of_row]
    table["concept_as_written"] = by_concept.max(table["as_written"] > table["rival_as_written"])[by_concept.of_row]
    weights = weights * table["belief"] / table["uses"] ** 0.5
    for column, values in (
        ("only_as_written", table["as_written"] > table["rival_as_written"]),
        ("not_as_written", table["as_written"] < table["rival_as_written"]),
        ("best_matched", table["matched"] - table["rival_matched"]),
        ("exists", table["exists"]),
        ("lacks", table["exists"] - table["rival_exists"]),
        ("genotypes", table["is_genotype"]),
        ("sentence_topic", table["sentence_topic"]),
        ("capitalised", table["casing"] == 1),
        ("upper_case", table["casing"] == 3),
    ):
        table[f"document_{column}"] = (by_slot.sum(values * weights) / (by_slot.sum(weights) + 0.3))[by_slot.of_row]


def _top_candidates(batch: Batch, chances: Array) -> tuple[Array, list[Tops]]:
    belief = np.zeros(len(batch.names))
    tops: list[Tops] = [{} for _ in batch.names]
    likely = np.flatnonzero(chances >= LIKELY)
    for row in likely[np.argsort(-chances[likely], kind="stable")].tolist():
        name, candidate, _, _ = batch.pairs[row]
        if not tops[name]:
            belief[name] = chances[row]
        tops[name].setdefault(candidate.clade, (candidate, float(chances[row])))
    return belief, tops


def _taxa_of_documents(batch: Batch, tops: Sequence[Tops]) -> list[list[int]]:
    """Those that a document names, human and mouse, and any that a likely gene or its prefix points to."""
    if batch.options.species:
        return [[batch.options.species] for _ in batch.readings]
    taxa = [dict.fromkeys([*setting.counts, HUMAN, MOUSE]) for setting in batch.settings]
    for d in np.flatnonzero(batch.topics[:, TOPIC_TAXA.index(RAT)] > 0.12).tolist():
        taxa[d][RAT] = None
    for name, own, d in zip(batch.names, tops, batch.name_documents.tolist(), strict=True):
        for clade, (top, chance) in own.items():
            if chance > 0.3 and (clade == HUMAN or chance >= own.get(HUMAN, (top, 0))[1]):
                taxa[d][RAT if name.prefix_taxon == RAT else next(iter(top.matches))] = None
    return [list(own) for own in taxa]


def _lexical(batch: Batch, asked: Sequence[tuple[int, int]], tops: Sequence[Tops], catalogue: Catalogue) -> Table:
    """How well each name's best concept fits each taxon."""
    orthologs = catalogue.orthologs(own[HUMAN][0].gene.gene_id for own in tops if HUMAN in own)
    having = {gene_id: {other.tax_id for other in others} for gene_id, others in orthologs.items()}
    taxonomy, rows = catalogue.taxonomy, []
    for number, tax_id in asked:
        own, prefix = tops[number], batch.names[number].prefix_taxon
        top, chance = own.get(tax_id) or own.get(HUMAN) or (None, 0.0)
        has_prefix = 0
        if prefix and taxonomy.species_of(tax_id) == prefix:
            has_prefix = 2 if top and top.traits.change in (Change.SPECIES_PREFIX, Change.MICRO_RNA) else 1
        if top and (match := top.matches.get(tax_id)):
            rows.append((has_prefix, match.closeness == AS_WRITTEN, match.quality, chance))
        elif top and (tax_id == top.gene.tax_id or tax_id in having.get(top.gene.gene_id, ())):
            rows.append((has_prefix, False, 0.0, chance))
        else:
            rows.append((has_prefix, False, 0.0, 0 if tax_id in taxonomy.genes else chance))
    table = as_table(rows, ("has_prefix", "as_written", "matched", "exists"))
    return table | {"is_indexed": np.array([tax_id in taxonomy.genes for _, tax_id in asked], bool)}


def _context(batch: Batch, live: Array, sentence_topics: Topics) -> Table:
    """What the words around each live occurrence suggest, whatever the taxon."""
    sentences = [(reading.text, sentence) for reading in batch.readings for sentence in reading.sentences]
    by_sentence = Groups(batch.sentences[live] - 1)
    texts = [text[start:end] for text, (start, end) in map(sentences.__getitem__, by_sentence.keys.tolist())]
    topics = sentence_topics.predict([words_of(text) for text in texts])[by_sentence.of_row]
    counts = np.array([len(reading.sentences) for reading in batch.readings])
    documents = batch.documents[live]
    following = zip(documents.tolist(), (batch.ends[live] % 2**32).tolist(), strict=True)
    return {
        **{f"sentence_topic{group}": topics[:, group] for group in range(topics.shape[1])},
        "sentences_done": np.minimum(batch.sentences[live] - (np.cumsum(counts) - counts)[documents], 6),
        "sentences_left": np.minimum(np.cumsum(counts)[documents] - batch.sentences[live], 4),
        "is_genotype": np.array([bool(_GENOTYPE.match(batch.readings[d].text, end)) for d, end in following]),
    }
