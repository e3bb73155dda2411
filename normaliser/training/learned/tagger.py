"""Trains the learned method's CRF on corpora with different conventions."""

from collections.abc import Iterator, Sequence

import numpy as np

from normaliser.model_files import Array
from normaliser.tagging.crf import Column
from normaliser.tagging.gazetteer import Gazetteer
from normaliser.tagging.hashing import combine
from normaliser.tagging.learned import BEGIN, END, FAMILY, GENE, INSIDE, LABELS, SINGLE, LearnedTagger
from normaliser.tagging.learned_features import features
from normaliser.tagging.tokens import Tokens, tokenise
from normaliser.training.crf import number_features, train_crf
from normaliser.training.learned.corpus import UNTYPED_CORPORA, Example, is_family

SAMPLING = {"bc2gm": 0.8, "craft": 0.2}
# Daumé's feature augmentation: a corpus with its own conventions gets its own copy of these features.
_OWN_FEATURES = ("bias", "token+1", "name", "rarity")
_OWN_CONVENTIONS = {"bc2gm": 1, "craft": 2, "biored": 3}
_ANY_LABEL = 2**LABELS - 1


class TaggerTrainer:
    """Computes the features once, and fits a tagger for any choice of held-out fold."""

    def __init__(self, examples: Sequence[Example], gazetteer: Gazetteer) -> None:
        readings = [example.reading for example in examples]
        tokens = tokenise([reading.text for reading in readings], [reading.sentences for reading in readings])
        conventions = np.array([_OWN_CONVENTIONS.get(example.corpus, 0) for example in examples])[tokens.documents]
        columns = features(readings, tokens, gazetteer, gazetteer.match(tokens))
        self._gazetteer = gazetteer
        self._features = number_features(_with_own_copies(columns, conventions), tokens.bounds)
        self._labels = _labels(examples, tokens)
        sentences = [len(reading.sentences) for reading in readings]
        self._sampling = np.repeat([SAMPLING.get(example.corpus, 1.0) for example in examples], sentences)
        self._folds = np.repeat([-1 if e.corpus in SAMPLING else e.fold for e in examples], sentences)

    def fit(self, held_out: int | None, seed: int) -> LearnedTagger:
        sampling = self._sampling * (self._folds != held_out)
        crf = train_crf(
            self._features,
            self._labels,
            _allowed_moves(),
            sampling,
            epochs=14,
            rate=0.04,
            dropout=0.15,
            most_features=450_000,
            seed=seed,
        )
        return LearnedTagger(self._gazetteer, crf)


def _with_own_copies(columns: Iterator[Column], conventions: Array) -> Iterator[Column]:
    for name, values in columns:
        yield name, values
        if name in _OWN_FEATURES:
            yield f"{name} in corpus", combine(values, conventions) * (conventions > 0)


def _allowed_moves() -> Array:
    allowed = np.zeros((LABELS + 1, LABELS + 1), bool)
    closed = [0, LABELS, *(kind + place for kind in (GENE, FAMILY) for place in (END, SINGLE))]
    opening = [0, LABELS, *(kind + place for kind in (GENE, FAMILY) for place in (BEGIN, SINGLE))]
    allowed[np.ix_(closed, opening)] = True
    for kind in (GENE, FAMILY):
        allowed[np.ix_([kind + BEGIN, kind + INSIDE], [kind + INSIDE, kind + END])] = True
    return allowed


def _labels(examples: Sequence[Example], tokens: Tokens) -> Array:
    """The labels that are right for each token. A span that does not fit the tokens or a sentence allows any."""
    labels = np.ones(len(tokens.first), np.int64)
    starts, ends = (tokens.documents << 32) + tokens.starts, (tokens.documents << 32) + tokens.ends
    for number, example in enumerate(examples):
        offset = number << 32
        for span in sorted(example.document.annotations, key=lambda span: span.start - span.end):
            if not (span.is_gene or is_family(span)):
                continue
            first, last = (
                np.searchsorted(ends, offset + span.start, "right"),
                np.searchsorted(starts, offset + span.end),
            )
            if first >= last or (labels[first:last] != 1).any():
                continue
            opening, closing = np.searchsorted(tokens.bounds, [first, last - 1], "right")
            if opening != closing or starts[first] < offset + span.start or ends[last - 1] > offset + span.end:
                labels[first:last] = _ANY_LABEL
                continue
            untyped = example.corpus in UNTYPED_CORPORA
            kinds = 1 << GENE | 1 << FAMILY if untyped else 1 << (FAMILY if is_family(span) else GENE)
            places = [SINGLE] if last - first == 1 else [BEGIN, *[INSIDE] * (last - first - 2), END]
            labels[first:last] = [kinds << place for place in places]
    return labels
