"""Freezes gene names and word counts into a gazetteer."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import chain

import numpy as np

from indexer.contents import Contents
from indexer.lexicon import Entry
from normaliser.families import family_spellings
from normaliser.model_files import Array
from normaliser.tagging.gazetteer import WORD_OF_NAMES, WORD_OF_PROSE, Gazetteer, name_hashes, word_hashes
from normaliser.tagging.hashing import VALUE_BITS, pack_entries
from normaliser.tagging.learned_features import FIRST_FLAG_BIT, POPULARITY_BITS
from species.mentions import HUMAN, MOUSE, RAT

_STANDING = {"authority_symbol": 3, "symbol": 3, "authority_name": 2, "description": 2}
_SKIPPED_COLUMNS = ("xref", "locus_tag")
_UNWRITTEN = re.compile(r"^(?:LOC|Gm|si:|zgc:|wu:|BcDNA|anon-|Dmel|RIKEN|predicted|unchar|hypothetical)|\d{5}|.{70}")
_PROSE_WORD = re.compile(r"(?<![\w-])[a-z]{2,}(?![\w-])")
_NUMBERED = re.compile(
    r"(.{3,}?)(?:,? (?:type|subunit|(?:family )?member))?,?"
    r"(?:[ -]?\d+|[ -](?:[A-Z]|I+|alpha|beta|gamma)(?: ?\d)?)(?: chain| subunit)?"
)
_FAMILY, _STEM_OF_ONE, _STEM_OF_MANY, _SHARED = (1 << FIRST_FLAG_BIT + bit for bit in range(4))
_LEAST_DOCUMENTS = 4


def starter_gazetteer(prose: Iterable[str]) -> Gazetteer:
    """Made from the starter whatever the index, so that the tagger is the same for every user."""
    with Contents([], starter=True) as contents:
        records = list(contents.records())
    publications = {gene.gene_id: gene.publications for gene, _ in records}
    coding = [entries for gene, entries in records if gene.tax_id == HUMAN and gene.gene_type == "protein-coding"]
    flags = _series_flags(chain.from_iterable(coding)) + [(name, _FAMILY) for name in family_spellings()]
    return _build(chain.from_iterable(entries for _, entries in records), publications, flags, prose)


def _series_flags(entries: Iterable[Entry]) -> list[tuple[str, int]]:
    """Authors drop a name's number where it has no siblings (ornithine decarboxylase 1), or else mean a family."""
    stems: defaultdict[str, set[int]] = defaultdict(set)
    holders: defaultdict[str, set[int]] = defaultdict(set)
    for name, _, gene_id, column in entries:
        if column not in _SKIPPED_COLUMNS:
            holders[name].add(gene_id)
            if (found := _NUMBERED.fullmatch(name)) and (column in _STANDING or " " in name):
                stems[found[1]].add(gene_id)
    return [(stem, _STEM_OF_MANY if len(genes) > 1 else _STEM_OF_ONE) for stem, genes in stems.items()] + [
        (name, _SHARED) for name, genes in holders.items() if len(genes) > 2
    ]


def _build(
    entries: Iterable[Entry], publications: Mapping[int, int], flags: Sequence[tuple[str, int]], prose: Iterable[str]
) -> Gazetteer:
    """A name's value has, from the top bit down: its flags, whether it is a mammal's, its standing, its popularity."""
    values: dict[str, int] = {}
    for name, tax_id, gene_id, column in entries:
        if column not in _SKIPPED_COLUMNS and not _UNWRITTEN.search(name):
            popularity = min(max(publications.get(gene_id, 0).bit_length() - 3, 0), 2**POPULARITY_BITS - 1)
            value = ((tax_id in (HUMAN, MOUSE, RAT)) << 2 | _STANDING.get(column, 1)) << POPULARITY_BITS | popularity
            values[name] = max(values.get(name, 0), value)
    names = [*values, *(name for name, _ in flags)]
    keys = name_hashes(names)
    worth = np.array([*values.values(), *(flag for _, flag in flags)])
    wordy = np.array([bool(re.search(" |[a-z]{4}", name)) for name in names])
    short = np.array([" " not in name for name in names])
    in_names = Counter(word for name in values for word in re.findall("[a-z]+", name.lower()))
    in_prose = Counter(word for text in prose for word in set(_PROSE_WORD.findall(text)))
    parts = [
        pack_entries(keys[:, 0], worth),
        pack_entries(keys[short, 1], worth[short]),
        pack_entries(keys[wordy, 2], worth[wordy]),
        _word_entries(in_names, WORD_OF_NAMES, 2),
        _word_entries(in_prose, WORD_OF_PROSE, _LEAST_DOCUMENTS),
    ]
    return Gazetteer(_merge(np.sort(np.concatenate(parts))))


def _word_entries(counts: Counter[str], salt: np.uint64, least: int) -> Array:
    words = [word for word, count in counts.items() if count >= least]
    levels = np.array([min((counts[word].bit_length() + 1) // 2, 5) for word in words])
    return pack_entries(word_hashes(words) + salt, levels)


def _merge(entries: Array) -> Array:
    """One entry for each key: its best gene's value, and the flags that any entry has."""
    opens = np.flatnonzero(np.concatenate([[True], np.diff(entries >> VALUE_BITS) > 0]))
    flags = np.uint64(_FAMILY | _STEM_OF_ONE | _STEM_OF_MANY | _SHARED)
    return np.maximum.reduceat(entries & ~flags, opens) | np.bitwise_or.reduceat(entries & flags, opens)
