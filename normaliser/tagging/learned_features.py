"""The features of the learned method's tagger, each a named column with a value for every token of a batch."""

from collections.abc import Iterator, Sequence

import numpy as np

from normaliser.model_files import Array
from normaliser.stages import Reading
from normaliser.tagging.crf import Column
from normaliser.tagging.gazetteer import WORD_OF_NAMES, WORD_OF_PROSE, Gazetteer, Matches
from normaliser.tagging.hashing import combine, compiled, hash_slices
from normaliser.tagging.tokens import DIGIT, LOWER, LOWER_CASE, SHAPE, UPPER, Tokens

EDGE = np.uint64(1)
POPULARITY_BITS = 3
FIRST_FLAG_BIT = 6


class _Units:
    """Tokens, or runs of them: a word is letters and digits, and a chunk is words joined by hyphens."""

    def __init__(self, tokens: Tokens, opens: Array) -> None:
        self.of_token = np.cumsum(opens) - 1
        closes = np.roll(opens, -1)
        self.first, self.last = tokens.first[opens], tokens.last[closes]
        self.place = (opens + 2 * closes).astype(np.uint64)
        self._sentence = np.repeat(np.arange(len(tokens.bounds) - 1), np.diff(tokens.bounds))[opens]

    def hashes(self, characters: Array, collapse: bool = False) -> Array:
        return hash_slices(characters, self.first, self.last, collapse)

    def near(self, values: Array, step: int) -> Array:
        """For each token, the value of the unit `step` away from its own in the same sentence."""
        return _near(values, self._sentence, self.of_token, step)


@compiled
def _near(values: Array, sentences: Array, of_token: Array, step: int) -> Array:
    shifted = np.full(len(of_token), EDGE, np.uint64)
    for i, own in enumerate(of_token):
        if 0 <= own + step < len(values) and sentences[own + step] == sentences[own]:
            shifted[i] = values[own + step]
    return shifted


def features(readings: Sequence[Reading], tokens: Tokens, gazetteer: Gazetteer, matches: Matches) -> Iterator[Column]:
    exact, lower, shape = tokens.characters, LOWER_CASE[tokens.characters], SHAPE[tokens.characters]
    alphanumeric = np.isin(shape[tokens.first], (UPPER, LOWER, DIGIT))
    touches = tokens.first == np.roll(tokens.last, 1)
    touches[tokens.bounds[:-1][np.diff(tokens.bounds) > 0]] = False
    in_chunk = alphanumeric | (exact[tokens.first] == ord("-"))
    each = _Units(tokens, np.ones(len(touches), bool))
    words = _Units(tokens, ~(touches & alphanumeric & np.roll(alphanumeric, 1)))
    chunks = _Units(tokens, ~(touches & in_chunk & np.roll(in_chunk, 1)))

    token, token_shape = each.hashes(lower), combine(each.hashes(shape, True), touches)
    yield "bias", np.full(len(token), EDGE)
    for step in (-2, -1, 0, 1, 2):
        yield f"token{step:+}", each.near(token, step)
    yield "token_as_written", each.hashes(exact)
    yield "token_and_previous", combine(token, each.near(token, -1))
    yield "token_and_next", combine(token, each.near(token, 1))
    before, after = each.near(token_shape, -1), each.near(token_shape, 1)
    yield "shapes_before", combine(token_shape, before, each.near(token_shape, -2))
    yield "shapes_around", combine(token_shape, before, after)
    yield "shapes_after", combine(token_shape, after, each.near(token_shape, 2))
    yield "token_and_shapes", combine(token, before, after)
    yield "shape_and_previous", combine(token_shape, each.near(token, -1))
    yield "shape_and_next", combine(token_shape, each.near(token, 1))

    word, brief = words.hashes(lower), words.hashes(shape, True)
    own_word, own_brief = words.near(word, 0), words.near(brief, 0)
    yield "word", own_word
    yield "word_shape", combine(words.near(words.hashes(shape), 0), words.place)
    for size in (2, 3, 4, 5):
        head = hash_slices(lower, words.first, np.minimum(words.first + size, words.last), False)
        tail = hash_slices(exact, np.maximum(words.last - size, words.first), words.last, False)
        yield f"prefix{size}", words.near(head, 0)
        yield f"suffix{size}", words.near(tail, 0)
        if size == 3:
            yield "previous_suffix", words.near(tail, -1)
            yield "next_suffix", words.near(tail, 1)
    for start in (1, 2, 3, 4, 5):
        fits = words.first + start + 4 < words.last
        inner = hash_slices(lower, words.first + start, (words.first + start + 4) * fits, False)
        yield "inner_letters", words.near(inner * fits, 0)

    chunk, chunk_shape = chunks.hashes(lower), chunks.near(chunks.hashes(shape, True), 0)
    yield "chunk", combine(chunks.near(chunk, 0), chunks.place)
    yield "chunk_shape", combine(chunk_shape, chunks.place, token_shape)
    yield "chunk_ending", combine(chunks.near(token[chunks.place >= 2], 0), chunks.place)
    yield "chunks_around", combine(chunks.near(chunk, -1), chunks.near(chunk, 1))
    for side, sign in (("previous", -1), ("next", 1)):
        neighbour, second = chunks.near(chunk, sign), chunks.near(chunk, 2 * sign)
        yield f"{side}_chunk", neighbour
        yield f"{side}_chunk_and_shape", combine(neighbour, own_brief)
        yield f"{side}_two_chunks", combine(neighbour, second)
        yield f"{side}_chunks", second
        for step in (3, 4):
            yield f"{side}_chunks", chunks.near(chunk, sign * step)

    in_prose = words.near(gazetteer.word_value(word, WORD_OF_PROSE).astype(np.uint64), 0)
    in_names = gazetteer.word_value(token, WORD_OF_NAMES)
    rarity = combine(in_prose, in_names, own_brief)
    yield "rarity", rarity
    yield "previous_rarity", each.near(rarity, -1)
    yield "next_rarity", each.near(rarity, 1)

    longest = _longest_matches(matches.first, matches.last, matches.values, len(token))
    place, length, loose, as_written, any_order, opening, closing = longest.T
    yield "name_flags", combine(place, loose >> np.uint64(POPULARITY_BITS), length > 2)
    yield "name_flags_and_shape", combine(place, loose >> np.uint64(FIRST_FLAG_BIT), own_brief)
    yield "flags_in_any_order", combine(place, any_order >> np.uint64(FIRST_FLAG_BIT), loose > 0)
    loose, as_written, any_order, opening, closing = longest.T[2:] & np.uint64(2 ** (FIRST_FLAG_BIT + 1) - 1)
    kind = combine(place, loose >> np.uint64(POPULARITY_BITS), as_written > 0, any_order > 0)
    yield "name", combine(place, loose, as_written > 0, any_order > 0)
    yield "name_as_written", combine(place, as_written, own_brief)
    yield "name_in_any_order", combine(place, any_order, loose > 0, length)
    yield "name_and_rarity", combine(kind, in_prose, own_brief)
    yield "name_and_length", combine(kind, length)
    yield "name_and_token", combine(place, token)
    yield "name_and_next", combine(place > 0, as_written > 0, chunks.near(chunk, 1))
    yield "name_opens", combine(opening, place)
    yield "name_closes", combine(closing, place)
    yield "previous_name", combine(each.near(kind, -1), place)
    yield "next_name", combine(each.near(kind, 1), place)
    named = (loose & np.uint64(2**POPULARITY_BITS - 1)) * (in_prose == 0)
    listed = words.near(named[words.place % 2 == 1], -2), words.near(named[words.place % 2 == 1], 2)
    yield "names_beside", combine(listed[0] > 2, listed[1] > 2, own_brief, place > 0)
    yield from _abbreviation_features(readings, tokens, token, own_word, combine(place, loose > 0), kind)


def _abbreviation_features(
    readings: Sequence[Reading], tokens: Tokens, token: Array, word: Array, matched: Array, kind: Array
) -> Iterator[Column]:
    """Wherever a short form is used, what its long form looks like; and the other way round."""
    pairs = [(d, *pair.short, *pair.long) for d, reading in enumerate(readings) for pair in reading.abbreviations]
    table = np.array(pairs, np.int64).reshape(-1, 5)
    found = np.searchsorted((tokens.documents << 32) + tokens.starts, (table[:, :1] << 32) + table[:, 1:])
    short, _, long_start, long_end = np.minimum(found, len(token) - 1).T
    uses, defined = combine(word, tokens.documents), np.zeros(len(token), np.int64)
    if pairs:
        order = np.argsort(uses[short], kind="stable")
        nearest = order[np.minimum(np.searchsorted(uses[short][order], uses), len(order) - 1)]
        defined = np.where(uses[short][nearest] == uses, nearest + 1, 0)
    for name, values in (
        ("long_form_ending", token[long_end - 1]),
        ("long_form_words", token[long_start]),
        ("long_form_words", token[np.maximum(long_end - 2, long_start)]),
        ("long_form_is_name", combine(matched[long_start], kind[long_end - 1], matched[short])),
    ):
        yield name, np.concatenate([np.zeros(1, np.uint64), values])[defined]
    inside = np.zeros(len(token), np.uint64)
    for start, end, value in zip(long_start, long_end, kind[short], strict=True):
        inside[start:end] = value
    edges = np.zeros(len(token), np.uint64)
    edges[long_start], edges[long_end - 1] = 1, 2
    yield "short_form_is_name", combine(inside, edges) * (inside > 0)
    yield "place_in_long_form", combine(edges, inside > 0, matched)


@compiled
def _longest_matches(first: Array, last: Array, values: Array, size: int) -> Array:
    """Per token: its place in the longest name over it, that name's length and values, and the names at its ends."""
    found = np.zeros((size, 7), np.uint64)
    lengths = np.zeros(size, np.int64)
    for m in range(len(first)):
        length = last[m] - first[m]
        found[first[m], 5] = max(found[first[m], 5], np.uint64(values[m, 0]))
        found[last[m] - 1, 6] = max(found[last[m] - 1, 6], np.uint64(values[m, 0]))
        for i in range(first[m], last[m]):
            if length > lengths[i]:
                lengths[i] = length
                found[i, 0] = 1 + (i == first[m]) + 2 * (i == last[m] - 1)
                found[i, 1] = min(length, 6)
                found[i, 2], found[i, 3], found[i, 4] = values[m, 0], values[m, 1], values[m, 2]
    return found
