"""What the CRFs see of a token: AIIAGMT's words, character n-grams and shapes in a window, with no parts of speech."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from normaliser.model_files import Array
from normaliser.tagging.crf import Column
from normaliser.tagging.gazetteer import WORD_OF_NAMES, WORD_OF_PROSE, Gazetteer, Matches
from normaliser.tagging.hashing import combine, hash_slices
from normaliser.tagging.tokens import DIGIT, LOWER_CASE, SHAPE, SPACE, Tokens

NO_TOKEN = np.uint64(1)
STEM_LETTERS = 5
INNER_NGRAMS = 6


class Words(NamedTuple):
    """Hashes for each token. A chunk is the tokens between two spaces, and `glued` says that no space precedes."""

    tokens: Tokens
    sentence: Array
    lower: Array
    stem: Array
    shape: Array
    glued: Array
    chunk_first: Array
    chunk_last: Array

    def at(self, values: Array, places: Array, beside: Array) -> Array:
        """The values at `places`, or a mark where a place is not in the sentence of the token `beside` it."""
        inside = np.clip(places, 0, len(values) - 1)
        return np.where((inside == places) & (self.sentence[inside] == self.sentence[beside]), values[inside], NO_TOKEN)

    def shift(self, values: Array, by: int) -> Array:
        places = np.arange(len(values))
        return self.at(values, places + by, places)


def describe(tokens: Tokens) -> Words:
    first, last = tokens.first, tokens.last
    lower, shapes = LOWER_CASE[tokens.characters], SHAPE[tokens.characters]
    sentence = np.repeat(np.arange(len(tokens.bounds) - 1), np.diff(tokens.bounds))
    glued = (shapes[first - 1] != SPACE) & (np.diff(sentence, prepend=-1) == 0)
    chunk = np.cumsum(~glued) - 1
    opening = np.flatnonzero(~glued)
    closing = np.append(opening[1:], len(first)) - 1
    without_numbers = np.where(shapes == DIGIT, shapes, lower)
    return Words(
        tokens,
        sentence,
        hash_slices(lower, first, last, False),
        hash_slices(without_numbers, first, np.minimum(last, first + STEM_LETTERS), True),
        hash_slices(shapes, first, last, True),
        glued.astype(np.uint64),
        opening[chunk],
        closing[chunk],
    )


def token_columns(words: Words, gazetteer: Gazetteer, matches: Matches) -> Iterator[Column]:
    yield "bias", np.ones(len(words.lower), np.uint64)
    yield from _spelling(words.tokens)
    yield from _window(words)
    yield from _chunks(words)
    yield from _known_names(words, gazetteer, matches)


def _spelling(tokens: Tokens) -> Iterator[Column]:
    first, last, lower = tokens.first, tokens.last, LOWER_CASE[tokens.characters]
    yield "word", hash_slices(tokens.characters, first, last, False)
    yield "long shape", hash_slices(SHAPE[tokens.characters], first, np.minimum(last, first + 12), False)
    for size in (1, 2, 3, 4):
        yield "prefix", _slices(tokens.characters, first, size, last - first > size)
    for size in (1, 2, 3, 4, 5, 6):
        yield "suffix", _slices(tokens.characters, last - size, size, last - first > size)
    for offset in range(1, INNER_NGRAMS + 1):
        yield "n-gram", _slices(lower, first + offset, 4, first + offset + 4 < last)


def _window(words: Words) -> Iterator[Column]:
    lower, stem, shift = words.lower, words.stem, words.shift
    tokens = words.tokens
    shape = combine(words.shape, words.glued)
    ending = hash_slices(LOWER_CASE[tokens.characters], np.maximum(tokens.first, tokens.last - 3), tokens.last, False)
    yield "spacing", combine(lower, words.glued, shift(words.glued, 1))
    for by in (-2, -1, 0, 1, 2):
        yield f"lower {by}", shift(lower, by)
        yield f"shape {by}", shift(shape, by)
    for by in (-1, 0, 1):
        yield f"stem {by}", shift(stem, by)
        yield f"shapes {by}", combine(shift(shape, by - 1), shift(shape, by), shift(shape, by + 1))
    for by in (-1, 1):
        yield f"ending {by}", shift(ending, by)
        yield f"pair {by}", combine(lower, shift(lower, by))
        yield f"shape and word {by}", combine(shape, shift(lower, by))
        yield f"word and shape {by}", combine(lower, shift(shape, by))
        yield f"next pair {by}", combine(shift(stem, by), shift(stem, 2 * by))


def _chunks(words: Words) -> Iterator[Column]:
    """Fine tokens break a symbol into pieces, so a token also sees its whole chunk and the words around that."""
    tokens, here = words.tokens, np.arange(len(words.lower))
    shapes = SHAPE[tokens.characters]
    start, end = tokens.first[words.chunk_first], tokens.last[words.chunk_last]
    # A closing comma or full stop is no part of the word.
    end = np.minimum(end - (np.isin(shapes[end - 1], list(b".,;:")) & (end - start > 1)), start + 40)
    whole = hash_slices(LOWER_CASE[tokens.characters], start, end, False)
    shape = hash_slices(shapes, start, end, True)
    place = combine(np.minimum(here - words.chunk_first, 3), np.minimum(words.chunk_last - here, 3))
    yield "chunk", whole
    yield "chunk shape", combine(shape, place)
    yield "chunk head", combine(words.lower[words.chunk_first], words.glued)
    yield "chunk tail", combine(words.lower[words.chunk_last], words.chunk_last == here)
    for side, edge, by in (("before", words.chunk_first, -1), ("after", words.chunk_last, 1)):
        near = words.at(words.lower, edge + by, here)
        yield f"word {side}", near
        yield f"chunk {side}", words.at(whole, edge + by, here)
        yield f"chunk shape {side}", combine(words.shape, words.at(shape, edge + by, here))
        yield f"word {side} shape", combine(near, shape)
        for distance in (2, 3, 4):
            yield f"stem {side}", words.at(words.stem, edge + by * distance, here)


def _slices(characters: Array, starts: Array, size: int, present: Array) -> Array:
    values = np.zeros(len(starts), np.uint64)
    values[present] = hash_slices(characters, starts[present], starts[present] + size, False)
    return values


def _known_names(words: Words, gazetteer: Gazetteer, matches: Matches) -> Iterator[Column]:
    """Beyond the paper: where a token stands in the longest known name, and how gene names and prose use its word."""
    kind, place = np.zeros((2, len(words.lower)), np.uint64)
    lengths = matches.last - matches.first
    for length in np.unique(lengths).tolist():
        chosen = lengths == length
        for offset in range(length):
            tokens = matches.first[chosen] + offset
            kind[tokens] = name_kinds(matches)[chosen]
            place[tokens] = 1 + (offset == 0) + 2 * (offset == length - 1)
    in_names = gazetteer.word_value(words.lower, WORD_OF_NAMES).astype(np.uint64)
    in_prose = gazetteer.word_value(words.lower, WORD_OF_PROSE).astype(np.uint64)
    yield "name", combine(kind, place)
    yield "name shape", combine(kind, words.shape)
    yield "name place", combine(place, words.shape, words.glued)
    yield "name places", combine(words.shift(place, -1), place, words.shift(place, 1))
    yield "use", combine(in_names, in_prose)
    yield "use shape", combine(in_prose, words.shape)
    yield "use in names shape", combine(in_names, words.shape)
    for by in (-1, 1):
        yield f"name {by}", words.shift(combine(kind, place), by)
        yield f"use {by}", words.shift(combine(in_names, in_prose), by)
        yield f"uses {by}", combine(in_prose, words.shift(in_prose, by))


def name_kinds(matches: Matches) -> Array:
    loose, _, any_order = matches.values.T
    return np.asarray(np.where(loose > 0, loose, any_order << 8), np.uint64)
