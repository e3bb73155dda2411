"""Hashed gene names, frozen with a tagger so that its features do not change with the index."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from es_mappings.keys import FILLER_WORDS
from normaliser.documents import Span
from normaliser.model_files import Array
from normaliser.tagging.hashing import PRIME, SEED, VALUE_MASK, build_table, compiled, hash_slices, look_up, slot_of
from normaliser.tagging.tokens import LOWER, LOWER_CASE, SHAPE, UPPER, Tokens, tokenise

LONGEST_NAME = 12
# One table holds several kinds of key, told apart by these salts.
LOOSE, EXACT, ANY_ORDER, WORD_OF_NAMES, WORD_OF_PROSE = (np.uint64(n * 0x1234567_89ABCDEF) for n in range(5))


class Matches(NamedTuple):
    """Tokens `first[i]:last[i]` are a name. `values[i]` has what is known of its loose, exact and any-order keys."""

    first: Array
    last: Array
    values: Array


@dataclass(frozen=True)
class Gazetteer:
    entries: Array

    def match(self, tokens: Tokens) -> Matches:
        return Matches(*_match(self._table, *_pieces(tokens), tokens.bounds))

    def word_value(self, words: Array, salt: np.uint64) -> Array:
        return look_up(self._table, words + salt)

    @cached_property
    def _table(self) -> Array:
        return build_table(self.entries)


def name_hashes(names: Sequence[str]) -> Array:
    """The loose, exact and any-order keys of each name."""
    tokens = tokenise(names, [[Span(0, len(name))] for name in names])
    loose, exact, order_free, _, _ = _pieces(tokens)
    return _hash_names(loose, exact, order_free, tokens.bounds)


def word_hashes(words: Sequence[str]) -> Array:
    ends = np.cumsum([len(word) for word in words])
    characters = np.frombuffer("".join(words).encode("ascii"), np.uint8)
    return hash_slices(LOWER_CASE[characters], np.concatenate([[0], ends[:-1]]), ends, False)


def _pieces(tokens: Tokens) -> tuple[Array, Array, Array, Array, Array]:
    """Each token's share of the three keys, and whether a name can start and end there."""
    shape = SHAPE[tokens.characters]
    alphanumeric = (shape == UPPER) | (shape == LOWER) | (shape == ord("0"))
    kept = alphanumeric & ~tokens.greek_tail
    lower = LOWER_CASE[tokens.characters]
    loose = _polynomials(lower, kept, tokens.first, tokens.last)
    exact = _polynomials(tokens.characters, kept, tokens.first, tokens.last)
    plural = (lower[tokens.last - 1] == ord("s")) & (tokens.last - tokens.first > 4)
    order_free = _polynomials(lower, kept, tokens.first, tokens.last - plural)[:, 0]
    order_free = (order_free * PRIME ^ (order_free * PRIME >> np.uint64(32))) * PRIME
    order_free[np.isin(hash_slices(lower, tokens.first, tokens.last, False), word_hashes(sorted(FILLER_WORDS)))] = 0
    is_word = alphanumeric[tokens.first]
    after_prefix = (shape[tokens.first - 1] == LOWER) & (shape[tokens.first] == UPPER)
    starts = is_word & (~alphanumeric[tokens.first - 1] | after_prefix)
    return loose, exact, order_free, starts, is_word & ~alphanumeric[tokens.last]


@compiled
def _polynomials(characters: Array, kept: Array, first: Array, last: Array) -> Array:
    """Each token's polynomial hash and its power of the base, so that a name's hash ignores how it is split."""
    pieces = np.empty((len(first), 2), np.uint64)
    for i in range(len(first)):
        value, power = np.uint64(0), np.uint64(1)
        for j in range(first[i], last[i]):
            if kept[j]:
                value, power = value * PRIME + np.uint64(characters[j]), power * PRIME
        pieces[i, 0], pieces[i, 1] = value, power
    return pieces


@compiled
def _hash_names(loose: Array, exact: Array, order_free: Array, bounds: Array) -> Array:
    keys = np.empty((len(bounds) - 1, 3), np.uint64)
    for name in range(len(keys)):
        a, b, c = SEED, SEED, SEED
        for i in range(bounds[name], bounds[name + 1]):
            a, b, c = a * loose[i, 1] + loose[i, 0], b * exact[i, 1] + exact[i, 0], c + order_free[i]
        keys[name, 0], keys[name, 1], keys[name, 2] = a * PRIME + LOOSE, b * PRIME + EXACT, c * PRIME + ANY_ORDER
    return keys


@compiled
def _match(
    table: Array, loose: Array, exact: Array, order_free: Array, starts: Array, ends: Array, bounds: Array
) -> tuple[Array, Array, Array]:
    # All the spans' keys are made first, since a table is probed far faster for many keys at once.
    spans = np.empty((2, len(loose) * LONGEST_NAME), np.int32)
    keys = np.empty((3, len(loose) * LONGEST_NAME), np.uint64)
    count = 0
    for s in range(len(bounds) - 1):
        for first in range(bounds[s], bounds[s + 1]):
            if not starts[first]:
                continue
            a, b, c = SEED, SEED, SEED
            for i in range(first, min(first + LONGEST_NAME, bounds[s + 1])):
                a, b, c = a * loose[i, 1] + loose[i, 0], b * exact[i, 1] + exact[i, 0], c + order_free[i]
                spans[0, count], spans[1, count] = first, i + 1
                keys[0, count], keys[1, count] = a * PRIME + LOOSE, b * PRIME + EXACT
                keys[2, count] = c * PRIME + ANY_ORDER
                count += ends[i]
    by_loose, by_words = look_up(table, keys[0, :count]), look_up(table, keys[2, :count])
    found = np.empty((count, 5), np.int32)
    kept = 0
    for n in range(count):
        if by_loose[n] or by_words[n]:
            first, last = spans[0, n], spans[1, n]
            in_any_order = by_words[n] if last - first > 1 and order_free[first] and order_free[last - 1] else 0
            found[kept, 0], found[kept, 1], found[kept, 2], found[kept, 4] = first, last, by_loose[n], in_any_order
            found[kept, 3] = table[slot_of(table, keys[1, n])] & VALUE_MASK if by_loose[n] else np.uint64(0)
            kept += by_loose[n] != 0 or in_any_order != 0
    return found[:kept, 0].copy(), found[:kept, 1].copy(), found[:kept, 2:].copy()
