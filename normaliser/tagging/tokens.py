"""Fine tokens for a batch of documents, as arrays. Taggers see an ASCII spelling, in which α is alpha."""

import unicodedata
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from es_mappings.rules import GREEK
from normaliser.documents import Span
from normaliser.model_files import Array
from normaliser.tagging.hashing import compiled

UPPER, LOWER, DIGIT, SPACE = b"Aa0 "
_GREEK_WORDS = {character: greek.word for greek in GREEK for character in greek.characters}
_LONG_GREEK = np.array([list(g.word.encode().ljust(8, b"\0")) for g in GREEK if len(g.word) > 3], np.uint8)
_PUNCTUATION = {"Pd": "-", "Pi": "'", "Pf": "'", "Cf": "", "Mn": ""}

LOWER_CASE = np.frombuffer(bytes(range(128)).lower(), np.uint8)
SHAPE = np.array(
    [UPPER if c.isupper() else LOWER if c.islower() else DIGIT if c.isdigit() else SPACE if c <= " " else ord(c)
     for c in map(chr, range(128))],
    np.uint8,
)  # fmt: skip


class Tokens(NamedTuple):
    """Token i is `characters[first[i]:last[i]]`, and `starts[i]:ends[i]` of the text of document `documents[i]`.

    Sentence s has the tokens `bounds[s]:bounds[s + 1]`. `greek_tail` marks all but the first letter of Greek words.
    """

    characters: Array
    greek_tail: Array
    first: Array
    last: Array
    documents: Array
    starts: Array
    ends: Array
    bounds: Array


def tokenise(texts: Sequence[str], sentences: Sequence[Sequence[Span]]) -> Tokens:
    """Split at spaces and punctuation, between letters and digits, and where the case changes (hMAD, TNFalpha)."""
    offsets = np.cumsum([0, *(len(text) + 1 for text in texts)])
    characters, origins = _spell("\n".join(texts) + "\n")
    spans = np.array([span for own in sentences for span in own], np.int64).reshape(-1, 2)
    spans += np.repeat(offsets[:-1], [len(own) for own in sentences])[:, None]
    tail = _greek_tails(characters, _LONG_GREEK)
    first, last, bounds = _split(SHAPE[characters], tail, np.searchsorted(origins, spans))
    documents = np.searchsorted(offsets, origins[first], "right") - 1
    starts, ends = origins[first] - offsets[documents], origins[last - 1] + 1 - offsets[documents]
    return Tokens(characters, tail, first, last, documents, starts, ends, bounds)


def _spell(text: str) -> tuple[Array, Array]:
    """The ASCII spelling, and for each of its characters the place in `text` that it came from."""
    codes = np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.uint32)
    foreign = np.flatnonzero(codes > 127)
    spellings = [_spelling(text[place]) for place in foreign.tolist()]
    lengths = np.ones(len(codes), np.int64)
    lengths[foreign] = [len(spelling) for spelling in spellings]
    origins = np.repeat(np.arange(len(codes)), lengths)
    spelled = codes[origins]
    spelled[spelled > 127] = np.frombuffer("".join(spellings).encode(), np.uint8)
    return spelled.astype(np.uint8), origins


@cache
def _spelling(character: str) -> str:
    base = unicodedata.normalize("NFKD", character)[0]
    if word := _GREEK_WORDS.get(character) or _GREEK_WORDS.get(base):
        return word
    if base.isascii():
        return base
    if character.isalpha():
        return "X" if character.isupper() else "x"
    if character.isspace():
        return " "
    return "-" if base == "−" else _PUNCTUATION.get(unicodedata.category(character), "~")


@compiled
def _greek_tails(characters: Array, words: Array) -> Array:
    tail = np.zeros(len(characters), np.bool_)
    for i in range(len(characters) - 4):
        # Every long Greek word starts with a letter and goes on in lower case.
        if characters[i] < 65 or characters[i + 3] < 97 or tail[i]:
            continue
        for w in range(len(words)):
            if characters[i] | 32 == words[w, 0]:
                size = 1
                while words[w, size] and characters[i + size] == words[w, size]:
                    size += 1
                if not words[w, size]:
                    tail[i + 1 : i + size] = True
    return tail


@compiled
def _split(shape: Array, tail: Array, sentences: Array) -> tuple[Array, Array, Array]:
    first, last = np.empty(len(shape), np.int64), np.empty(len(shape), np.int64)
    bounds = np.zeros(len(sentences) + 1, np.int64)
    count = 0
    for s in range(len(sentences)):
        start, end = sentences[s, 0], sentences[s, 1]
        for i in range(start, end):
            here = shape[i]
            if here == SPACE:
                continue
            before = shape[i - 1] if i > start else SPACE
            if before == UPPER and here == LOWER:
                after_capitals = i - 2 >= start and shape[i - 2] == UPPER and shape[i + 1] == LOWER
                joins = tail[i] or not (after_capitals or tail[i + 1])
            else:
                joins = here == before and (here == UPPER or here == LOWER or here == DIGIT)  # noqa: SIM109
            if not joins:
                first[count] = i
                count += 1
            last[count - 1] = i + 1
        bounds[s + 1] = count
    return first[:count], last[:count], bounds
