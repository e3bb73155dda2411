"""The learned method's tagger: every span with a fair chance of naming a gene or a family, with that chance."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np

from normaliser.model_files import Array, load_model, save_model
from normaliser.results import Variant
from normaliser.stages import Reading
from normaliser.tagging.crf import Crf, forward_backward, potentials
from normaliser.tagging.gazetteer import WORD_OF_PROSE, Gazetteer, Matches, word_hashes
from normaliser.tagging.hashing import compiled
from normaliser.tagging.learned_features import features
from normaliser.tagging.tokens import Tokens, tokenise

FORMAT = 1
# Label 0 is outside. A gene's four labels start at GENE, and a family's at FAMILY.
GENE, FAMILY, LABELS = 1, 5, 9
BEGIN, INSIDE, END, SINGLE = range(4)
LONGEST_SPAN = 30
LEAST_CHANCE = 0.02
LEAST_CHANCE_OF_KNOWN_NAME = 0.002
# A score of exactly 1 is kept for spans that the user gave.
HIGHEST_CHANCE = 0.9999
_SHOUTED = re.compile(r"[A-Z](?<!\w.)[A-Z]+(?: [A-Z]+){2,}\b")
_FUNCTION_WORDS = frozenset({"THE", "OF", "IN", "IS", "ARE", "AND", "FOR", "WITH", "TO", "BY", "ON"})


@dataclass(frozen=True)
class LearnedTagger:
    gazetteer: Gazetteer
    crf: Crf

    @classmethod
    def load(cls, folder: Path) -> Self:
        arrays = load_model(folder / "tagger.npz", FORMAT)
        return cls(Gazetteer(arrays["gazetteer"]), Crf.from_arrays(arrays))

    def save(self, folder: Path) -> None:
        save_model(folder / "tagger.npz", FORMAT, {"gazetteer": self.gazetteer.entries, **self.crf.to_arrays()})

    def tag(self, readings: Sequence[Reading]) -> list[list[Variant]]:
        variants: list[list[Variant]] = [[] for _ in readings]
        tokens = tokenise(
            [_SHOUTED.sub(self._quieten, reading.text) for reading in readings],
            [reading.sentences for reading in readings],
        )
        if not len(tokens.first):
            return variants
        matches = self.gazetteer.match(tokens)
        emissions = self.crf.emissions(features(readings, tokens, self.gazetteer, matches), len(tokens.first))
        spans = _likely_spans(
            potentials(emissions), np.exp(self.crf.transitions), tokens.bounds, _known(tokens, matches)
        )
        first, last = spans[:, :2].astype(np.int64).T
        chances = np.minimum(spans[:, 2:], HIGHEST_CHANCE).round(4).T.tolist()
        found = map(Variant, tokens.starts[first].tolist(), tokens.ends[last].tolist(), *chances)
        for document, variant in zip(tokens.documents[first].tolist(), found, strict=True):
            variants[document].append(variant)
        return variants

    def _quieten(self, shouted: re.Match[str]) -> str:
        """In a heading set in capitals, capitals are no sign of a gene, so its everyday words lose them."""
        words = shouted[0].split(" ")
        if _FUNCTION_WORDS.isdisjoint(words):
            return shouted[0]
        in_prose = self.gazetteer.word_value(word_hashes(words), WORD_OF_PROSE)
        return " ".join(word.lower() if level > 1 else word for word, level in zip(words, in_prose, strict=True))


def _known(tokens: Tokens, matches: Matches) -> Array:
    """For each token, a bit for the length of each name that starts there."""
    known = np.zeros(len(tokens.first), np.int64)
    np.add.at(known, matches.first, 1 << (matches.last - matches.first - 1))
    return known


@compiled
def _likely_spans(factors: Array, moves: Array, bounds: Array, known: Array) -> Array:
    """Rows of first token, last token, and the marginal probabilities of a gene and of a family."""
    spans = np.empty((len(factors) * LONGEST_SPAN, 4))
    alpha, beta, scales = np.empty_like(factors), np.empty_like(factors), np.empty(len(factors))
    chance, opened = np.zeros(2), np.zeros(2)
    count = 0
    for s in range(len(bounds) - 1):
        start, stop = bounds[s], bounds[s + 1]
        forward_backward(factors[start:stop], moves, alpha[start:stop], beta[start:stop], scales[start:stop])
        for first in range(start, stop):
            for last in range(first, min(first + LONGEST_SPAN, stop)):
                still_open = 0.0
                for k in range(2):
                    kind = FAMILY if k else GENE
                    if last == first:
                        chance[k] = alpha[first, kind + SINGLE] * beta[first, kind + SINGLE]
                        opened[k] = alpha[first, kind + BEGIN]
                        still_open += opened[k] * beta[first, kind + BEGIN]
                    else:
                        before, end, inside = kind + (BEGIN if last == first + 1 else INSIDE), kind + END, kind + INSIDE
                        opened[k] /= scales[last]
                        chance[k] = opened[k] * moves[before, end] * factors[last, end] * beta[last, end]
                        opened[k] *= moves[before, inside] * factors[last, inside]
                        still_open += opened[k] * beta[last, inside]
                least = LEAST_CHANCE_OF_KNOWN_NAME if known[first] >> (last - first) & 1 else LEAST_CHANCE
                if chance[0] + chance[1] >= least:
                    spans[count, 0], spans[count, 1], spans[count, 2], spans[count, 3] = (
                        first,
                        last,
                        chance[0],
                        chance[1],
                    )
                    count += 1
                if still_open < LEAST_CHANCE_OF_KNOWN_NAME:
                    break
    return spans[:count]
