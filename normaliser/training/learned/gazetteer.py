"""Freezes gene names and word counts into a gazetteer."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from indexer.lexicon import Entry
from normaliser.model_files import Array
from normaliser.tagging.gazetteer import WORD_OF_NAMES, WORD_OF_PROSE, Gazetteer, name_hashes, word_hashes
from normaliser.tagging.hashing import VALUE_BITS, pack_entries
from normaliser.tagging.learned_features import POPULARITY_BITS
from species.mentions import HUMAN, MOUSE, RAT

_STANDING = {"authority_symbol": 3, "symbol": 3, "authority_name": 2, "description": 2}
_SKIPPED_COLUMNS = ("xref", "locus_tag")
_UNWRITTEN = re.compile(r"^(?:LOC|Gm|si:|zgc:|wu:|BcDNA|anon-|Dmel|RIKEN|predicted|unchar|hypothetical)|\d{5}|.{70}")
_PROSE_WORD = re.compile(r"(?<![\w-])[a-z]{2,}(?![\w-])")
_LEAST_DOCUMENTS = 4


def build_gazetteer(
    entries: Iterable[Entry], publications: Mapping[int, int], families: Sequence[str], prose: Iterable[str]
) -> Gazetteer:
    """A name's value has, from the top bit down: is a family's, is a mammal's, its standing, and its popularity."""
    values: dict[str, int] = {}
    for name, tax_id, gene_id, column in entries:
        if column not in _SKIPPED_COLUMNS and not _UNWRITTEN.search(name):
            popularity = min(max(publications.get(gene_id, 0).bit_length() - 3, 0), 2**POPULARITY_BITS - 1)
            value = ((tax_id in (HUMAN, MOUSE, RAT)) << 2 | _STANDING.get(column, 1)) << POPULARITY_BITS | popularity
            values[name] = max(values.get(name, 0), value)
    family = 8 << POPULARITY_BITS
    names = [*values, *families]
    keys = name_hashes(names)
    worth = np.array([*values.values(), *[family] * len(families)])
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
    return Gazetteer(_merge(np.sort(np.concatenate(parts)), family))


def _word_entries(counts: Counter[str], salt: np.uint64, least: int) -> Array:
    words = [word for word, count in counts.items() if count >= least]
    levels = np.array([min((counts[word].bit_length() + 1) // 2, 5) for word in words])
    return pack_entries(word_hashes(words) + salt, levels)


def _merge(entries: Array, family: int) -> Array:
    """One entry for each key: its best gene's value, and the family bit if any entry has it."""
    opens = np.flatnonzero(np.concatenate([[True], np.diff(entries >> VALUE_BITS) > 0]))
    bit = np.uint64(family)
    return np.maximum.reduceat(entries & ~bit, opens) | np.maximum.reduceat(entries & bit, opens)
