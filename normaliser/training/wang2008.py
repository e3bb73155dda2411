"""Trains the species tagger of Wang and Matthews."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import TypeVar

import numpy as np
from scipy.sparse import csr_matrix
from sklearn.linear_model import LogisticRegression

from indexer.lexicon import Lexicon
from normaliser.documents import SECTIONS, Document, Span
from normaliser.errors import GenepinError
from normaliser.formats.identifiers import gene_ids, tax_ids
from normaliser.linking.wang2008.species_features import CONTEXT_FEATURES, species_features
from normaliser.linking.wang2008.species_tagger import SpeciesTagger
from normaliser.pipeline import read
from species.assignment import SpeciesContext
from species.finder import SpeciesFinder

FEWEST_DOCUMENTS = 3
REPEATS_OF_A_NAME = 3
INVERSE_REGULARISATION = 0.1
# Hundreds of context words are shared by all of a document's mentions, and at full weight they only memorise it.
CONTEXT_SCALE = 0.25

Item = TypeVar("Item", int, str)


def train_wang2008(documents: Iterable[Document], lexicon: Lexicon, models: Path, seed: int = 0) -> None:
    """Write the model to the folder `models`. Of documents with one ID, the first that gives a species counts."""
    train_species_tagger(documents, lexicon, seed).save(models)


def gold_species(document: Document, lexicon: Lexicon) -> dict[Span, list[int]]:
    """The taxa that a corpus gives each gene mention or, as in the paper, those of its Gene IDs."""
    mentions = [annotation for annotation in document.annotations if annotation.is_gene]
    genes = lexicon.genes({gene_id for mention in mentions for gene_id in gene_ids(mention.identifier)})
    gold = {}
    for start, end, _, identifier in mentions:
        taxa = tax_ids(identifier) or [genes[gene_id].tax_id for gene_id in gene_ids(identifier) if gene_id in genes]
        if taxa:
            gold[Span(start, end)] = sorted({lexicon.taxonomy().gene_taxon(tax_id) for tax_id in taxa})
    return gold


def train_species_tagger(documents: Iterable[Document], lexicon: Lexicon, seed: int = 0) -> SpeciesTagger:
    by_document = list(_examples(documents, lexicon, np.random.default_rng(seed)))
    taxa = _frequent({tax_id for _, tax_id in examples} for examples in by_document)
    if len(taxa) < 2:
        raise GenepinError(f"the species tagger needs genes of two species, each in {FEWEST_DOCUMENTS} documents")
    features = _frequent(set().union(*(row for row, _ in examples)) for examples in by_document)
    kept = [(row, tax_id) for examples in by_document for row, tax_id in examples if tax_id in taxa]
    scale = np.array([CONTEXT_SCALE if feature.startswith(CONTEXT_FEATURES) else 1.0 for feature in features])

    model = LogisticRegression(C=INVERSE_REGULARISATION, max_iter=300, random_state=seed)
    model.fit(_matrix([row for row, _ in kept], features).multiply(scale).tocsr(), [tax_id for _, tax_id in kept])
    weights, intercepts = (model.coef_ * scale).T, model.intercept_
    if len(taxa) == 2:  # scikit-learn keeps one column for two classes.
        weights, intercepts = np.hstack([np.zeros_like(weights), weights]), np.append(0.0, intercepts)
    return SpeciesTagger(features, taxa, weights, intercepts)


def _examples(
    documents: Iterable[Document], lexicon: Lexicon, random: np.random.Generator
) -> Iterator[list[tuple[set[str], int]]]:
    finder, done = SpeciesFinder(lexicon.taxonomy()), set()
    for document in documents:
        if document.id in done or not (gold := gold_species(document, lexicon)):
            continue
        done.add(document.id)
        reading = read(document, finder, SECTIONS)
        context = SpeciesContext(reading.text, reading.sentences, reading.species, lexicon.taxonomy())
        spans, repeats, chosen = list(gold), Counter[str](), []
        for span in (spans[row] for row in random.permutation(len(spans))):
            name = document.text[span.start : span.end]
            repeats[name] += 1
            if repeats[name] <= REPEATS_OF_A_NAME:
                chosen.append(span)
        rows = species_features(context, chosen)
        yield [(row, tax_id) for span, row in zip(chosen, rows, strict=True) for tax_id in gold[span]]


def _frequent(by_document: Iterable[set[Item]]) -> list[Item]:
    counts = Counter(item for items in by_document for item in items)
    return sorted(item for item, count in counts.items() if count >= FEWEST_DOCUMENTS)


def _matrix(rows: Sequence[set[str]], features: Sequence[str]) -> csr_matrix:
    columns = {feature: column for column, feature in enumerate(features)}
    indices = [np.array(sorted(columns[f] for f in row if f in columns), np.int32) for row in rows]
    ends = np.cumsum([0, *map(len, indices)])
    return csr_matrix((np.ones(ends[-1]), np.concatenate(indices), ends), shape=(len(rows), len(features)))
