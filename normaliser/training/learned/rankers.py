"""Trains the three rankers. Whatever one stage hands to the next was predicted without the document's own fold."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from normaliser.linking.learned.arrays import Table
from normaliser.linking.learned.batch import Batch, lay_out
from normaliser.linking.learned.candidates import CandidateFinder
from normaliser.linking.learned.catalogue import Catalogue
from normaliser.linking.learned.concept_features import concept_features, name_features
from normaliser.linking.learned.gene_features import Listing, gene_features
from normaliser.linking.learned.linker import Rankers
from normaliser.linking.learned.scorer import Scorer, as_matrix
from normaliser.linking.learned.species_features import Choices, species_features
from normaliser.model_files import Array
from normaliser.results import Variant
from normaliser.stages import Options
from normaliser.training.learned.boosting import Boosting, fit_trees
from normaliser.training.learned.corpus import FOLDS, UNTYPED_CORPORA, Example
from normaliser.training.learned.gold import Answer, Gold
from normaliser.training.learned.network import Layer, fit_network
from normaliser.training.learned.priors import count_memory, fit_word_models
from species.mentions import HUMAN


class Recipe(NamedTuple):
    boosting: Boosting
    layer: Layer


class Rows(NamedTuple):
    """A weight of 0 leaves a row out."""

    table: Table
    labels: Array
    weights: Array


CONCEPT = Recipe(
    Boosting(
        rounds=200,
        depth=6,
        least_rows=20,
        rising="quality quality_lead papers papers_lead link_rate top_score mean_score total_score other_names "
        "other_symbol shared_words shared_words_lead other_names_lead other_symbol_lead defined_quality_lead "
        "span_share on_band",
        falling="rivals top_family_score mean_family_score gene_type around mean_around",
    ),
    Layer(units=127, dropout=0.15, decay=0.2),
)
SPECIES = Recipe(
    Boosting(
        rounds=200,
        depth=4,
        least_rows=60,
        rising="attached in_sentence share topic named cell_lines named_in_title has_prefix as_written name_attached "
        "concept_attached name_in_sentence concept_in_sentence name_nearest concept_nearest concept_prefix "
        "document_attached document_nearest document_only_as_written concept_as_written rival_gap document_exists "
        "sentence_topic concept_sentence_topic document_sentence_topic document_lacks",
        falling="rival_attached gap gap_before gap_after concept_gap rival_has_prefix rival_topic "
        "rival_sentence_topic document_not_as_written",
        column_share=0.12,
    ),
    Layer(units=63, dropout=0.4, decay=0.8),
)
GENE = Recipe(
    Boosting(
        rounds=100,
        depth=3,
        least_rows=40,
        rising="joint any_joint mean_joint concept top_species mean_species species_lead concept_lead span_lead names "
        "joint_lead quality top_score",
    ),
    Layer(units=63, dropout=0.05, decay=0.5),
)
GIVEN_WEIGHT = 0.3
# Abstracts with few genes would otherwise count for little.
CORPUS_WEIGHTS = {"gnormplus": 1.3, "biored": 0.8}


@dataclass(frozen=True)
class _View:
    """One fold's documents, with the tagger's spans or with the curators'."""

    fold: int
    batch: Batch
    answers: Sequence[Sequence[Answer]]
    overlaps: Sequence[Sequence[Answer]]
    weights: Array
    untyped: Array


def train_rankers(
    examples: Sequence[Example], variants: Sequence[Sequence[Variant]], gold: Gold, catalogue: Catalogue, seed: int
) -> list[Rankers]:
    """Rankers that have not seen fold 0, fold 1 and so on, and last those that have seen all.

    `variants` must come from taggers that did not see the document.
    """
    priors, views = [], []
    for fold in range(FOLDS + 1):
        seen = [n for n, example in enumerate(examples) if example.fold != fold]
        memory = count_memory([examples[n] for n in seen], [variants[n] for n in seen], gold)
        words = fit_word_models([examples[n] for n in seen], gold)
        priors.append((memory, words))
        if unseen := [n for n, example in enumerate(examples) if example.fold == fold]:
            finder, own = CandidateFinder(catalogue, memory), [examples[n] for n in unseen]
            answers = [gold.answers(example.document) for example in own]
            given = [sorted({Variant(a.start, a.end, 1.0) for a in each if a.genes}) for each in answers]
            for spans, options in (([variants[n] for n in unseen], Options()), (given, Options(given_mentions=True))):
                batch = lay_out([e.reading for e in own], spans, options, catalogue.taxonomy, finder, words.document)
                views.append(_view(fold, own, batch, answers))

    names = [name_features(view.batch) for view in views]
    concepts = [concept_features(view.batch, own) for view, own in zip(views, names, strict=True)]
    rows = [
        Rows(table, *_concept_labels(view, table["top_family_score"]))
        for view, table in zip(views, concepts, strict=True)
    ]
    concept_scorers, chances = _cross_fit(views, rows, CONCEPT, seed)

    choices = [
        species_features(view.batch, names[v], chances[v], priors[view.fold][1], catalogue)
        for v, view in enumerate(views)
    ]
    rows = [Rows(own.table, *_species_labels(view, own)) for view, own in zip(views, choices, strict=True)]
    species_scorers, species = _cross_fit(views, rows, SPECIES, seed)

    listings = [
        gene_features(view.batch, concepts[v], chances[v], choices[v], species[v], catalogue)
        for v, view in enumerate(views)
    ]
    rows = [Rows(own.table, *_gene_labels(view, own)) for view, own in zip(views, listings, strict=True)]
    gene_scorers, _ = _cross_fit(views, rows, GENE, seed)
    return [
        Rankers(*prior, *scorers)
        for prior, *scorers in zip(priors, concept_scorers, species_scorers, gene_scorers, strict=True)
    ]


def _cross_fit(
    views: Sequence[_View], rows: Sequence[Rows], recipe: Recipe, seed: int
) -> tuple[list[Scorer], list[Array]]:
    columns = tuple(rows[0].table)
    matrix = np.concatenate([as_matrix(own.table, columns) for own in rows])
    labels, weights = np.concatenate([own.labels for own in rows]), np.concatenate([own.weights for own in rows])
    folds = np.repeat([view.fold for view in views], [len(own.labels) for own in rows])
    scorers = []
    for fold in range(FOLDS + 1):
        used = (weights > 0) & (folds != fold)
        seen = matrix[used], labels[used], weights[used]
        trees = fit_trees(columns, *seen, recipe.boosting, seed)
        scorers.append(Scorer(columns, trees, fit_network(*seen, recipe.layer, seed)))
    return scorers, [scorers[view.fold].predict(own.table) for view, own in zip(views, rows, strict=True)]


def _view(fold: int, examples: Sequence[Example], batch: Batch, answers: Sequence[Sequence[Answer]]) -> _View:
    given = batch.options.given_mentions
    counted = [[answer for answer in own if given or not answer.is_family] for own in answers]
    overlaps = [
        [answer for answer in counted[d] if answer.start < variant.end and variant.start < answer.end]
        for variant, d in zip(batch.variants, batch.documents.tolist(), strict=True)
    ]
    untyped = np.array([example.corpus in UNTYPED_CORPORA for example in examples])
    weights = np.array([CORPUS_WEIGHTS.get(example.corpus, 1.0) for example in examples]) * (
        GIVEN_WEIGHT if given else 1
    )
    return _View(fold, batch, counted, overlaps, weights, untyped)


def _concept_labels(view: _View, family_scores: Array) -> tuple[Array, Array]:
    """A concept is judged given its clade: it is left out where the name is a gene of a species that it cannot have."""
    batch = view.batch
    meant: list[set[int]] = [set() for _ in batch.names]
    clades: list[set[int]] = [set() for _ in batch.names]
    for name, answers in zip(batch.by_name.of_row.tolist(), view.overlaps, strict=True):
        meant[name].update(*(answer.concepts for answer in answers))
        clades[name].update(*(answer.clades for answer in answers))
    labels = np.array(
        [
            not meant[name].isdisjoint([candidate.gene.gene_id, *(m.entry.gene_id for m in candidate.matches.values())])
            for name, candidate, _, _ in batch.pairs
        ]
    )
    documents = batch.name_documents[batch.pair_names]
    of_documents = [frozenset().union(*(answer.clades for answer in answers)) or {HUMAN} for answers in view.answers]
    judged = [
        pair.candidate.clade in (clades[pair.name] or of_documents[d])
        for pair, d in zip(batch.pairs, documents.tolist(), strict=True)
    ]
    return labels, view.weights[documents] * (labels | judged) * ~(view.untyped[documents] & (family_scores > 0.4))


def _species_labels(view: _View, choices: Choices) -> tuple[Array, Array]:
    """Each name of a document weighs about the same, however often it is used."""
    batch = view.batch
    taxa = [frozenset().union(*(answer.taxa for answer in answers)) for answers in view.overlaps]
    rows = choices.occurrences
    labels = np.array([t in taxa[row] for row, t in zip(rows.tolist(), choices.taxa.tolist(), strict=True)])
    known = np.array([bool(own) for own in taxa])
    either = batch.scores + batch.family_scores
    uses = batch.by_name.sizes[batch.by_name.of_row]
    weights = known * (either > 0.2) * np.minimum(either, 1) * view.weights[batch.documents] / uses**0.5
    return labels, weights[rows]


def _gene_labels(view: _View, listing: Listing) -> tuple[Array, Array]:
    listed = [frozenset().union(*(answer.genes for answer in answers)) for answers in view.answers]
    labels = np.array(
        [g in listed[d] for d, g in zip(listing.documents.tolist(), listing.gene_ids.tolist(), strict=True)]
    )
    return labels, view.weights[listing.documents]
