"""Trains Kuo et al.'s soft tagger on BC2GM."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from scipy.sparse import csr_matrix, hstack
from sklearn.linear_model import LogisticRegression

from normaliser.documents import GENE_TYPES, Document
from normaliser.errors import GenepinError
from normaliser.evaluation.bc2gm import ALTERNATIVE, read_bc2gm
from normaliser.formats.pubtator import read_pubtator
from normaliser.model_files import Array
from normaliser.tagging.crf import Column, Crf
from normaliser.tagging.gazetteer import Gazetteer
from normaliser.tagging.kuo2011 import SoftTagger
from normaliser.tagging.kuo2011.confidence import Confidence, frequencies, variant_columns
from normaliser.tagging.kuo2011.features import describe, token_columns
from normaliser.tagging.kuo2011.labellings import EDGE, MOVES, Votes, reverse_bounds, vote
from normaliser.training.crf import Examples, number_features, train_crf
from normaliser.training.kuo2011.gazetteer import GENE_LIKE, build_gazetteer
from normaliser.training.kuo2011.spans import label_bits, token_spans, tokenise_documents

GAZETTEER_CORPORA = ("nlm_gene", "gnormplus", "biored", "craft")
# As in the paper, CRFs trained on two thirds of the sentences give the variants of the other third.
FOLDS = 3
FEWEST_SENTENCES = 10
EPOCHS, RATE, DROPOUT, CRF_FEATURES = 10, 0.1, 0.15, 200_000
INVERSE_PENALTY, LEAST_WEIGHT = 0.3, 0.01

_ALLOWED_MOVES = np.array([[to in MOVES[source] for to in range(EDGE + 1)] for source in range(EDGE + 1)])


def train(corpora: Path, models: Path, extra: Sequence[Document] = (), seed: int = 0) -> None:
    """Write the tagger into the folder `models`. The genes and families of `extra` are further training sentences."""
    sentences = read_bc2gm(corpora / "bc2gm")
    annotated = {d.id: d for corpus in GAZETTEER_CORPORA for d in read_pubtator(corpora / f"{corpus}.pubtator")}
    fit_tagger([*sentences, *extra], build_gazetteer(list(annotated.values())), seed).save(models)


def fit_tagger(documents: Sequence[Document], gazetteer: Gazetteer, seed: int) -> SoftTagger:
    if sum(any(given.is_gene for given in document.annotations) for document in documents) < FEWEST_SENTENCES:
        raise GenepinError(f"too few sentences have a gene to train the tagger; it needs at least {FEWEST_SENTENCES}")
    corpus = Corpus(documents, gazetteer)
    votes = corpus.held_out_votes(seed)
    columns = list(variant_columns(corpus.words, votes, corpus.matches))
    confidence = fit_confidence(frequencies(corpus.words, votes), columns, corpus.accepts(votes))
    return SoftTagger(gazetteer, *corpus.fit_crfs(np.ones(len(corpus.folds), bool), seed), confidence)


class Corpus:
    """The training sentences with their features, computed once for all folds."""

    def __init__(self, documents: Sequence[Document], gazetteer: Gazetteer) -> None:
        tokens = tokenise_documents(documents)
        self.words, self.matches, self.bounds = describe(tokens), gazetteer.match(tokens), tokens.bounds
        self.columns = list(token_columns(self.words, gazetteer, self.matches))
        self.examples = number_features(self.columns, self.bounds)
        self.genes = token_spans(tokens, documents, GENE_TYPES | GENE_LIKE)
        self.alternatives = token_spans(tokens, documents, {ALTERNATIVE.lower()})
        self.folds = tokens.documents[np.minimum(self.bounds[:-1], self.bounds[-1] - 1)] % FOLDS

    def fit_crfs(self, chosen: Array, seed: int) -> tuple[Crf, Crf]:
        """The backward model reads each sentence from its end, so its B marks a name's last token."""
        keys, rows, bounds = self.examples
        backward = Examples(keys, np.ascontiguousarray(rows[::-1]), reverse_bounds(bounds))
        return (
            _fit_crf(self.examples, self.genes, chosen, 2 * seed),
            _fit_crf(backward, bounds[-1] - self.genes[:, ::-1], chosen[::-1], 2 * seed + 1),
        )

    def held_out_votes(self, seed: int, folds: Sequence[int] = range(FOLDS)) -> Votes:
        parts = []
        for fold in folds:
            votes = vote(*self.fit_crfs(self.folds != fold, seed), self.columns, self.bounds)
            held_out = self.folds[self.words.sentence[votes.first]] == fold
            parts.append([field[held_out] for field in votes])
        return Votes(*map(np.concatenate, zip(*parts, strict=True)))

    def accepts(self, votes: Votes) -> Array:
        """Whether each variant is a gene's span or one of its alternatives."""
        accepted, size = np.concatenate([self.genes, self.alternatives]), self.bounds[-1] + 1
        return np.isin(votes.first * size + votes.last, accepted[:, 0] * size + accepted[:, 1])


def fit_confidence(measures: Array, columns: Sequence[Column], accepted: Array) -> Confidence:
    keys, rows, _ = number_features(columns, np.zeros(0))
    variants, slots = np.nonzero(rows)
    binary = csr_matrix((np.ones(len(variants)), (variants, rows[variants, slots] - 1)), (len(rows), len(keys)))
    repeated = np.flatnonzero(binary.getnnz(axis=0) > 1)
    model = LogisticRegression(C=INVERSE_PENALTY, solver="liblinear", fit_intercept=False, random_state=0)
    [weights] = model.fit(hstack([csr_matrix(measures), binary[:, repeated]], "csr"), accepted).coef_
    slopes, weights = np.split(weights, [measures.shape[1]])
    strong = np.abs(weights) >= LEAST_WEIGHT
    order = np.argsort(keys[repeated][strong])
    return Confidence(keys[repeated][strong][order], weights[strong][order], slopes)


def _fit_crf(examples: Examples, spans: Array, chosen: Array, seed: int) -> Crf:
    return train_crf(
        examples,
        label_bits(spans, examples.bounds),
        _ALLOWED_MOVES,
        chosen.astype(float),
        epochs=EPOCHS,
        rate=RATE,
        dropout=DROPOUT,
        most_features=CRF_FEATURES,
        seed=seed,
    )
