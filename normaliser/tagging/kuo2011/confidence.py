"""The gene mention evaluation module: a logistic regression that scores each variant."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from normaliser.model_files import Array
from normaliser.tagging.crf import Column, feature_key, salt_of
from normaliser.tagging.gazetteer import Matches
from normaliser.tagging.hashing import VALUE_MASK, build_table, combine, compiled, hash_slices, look_up, pack_entries
from normaliser.tagging.kuo2011.features import Words, name_kinds
from normaliser.tagging.kuo2011.labellings import BEST_LABELLINGS, Votes
from normaliser.tagging.tokens import DIGIT, LOWER, LOWER_CASE, SHAPE, UPPER

CONTENT_TOKENS = 10
LEAST_SHARE = 1e-4


@dataclass(frozen=True)
class Confidence:
    """`weights[i]` belongs to the binary feature `keys[i]`, and `slopes` to the columns of `frequencies`."""

    keys: Array
    weights: Array
    slopes: Array

    def score(self, measures: Array, columns: Iterable[Column]) -> Array:
        total, weights = measures @ self.slopes, np.append(0.0, self.weights)
        for name, values in columns:
            total += weights[look_up(self._table, _feature_keys(salt_of(name), values))] * (values != 0)
        return np.asarray(1 / (1 + np.exp(-total)))

    def to_arrays(self) -> dict[str, Array]:
        return {"keys": self.keys & ~VALUE_MASK, "weights": self.weights.astype(np.float16), "slopes": self.slopes}

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, Array]) -> Self:
        return cls(arrays["keys"], arrays["weights"], arrays["slopes"])

    @cached_property
    def _table(self) -> Array:
        return build_table(pack_entries(self.keys, np.arange(1, len(self.keys) + 1)))


@compiled
def _feature_keys(salt: np.uint64, values: Array) -> Array:
    return np.array([feature_key(salt, value) for value in values], np.uint64)


def frequencies(words: Words, votes: Votes) -> Array:
    """The continuous features. The first is the paper's; the rest weigh each labelling by its probability."""
    first, last, share = votes.first, votes.last, votes.shares.mean(axis=1)
    size = len(words.lower) + 1
    opening, closing = np.bincount(first, share, size), np.bincount(last, share, size)
    covered = np.cumsum(opening - closing)
    running = np.append(0.0, np.cumsum(covered))
    inside = (running[last] - running[first]) / (last - first)
    shares = np.column_stack(
        [
            votes.shares,
            opening[first],
            closing[last],
            inside,
            covered[first],
            covered[last - 1],
            covered[first] - opening[first],
            covered[last - 1] - closing[last],
        ]
    ).clip(LEAST_SHARE, 1 - LEAST_SHARE)
    frequency = votes.counts.sum(axis=1) / (2 * BEST_LABELLINGS)
    return np.column_stack([frequency, np.ones(len(first)), shares, np.log(shares / (1 - shares))])


def variant_columns(words: Words, votes: Votes, matches: Matches) -> Iterator[Column]:
    yield from _morphology(words, votes.first, votes.last)
    yield from _content(words, votes.first, votes.last)
    yield from _context(words, votes.first, votes.last)
    yield from _known_names(words, votes, matches)


def _morphology(words: Words, first: Array, last: Array) -> Iterator[Column]:
    shapes = SHAPE[words.tokens.characters]
    start, end = words.tokens.first[first], words.tokens.last[last - 1]

    def count(mark: int) -> Array:
        running = np.append(0, np.cumsum(shapes == mark))
        return np.asarray(running[end] - running[start])

    for name, mark in (("upper case", UPPER), ("lower case", LOWER), ("digit", DIGIT)):
        yield f"has {name}", (count(mark) > 0).astype(np.uint64)
    yield "starts with", shapes[start].astype(np.uint64)
    yield "ends with", shapes[end - 1].astype(np.uint64)
    yield "shape", hash_slices(shapes, start, end, True)
    yield "length", np.minimum(end - start, 12).astype(np.uint64)
    yield "open bracket", (count(ord("(")) + count(ord("[")) != count(ord(")")) + count(ord("]"))).astype(np.uint64)


def _content(words: Words, first: Array, last: Array) -> Iterator[Column]:
    tokens = words.tokens
    is_word = np.isin(SHAPE[tokens.characters[tokens.first]], (UPPER, LOWER, DIGIT))
    for offset in range(CONTENT_TOKENS):
        place = np.minimum(first + offset, last - 1)
        yield "content", words.lower[place] * (is_word[place] & (place == first + offset))
    yield "first", words.lower[first]
    yield "last", words.lower[last - 1]
    yield "whole", hash_slices(LOWER_CASE[tokens.characters], tokens.first[first], tokens.last[last - 1], False)


def _context(words: Words, first: Array, last: Array) -> Iterator[Column]:
    for side, edge, by in (("before", first, -1), ("after", last - 1, 1)):
        near, glued = words.at(words.lower, edge + by, edge), words.at(words.glued, edge + max(by, 0), edge)
        yield side, combine(near, glued)
        yield f"second {side}", words.at(words.lower, edge + 2 * by, edge)
        yield f"shapes {side}", combine(words.at(words.shape, edge + by, edge), glued, words.shape[edge])
    yield "around", combine(words.at(words.lower, first - 1, first), words.at(words.lower, last, first))


def _known_names(words: Words, votes: Votes, matches: Matches) -> Iterator[Column]:
    size = len(words.lower) + 1
    spans, known = votes.first * size + votes.last, matches.first.astype(np.int64) * size + matches.last
    kind = np.zeros(len(spans), np.uint64)
    _, variant, match = np.intersect1d(spans, known, assume_unique=True, return_indices=True)
    kind[variant] = name_kinds(matches)[match]
    yield "known name", combine(kind, words.chunk_first[votes.first] == words.chunk_first[votes.last - 1])
