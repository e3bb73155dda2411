"""What a document's species words say: of each gene near them, and of the whole. A slot is a document's taxon."""

import re
from collections.abc import Sequence

import numpy as np

from normaliser.linking.learned.arrays import Groups, Table, place
from normaliser.linking.learned.batch import MODEL_ORGANISMS, Batch
from normaliser.linking.learned.catalogue import LENDERS, Catalogue
from normaliser.linking.learned.concept_features import as_table
from normaliser.linking.learned.topics import CUES, TOPIC_TAXA, Topics, words_around
from normaliser.model_files import Array
from species.mentions import MOUSE, RAT, SpeciesMention

FAR = 2000
HOST = 3
_KINDS = {"name": 0, "genus": 0, "implied": 1, "cell_line": 2}
_COORDINATION = re.compile(r"(?: \([^()]{1,20}\))?,? ?(?:and|or|and the|and in|as well as|/|,|-)? ?")
_OWNING = re.compile(r"[ -]?(?:\(\w{1,2}\) ?)?(?:(?:recombinant|wild-type|mutant|full-length|protein|gene) )?")
_HOMOLOGY = re.compile(r"(?i)homolog|ortholog|counterpart|identi(?:ty|cal)|similar|conserved")
_HOST = re.compile(
    r"(?i)nude|athymic|SCID|NSG|immuno-?(?:def|comp)|xeno|orthotopic|bearing|ES cell|somatic cell hybrid"
)
_ENGINEERED = re.compile(r"(?i)knock|deficien|transgenic|null|-/-|mutant|wild-type|lacking")


def mark_species(
    batch: Batch, taxa: Sequence[Sequence[int]], first_slots: Array, weigher: Topics
) -> tuple[list[SpeciesMention], Table]:
    """The species mentions, ordered by slot. One reaches over those joined to it: "human and mouse X"."""
    rows, joined = [], set()
    for d, (reading, setting) in enumerate(zip(batch.readings, batch.settings, strict=True)):
        text, reach, following = reading.text, 0, None
        short_forms = {long.start: short.start for short, long in reading.abbreviations}
        for mention in reversed(setting.mentions):
            if following and _COORDINATION.fullmatch(text, mention.end, following.start):
                joined |= {(d, mention.start), (d, following.start)} if following.tax_id != mention.tax_id else set()
            else:
                reach = _OWNING.match(text, mention.end).end()  # type: ignore[union-attr]
                reach = max(reach, short_forms.get(reach, 0))
            following = mention
            if mention.tax_id in taxa[d]:
                slot = int(first_slots[d]) + taxa[d].index(mention.tax_id)
                near = text[max(mention.start - 40, 0) : mention.end + 30]
                kind = HOST if mention.tax_id in (MOUSE, RAT) and _HOST.search(near) else _KINDS[mention.kind]
                traits = kind, bool(_HOMOLOGY.search(near)), bool(_ENGINEERED.search(near))
                rows.append(((slot, mention.start, mention.end, reach, d, *traits), mention))
    rows.sort()
    fields = ("slot", "start", "end", "reach", "document", "kind", "homology", "engineered")
    marks = {name: column.astype(np.int64) for name, column in as_table([row for row, _ in rows], fields).items()}
    marks["joined"] = np.array([(row[4], row[1]) in joined for row, _ in rows], np.int64)
    marks["sentence"] = np.searchsorted(batch.sentence_starts, place(marks["document"], marks["start"]), "right")
    marks["weight"] = weigher.predict([words_around(batch.readings[row[4]].text, mention) for row, mention in rows])[
        :, 0
    ]
    return [mention for _, mention in rows], marks


def nearby_features(batch: Batch, occurrences: Array, slots: Array, marks: Table) -> tuple[Table, Array, Array]:
    """A row for each occurrence and slot; and the slot's nearest mentions before and after, or -1."""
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
        "joined_near": np.maximum(padded["joined"][before], padded["joined"][after]),
        "homology_before": padded["homology"][before],
        "engineered_after": padded["engineered"][after],
    }
    table["weight_before"], table["weight_after"] = padded["weight"][before], padded["weight"][after]
    pulls = [
        np.maximum(table[f"weight_{side}"], 0) ** 2 / (1 + table[f"sentences_{side}"]) for side in ("before", "after")
    ]
    table["pull"] = np.maximum(pulls[0], pulls[1] * 0.8)
    table["gap"] = np.minimum(table["gap_before"], table["gap_after"])
    table["in_sentence"] = np.minimum(table["sentences_before"], table["sentences_after"]) == 0
    return table, before, after


def document_features(batch: Batch, taxa: Sequence[Sequence[int]], marks: Table, catalogue: Catalogue) -> Table:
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
            order = t == mentioned[0], t == mentioned[-1]
            rows.append((d, taxon, *shares, len(counts), *order, topics[group], *topics, *setting.cues))
    fields = (
        *("document", "taxon", "share", "human_share", "mouse_share", "rat_share", "taxa", "is_first", "is_last"),
        *("topic", "human_topic", "mouse_topic", "rat_topic", "other_topic", *CUES),
    )
    table = as_table(rows, fields)
    title_ends = np.array([reading.document.passages[0].end for reading in batch.readings])
    by_document = Groups(table.pop("document"))
    for name, values in (
        ("named", marks["kind"] == 0),
        ("implied", marks["kind"] == 1),
        ("cell_lines", marks["kind"] == 2),
        ("hosts", marks["kind"] == HOST),
        ("named_in_title", marks["start"] < title_ends[marks["document"]]),
        ("homologies", marks["homology"]),
        ("engineered", marks["engineered"]),
        ("joined", marks["joined"]),
        ("weight", marks["weight"] ** 2),
    ):
        table[name] = np.minimum(np.bincount(marks["slot"], values, len(rows)), 8)
        table[f"rival_{name}"] = by_document.rivals(table[name])
    table["weight_share"] = table["weight"] / (by_document.sum(table["weight"])[by_document.of_row] + 0.3)
    table["mean_weight"] = np.bincount(marks["slot"], marks["weight"], len(rows)) / np.maximum(
        np.bincount(marks["slot"], None, len(rows)), 1
    )
    # Rats are few in the corpora, and are written about as mice are.
    table["is_human"], table["is_rodent"] = table["taxon"] == 0, (table["taxon"] == 1) | (table["taxon"] == 2)
    table["rodent_topic"] = np.maximum(table["mouse_topic"], table["rat_topic"]) * table["is_rodent"]
    table["topic"] = np.where(table["is_rodent"] & (table["share"] > 0), table["rodent_topic"], table["topic"])
    return table
