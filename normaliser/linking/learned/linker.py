"""Three rankers in a row, each passing its doubts to the next: concept, species, and the document's genes."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np

from normaliser.linking.learned.arrays import Groups
from normaliser.linking.learned.batch import Batch, lay_out
from normaliser.linking.learned.candidates import CandidateFinder
from normaliser.linking.learned.catalogue import Catalogue
from normaliser.linking.learned.concept_features import concept_features, name_features
from normaliser.linking.learned.decision import Beliefs, decide
from normaliser.linking.learned.evidence import hits_of
from normaliser.linking.learned.gene_features import Listing, gene_features
from normaliser.linking.learned.memory import Memory
from normaliser.linking.learned.mentions import mentions_of
from normaliser.linking.learned.scorer import Scorer
from normaliser.linking.learned.species_features import Choices, species_features
from normaliser.linking.learned.topics import BIOLOGY, Topics, WordModels
from normaliser.model_files import Array, load_model, pack_text, save_model, unpack_text
from normaliser.results import Variant
from normaliser.stages import Links, Options, Reading
from species.mentions import HUMAN

FORMAT = 1
PREFERENCE_ODDS = 10
SHORT_TEXT_ODDS = 6
ENOUGH_WORDS = 50
ARTICLE_WORDS = 300
LEAST_BIOLOGY = 3
FOREIGN_ODDS = 50


class Rankers(NamedTuple):
    memory: Memory
    words: WordModels
    concept: Scorer
    species: Scorer
    gene: Scorer

    @classmethod
    def load(cls, folder: Path) -> Self:
        arrays = load_model(folder / "rankers.npz", FORMAT)
        words = WordModels(*(Topics.from_arrays(arrays, f"words.{name}") for name in WordModels._fields))
        scorers = (Scorer.from_arrays(arrays, name) for name in cls._fields[2:])
        return cls(Memory.from_json(unpack_text(arrays["memory"])), words, *scorers)

    def save(self, folder: Path) -> None:
        arrays = {"memory": pack_text(self.memory.to_json())}
        for name, topics in self.words._asdict().items():
            arrays |= topics.to_arrays(f"words.{name}")
        for name in self._fields[2:]:
            arrays |= getattr(self, name).to_arrays(name)
        save_model(folder / "rankers.npz", FORMAT, arrays)


class LearnedLinker:
    def __init__(self, catalogue: Catalogue, rankers: Rankers) -> None:
        self._catalogue, self._rankers = catalogue, rankers
        self._finder = CandidateFinder(catalogue, rankers.memory)

    def link(self, readings: Sequence[Reading], variants: Sequence[Sequence[Variant]], options: Options) -> list[Links]:
        catalogue, rankers = self._catalogue, self._rankers
        batch = lay_out(readings, variants, options, catalogue.taxonomy, self._finder, rankers.words.document)
        if not batch.variants:
            return [Links(()) for _ in readings]
        names = name_features(batch)
        concepts = concept_features(batch, names)
        chances = rankers.concept.predict(concepts)
        choices = species_features(batch, names, chances, rankers.words, catalogue)
        species = obey(batch, choices, rankers.species.predict(choices.table))
        listing = gene_features(batch, concepts, chances, choices, species, catalogue)
        confidences = doubt_other_fields(batch, listing, rankers.gene.predict(listing.table))
        beliefs = Beliefs(chances, choices, species, listing, confidences)
        mentions = mentions_of(batch, beliefs, decide(batch, beliefs), catalogue)
        return list(map(Links, mentions, hits_of(batch, chances, listing, confidences, mentions)))


def obey(batch: Batch, choices: Choices, species: Array) -> Array:
    """A forced species is certain. A preferred one gets better odds, unless the text names the mention's own.

    A few words that name no species are too few for what was learned from abstracts, and lean toward human
    unless the name is spelled as only another species spells its symbol.
    """
    options = batch.options
    if options.species:
        return np.ones_like(species)
    if options.prefer_species:
        odds = np.full(len(species), PREFERENCE_ODDS)
    else:
        unsaid = np.array([0 if s.counts else max(1 - len(s.words) / ENOUGH_WORDS, 0) for s in batch.settings])
        by_occurrence = Groups(choices.occurrences)
        only_so = (choices.table["as_written"] > choices.table["rival_as_written"]) & (choices.table["matched"] > 0.97)
        spelled_otherwise = by_occurrence.max(only_so & (choices.taxa != HUMAN))[by_occurrence.of_row]
        odds = SHORT_TEXT_ODDS ** (unsaid[batch.documents[choices.occurrences]] * np.where(spelled_otherwise, -0.5, 1))
    factor = np.where(choices.taxa == (options.prefer_species or HUMAN), odds, 1 / odds)
    stated = (choices.table["attached"] + choices.table["rival_attached"]) > 0
    return np.where(stated, species, _with_odds(species, factor))


def doubt_other_fields(batch: Batch, listing: Listing, confidences: Array) -> Array:
    """Nearly every training abstract has genes. In an article with hardly a word of biology, C3 is rather an atom."""
    foreign = np.array(
        [len(s.words) > ARTICLE_WORDS and len(s.words & BIOLOGY) < LEAST_BIOLOGY for s in batch.settings]
    )
    doubted = foreign[listing.documents] & (listing.table["given"] == 0)
    return np.where(doubted, _with_odds(confidences, np.array(1 / FOREIGN_ODDS)), confidences)


def _with_odds(chances: Array, factor: Array) -> Array:
    return np.asarray(chances * factor / (chances * factor + 1 - chances))
