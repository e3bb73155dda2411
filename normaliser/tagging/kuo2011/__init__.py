"""Kuo, Ling and Hsu's soft tagger: overlapping variants, each with a confidence."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from normaliser.documents import Span
from normaliser.model_files import load_model, save_model
from normaliser.results import Variant
from normaliser.stages import Reading
from normaliser.tagging.crf import Crf
from normaliser.tagging.gazetteer import Gazetteer
from normaliser.tagging.kuo2011.confidence import Confidence, frequencies, variant_columns
from normaliser.tagging.kuo2011.features import describe, token_columns
from normaliser.tagging.kuo2011.labellings import vote
from normaliser.tagging.tokens import tokenise

FORMAT_VERSION = 1
MODEL_FILE = "tagger.npz"
LEAST_SCORE, LINKING_THRESHOLD, TAGGING_THRESHOLD = 0.02, 0.2, 0.5


@dataclass(frozen=True)
class SoftTagger:
    gazetteer: Gazetteer
    forward: Crf
    backward: Crf
    confidence: Confidence

    @classmethod
    def load(cls, folder: Path) -> Self:
        arrays = load_model(folder / MODEL_FILE, FORMAT_VERSION)
        crfs = Crf.from_arrays(arrays, "forward_"), Crf.from_arrays(arrays, "backward_")
        return cls(Gazetteer(arrays["gazetteer"]), *crfs, Confidence.from_arrays(arrays))

    def save(self, folder: Path) -> None:
        crfs = self.forward.to_arrays("forward_") | self.backward.to_arrays("backward_")
        arrays = {"gazetteer": self.gazetteer.entries} | crfs | self.confidence.to_arrays()
        save_model(folder / MODEL_FILE, FORMAT_VERSION, arrays)

    def tag(self, readings: Sequence[Reading]) -> list[list[Variant]]:
        """Variants go below the threshold for linking, so that the user can lower it."""
        return self.variants([r.text for r in readings], [r.sentences for r in readings], LEAST_SCORE)

    def variants(
        self, texts: Sequence[str], sentences: Sequence[Sequence[Span]], threshold: float = 0.0
    ) -> list[list[Variant]]:
        """Each text's variants, ordered by start and end. With no threshold, the whole union of the labellings."""
        found: list[list[Variant]] = [[] for _ in texts]
        tokens = tokenise(texts, sentences)
        if not len(tokens.first):
            return found
        words, matches = describe(tokens), self.gazetteer.match(tokens)
        votes = vote(self.forward, self.backward, token_columns(words, self.gazetteer, matches), tokens.bounds)
        scores = self.confidence.score(frequencies(words, votes), variant_columns(words, votes, matches))
        kept = scores >= threshold
        first, last = votes.first[kept], votes.last[kept] - 1
        fields = tokens.documents[first], tokens.starts[first], tokens.ends[last], scores[kept].round(4)
        for document, start, end, score in zip(*(field.tolist() for field in fields), strict=True):
            found[document].append(Variant(start, end, score))
        return found


def best_variants(variants: Iterable[Variant], threshold: float = TAGGING_THRESHOLD) -> list[Variant]:
    """Tagging alone: take the highest-scoring variant, drop those that overlap it, and go on with the rest."""
    chosen: list[Variant] = []
    taken: set[int] = set()
    for variant in sorted(variants, key=lambda variant: (-variant.score, variant)):
        places = range(variant.start, variant.end)
        if variant.score >= threshold and taken.isdisjoint(places):
            chosen.append(variant)
            taken.update(places)
    return sorted(chosen)
