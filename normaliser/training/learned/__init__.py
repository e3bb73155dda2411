"""Trains the default method: the tagger, and then the rankers on what taggers say of documents they have not seen."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

from indexer.lexicon import Lexicon
from normaliser.documents import Document
from normaliser.formats.pubtator import read_pubtator
from normaliser.linking.learned.catalogue import Catalogue
from normaliser.linking.learned.linker import Rankers
from normaliser.results import Variant
from normaliser.tagging.learned import LearnedTagger
from normaliser.training.learned.corpus import FOLDS, linked_examples, span_examples
from normaliser.training.learned.gazetteer import starter_gazetteer
from normaliser.training.learned.gold import Gold
from normaliser.training.learned.rankers import train_rankers
from normaliser.training.learned.tagger import TaggerTrainer
from species.finder import SpeciesFinder


def train(corpora: Path, models: Path, lexicon: Lexicon, extra: Sequence[Document] = (), seed: int = 0) -> None:
    training = Training(corpora, lexicon, extra, seed)
    training.tagger().save(models)
    training.rankers(training.variants())[-1].save(models)


class Training:
    """The steps of `train`, which a cross-validation takes one by one."""

    def __init__(self, corpora: Path, lexicon: Lexicon, extra: Sequence[Document] = (), seed: int = 0) -> None:
        self._corpora, self._seed = corpora, seed
        self.finder = SpeciesFinder(lexicon.taxonomy())
        self.catalogue = Catalogue(lexicon)
        self.examples = linked_examples(corpora, self.finder, extra)
        self.gold = Gold(self.examples, read_pubtator(corpora / "species_assignment.pubtator"), lexicon)

    def tagger(self, held_out: int | None = None) -> LearnedTagger:
        return self._tagger_trainer.fit(held_out, self._seed)

    def variants(self) -> list[list[Variant]]:
        """Each example's variants, from a tagger that has not seen its fold."""
        variants: dict[int, list[Variant]] = {}
        for fold in range(FOLDS):
            readings = {n: example.reading for n, example in enumerate(self.examples) if example.fold == fold}
            variants.update(zip(readings, self.tagger(fold).tag(list(readings.values())), strict=True))
        return [variants[number] for number in range(len(self.examples))]

    def rankers(self, variants: Sequence[Sequence[Variant]]) -> list[Rankers]:
        """Rankers that have not seen fold 0, fold 1 and so on, and last those that have seen all."""
        return train_rankers(self.examples, variants, self.gold, self.catalogue, self._seed)

    @cached_property
    def _tagger_trainer(self) -> TaggerTrainer:
        examples = self.examples + span_examples(self._corpora, self.finder)
        return TaggerTrainer(examples, starter_gazetteer(example.document.text for example in examples))
