"""Wang and Matthews' maximum-entropy species tagger, and the hybrid in which two rules override it."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np

from normaliser.linking.wang2008.species_features import species_features
from normaliser.model_files import Array, load_model, pack_text, save_model, unpack_text
from species.assignment import Assignment, Span, SpeciesContext, assign_by_wang_rules

FORMAT_VERSION = 1
MODEL_FILE = "species.npz"
OVERRIDING_RULES = ("PreWd", "Prefix")
PREFERENCE_ODDS = 4.0


class Tagged(NamedTuple):
    assignment: Assignment
    weight: float


class SpeciesTagger:
    """`weights` has a row for each feature and a column for each of `tax_ids`."""

    def __init__(self, features: Sequence[str], tax_ids: Sequence[int], weights: Array, intercepts: Array) -> None:
        self.tax_ids = list(tax_ids)
        self._rows = {feature: row for row, feature in enumerate(features)}
        self._weights = weights.astype(np.float16).astype(np.float64)
        self._intercepts = intercepts

    @classmethod
    def load(cls, folder: Path) -> Self:
        model = load_model(folder / MODEL_FILE, FORMAT_VERSION)
        features = unpack_text(model["features"]).split("\n")
        return cls(features, model["tax_ids"].tolist(), model["weights"], model["intercepts"])

    def save(self, folder: Path) -> None:
        arrays = {
            "features": pack_text("\n".join(self._rows)),
            "tax_ids": np.array(self.tax_ids),
            "weights": self._weights.astype(np.float16),
            "intercepts": self._intercepts,
        }
        save_model(folder / MODEL_FILE, FORMAT_VERSION, arrays)

    def tag(self, context: SpeciesContext, spans: Sequence[Span], preferred: int | None = None) -> list[Tagged]:
        """Each span's likeliest species, with its probability."""
        lean = np.log(PREFERENCE_ODDS) * (np.array(self.tax_ids) == preferred)
        tagged = []
        for features in species_features(context, spans):
            rows = sorted(self._rows[feature] for feature in features if feature in self._rows)
            scores = self._weights[rows].sum(axis=0) + self._intercepts + lean
            best = int(scores.argmax())
            probability = 1 / float(np.exp(scores - scores[best]).sum())
            tagged.append(Tagged(Assignment(self.tax_ids[best], "species_tagger"), probability))
        return tagged

    def tag_with_rules(
        self, context: SpeciesContext, spans: Sequence[Span], preferred: int | None = None
    ) -> list[Tagged]:
        """The hybrid."""
        ruled = assign_by_wang_rules(context, spans, OVERRIDING_RULES)
        learned = self.tag(context, spans, preferred)
        return [Tagged(rule, 1.0) if rule else guess for rule, guess in zip(ruled, learned, strict=True)]
