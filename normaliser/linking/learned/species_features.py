"""The second ranker's features: is this taxon a species of this occurrence? Several may be."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from normaliser.linking.learned.arrays import Groups, Table, expand, place
from normaliser.linking.learned.batch import MODEL_ORGANISMS, Batch
from normaliser.linking.learned.candidates import Candidate
from normaliser.linking.learned.catalogue import LENDERS, Catalogue
from normaliser.linking.learned.concept_features import as_table
from normaliser.linking.learned.matches import AS_WRITTEN
from normaliser.linking.learned.topics import TOPIC_TAXA
from normaliser.model_files import Array
from species.mentions import HUMAN, MOUSE, RAT, SpeciesMention

FAR = 2000
LIKELY = 0.03
_KINDS = {"name": 0, "genus": 0, "implied": 1, "cell_line": 2}
_COORDINATION = re.compile(r",? ?(?:and|or|and the|as well as|/|,|-)? ?")
_OWNING = re.compile(r"[ -]?(?:\(\w{1,2}\) ?)?(?:(?:recombinant|wild-type|mutant|full-length|protein|gene) )?")
_HOMOLOGY = re.compile(r"(?i)homolog|ortholog|counterpart|identi(?:ty|cal)|similar|conserved")
_ENGINEERED = re.compile(r"(?i)knock|deficien|transgenic|null|-/-|mutant|wild-type|lacking")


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


def species_features(batch: Batch, names: Table, chances: Array, catalogue: Catalogue) -> Choices:
    """`chances` are the first ranker's, for `batch.pairs`."""
    belief, tops = _top_candidates(batch, chances)
    live = np.flatnonzero((belief[batch.by_name.of_row] >= LIKELY) | (batch.scores + batch.family_scores >= 0.3))
    taxa = _taxa_of_documents(batch, belief, tops, catalogue)
    sizes = np.array([len(own) for own in taxa])
    first_slots, slot_taxa = np.cumsum(sizes) - sizes, np.array([t for own in taxa for t in own], np.int64)
    owners, ranks = expand(sizes[batch.documents[live]])
    occurrences = live[owners]
    slots = first_slots[batch.documents[occurrences]] + ranks

    mentions, marks = _marks(batch, taxa, first_slots)
    table, before, after = _nearby(batch, occurrences, slots, marks)
    by_occurrence = Groups(occurrences)
    for column in ("gap_before", "gap_after", "gap"):
        table[f"rival_{column}"] = FAR - by_occurrence.rivals(FAR - table[column])
    table["rival_attached"] = by_occurrence.rivals(table["attached"])
    table["rival_in_sentence"] = by_occurrence.rivals(table["in_sentence"])
    table |= {column: values[slots] for column, values in _document_features(batch, taxa, marks, catalogue).items()}

    name_of_row = batch.by_name.of_row[occurrences]
    by_name = Groups(place(name_of_row, slots))
    asked = zip(name_of_row[by_name.first].tolist(), slot_taxa[slots[by_name.first]].tolist(), strict=True)
    table |= {c: values[by_name.of_row] for c, values in _lexical(batch, list(asked), tops, catalogue).items()}
    table |= {column: names[column][name_of_row] for column in ("casing", "words", "uses", "in_title")}
    table["belief"] = belief[name_of_row]
    for column in ("as_written", "matched", "has_prefix"):
        table[f"rival_{column}"] = by_occurrence.rivals(table[column])

    concepts = np.array([top.gene.gene_id if top else -n for n, top in enumerate(tops)], np.int64) % 2**32
    by_concept, by_slot = Groups(place(slots, concepts[name_of_row])), Groups(slots)
    weights = (batch.scores + batch.family_scores)[occurrences] + 0.01
    for scope, groups in (("name", by_name), ("concept", by_concept), ("document", by_slot)):
        total = groups.sum(weights)
        for column in ("attached", "rival_attached", "in_sentence", "rival_in_sentence"):
            table[f"{scope}_{column}"] = (groups.sum(table[column] * weights) / total)[groups.of_row]
        nearest = (table["gap"] < table["rival_gap"]) * weights
        table[f"{scope}_nearest"] = (groups.sum(nearest) / total)[groups.of_row]
    table["concept_gap"] = -by_concept.max(-table["gap"])[by_concept.of_row]
    table["concept_prefix"] = by_concept.max(table["has_prefix"] * table["belief"])[by_concept.of_row]
    table["concept_as_written"] = by_concept.max(table["as_written"] > table["rival_as_written"])[by_concept.of_row]
    weights = weights * table["belief"] / table["uses"] ** 0.5
    for column, values in (
        ("only_as_written", table["as_written"] > table["rival_as_written"]),
        ("not_as_written", table["as_written"] < table["rival_as_written"]),
        ("best_matched", table["matched"] - table["rival_matched"]),
        ("exists", table["exists"]),
        ("capitalised", table["casing"] == 1),
        ("upper_case", table["casing"] == 3),
    ):
        table[f"document_{column}"] = (by_slot.sum(values * weights) / (by_slot.sum(weights) + 0.3))[by_slot.of_row]
    return Choices(occurrences, slot_taxa[slots], slots, before, after, mentions, table)


def _top_candidates(batch: Batch, chances: Array) -> tuple[Array, list[Candidate | None]]:
    belief = np.zeros(len(batch.names))
    tops: list[Candidate | None] = [None] * len(batch.names)
    for row in Groups(batch.pair_names).best(chances).tolist():
        pair = batch.pairs[row]
        belief[pair.name] = chances[row]
        tops[pair.name] = pair.candidate if chances[row] >= LIKELY else None
    return belief, tops


def _taxa_of_documents(
    batch: Batch, belief: Array, tops: Sequence[Candidate | None], catalogue: Catalogue
) -> list[list[int]]:
    """Those that a document names, human and mouse, and any that a likely gene or its prefix points to."""
    if batch.options.species:
        return [[batch.options.species] for _ in batch.readings]
    taxa = [dict.fromkeys([*setting.counts, HUMAN, MOUSE]) for setting in batch.settings]
    for d in np.flatnonzero(batch.topics[:, TOPIC_TAXA.index(RAT)] > 0.12).tolist():
        taxa[d][RAT] = None
    for name, top, chance, d in zip(batch.names, tops, belief.tolist(), batch.name_documents.tolist(), strict=True):
        if top and chance > 0.15:
            taxa[d][next(iter(top.matches))] = None
            if name.prefix_taxon == RAT:
                taxa[d][RAT] = None
    return [list(own) for own in taxa]


def _marks(batch: Batch, taxa: Sequence[Sequence[int]], first_slots: Array) -> tuple[list[SpeciesMention], Table]:
    """The species mentions, ordered by slot. One reaches over those joined to it: "human and mouse X"."""
    rows = []
    for d, (reading, setting) in enumerate(zip(batch.readings, batch.settings, strict=True)):
        text, reach, following = reading.text, 0, None
        for mention in reversed(setting.mentions):
            if not (following and _COORDINATION.fullmatch(text, mention.end, following.start)):
                reach = _OWNING.match(text, mention.end).end()  # type: ignore[union-attr]
            following = mention
            if mention.tax_id in taxa[d]:
                slot = int(first_slots[d]) + taxa[d].index(mention.tax_id)
                near = text[max(mention.start - 40, 0) : mention.end + 30]
                traits = _KINDS[mention.kind], bool(_HOMOLOGY.search(near)), bool(_ENGINEERED.search(near))
                rows.append(((slot, mention.start, mention.end, reach, d, *traits), mention))
    rows.sort()
    fields = ("slot", "start", "end", "reach", "document", "kind", "homology", "engineered")
    marks = {name: column.astype(np.int64) for name, column in as_table([row for row, _ in rows], fields).items()}
    marks["sentence"] = np.searchsorted(batch.sentence_starts, place(marks["document"], marks["start"]), "right")
    return [mention for _, mention in rows], marks


def _nearby(batch: Batch, occurrences: Array, slots: Array, marks: Table) -> tuple[Table, Array, Array]:
    starts, ends = batch.starts[occurrences] % 2**32, batch.ends[occurrences] % 2**32
    after = np.searchsorted(place(marks["slot"], marks["start"]), place(slots, ends))
    # Index -1 reads this padding.
    padded = {name: np.append(column, -1) for name, column in marks.items()}
    before = np.where(padded["slot"][after - 1] == slots, after - 1, -1)
    after = np.where(padded["slot"][after] == slots, after, -1)
    sentences = batch.sentences[occurrences]
    table = {
        "gap_before": np.where(before >= 0, np.clip(starts - padded["end"][before], -1, FAR), FAR),
        "gap_after": np.where(after >= 0, np.minimum(padded["start"][after] - ends, FAR), FAR),
        "attached": (before >= 0) & (padded["reach"][before] >= starts) & (padded["kind"][before] == 0),
        "sentences_before": np.where(before >= 0, np.minimum(sentences - padded["sentence"][before], 9), 10),
        "sentences_after": np.where(after >= 0, np.minimum(padded["sentence"][after] - sentences, 9), 10),
        "kind_before": padded["kind"][before],
        "kind_after": padded["kind"][after],
        "homology_before": padded["homology"][before],
        "engineered_after": padded["engineered"][after],
    }
    table["gap"] = np.minimum(table["gap_before"], table["gap_after"])
    table["in_sentence"] = np.minimum(table["sentences_before"], table["sentences_after"]) == 0
    return table, before, after


def _document_features(batch: Batch, taxa: Sequence[Sequence[int]], marks: Table, catalogue: Catalogue) -> Table:
    """A row for each slot."""
    rows = []
    for d, (setting, own) in enumerate(zip(batch.settings, taxa, strict=True)):
        counts, total, topics = setting.counts, sum(setting.counts.values()), batch.topics[d].tolist()
        mentioned = [mention.tax_id for mention in setting.mentions] or [0]
        for t in own:
            group = TOPIC_TAXA.index(t) if t in TOPIC_TAXA else len(TOPIC_TAXA)
            shares = [counts.get(other, 0) / total if total else -1 for other in (t, *LENDERS)]
            is_model = catalogue.taxonomy.species_of(t) in MODEL_ORGANISMS
            taxon = group + (group == len(TOPIC_TAXA) and not is_model)
            rows.append((d, taxon, *shares, len(counts), t == mentioned[0], t == mentioned[-1], topics[group], *topics))
    fields = (
        *("document", "taxon", "share", "human_share", "mouse_share", "rat_share", "taxa", "is_first", "is_last"),
        *("topic", "human_topic", "mouse_topic", "rat_topic", "other_topic"),
    )
    table = as_table(rows, fields)
    title_ends = np.array([reading.document.passages[0].end for reading in batch.readings])
    by_document = Groups(table.pop("document"))
    for name, values in (
        ("named", marks["kind"] == 0),
        ("implied", marks["kind"] == 1),
        ("cell_lines", marks["kind"] == 2),
        ("named_in_title", marks["start"] < title_ends[marks["document"]]),
        ("homologies", marks["homology"]),
        ("engineered", marks["engineered"]),
    ):
        table[name] = np.minimum(np.bincount(marks["slot"], values, len(rows)), 8)
        table[f"rival_{name}"] = by_document.rivals(table[name])
    return table


def _lexical(
    batch: Batch, asked: Sequence[tuple[int, int]], tops: Sequence[Candidate | None], catalogue: Catalogue
) -> Table:
    """How well each name's best concept fits each taxon."""
    orthologs = catalogue.orthologs(top.gene.gene_id for top in tops if top)
    taxonomy, rows = catalogue.taxonomy, []
    for number, tax_id in asked:
        top, prefix = tops[number], batch.names[number].prefix_taxon
        has_prefix = bool(prefix) and taxonomy.species_of(tax_id) == prefix
        if top is None:
            rows.append((has_prefix, 0, 0.0, -1, -1))
        elif match := top.matches.get(tax_id):
            rows.append(
                (
                    has_prefix * (1 + bool(match.change)),
                    match.closeness == AS_WRITTEN,
                    match.quality,
                    1,
                    top.traits.is_human,
                )
            )
        else:
            exists = any(other.tax_id == tax_id for other in orthologs[top.gene.gene_id])
            rows.append((has_prefix, 0, 0.0, exists if tax_id in taxonomy.genes else -1, top.traits.is_human))
    return as_table(rows, ("has_prefix", "as_written", "matched", "exists", "concept_is_human"))
