"""What the default method loses without each part, cross-validated on the training files. Nothing is retrained to cope.

python -m benchmarks.learned_ablation ../shared/data/corpora/train
"""

import argparse
import logging
from dataclasses import replace
from pathlib import Path
from unittest.mock import patch

from benchmarks.kuo2011 import header, row
from benchmarks.learned_folds import Folds
from indexer.opening import open_lexicon
from normaliser.linking.learned import candidates, matches
from normaliser.linking.learned.memory import Memory
from normaliser.stages import Options
from normaliser.training.learned import Training
from normaliser.training.learned.corpus import LINKED_CORPORA


def ablate(training, variants, rankers):
    def show(name, variants=variants, rankers=rankers, **unread):
        folds = Folds(training, variants, rankers)
        examples = [e._replace(reading=replace(e.reading, **unread)) for e in training.examples]
        scores = (folds.scores([e for e in examples if e.corpus == c], Options()) for c in LINKED_CORPORA)
        row(name, *(round(own["document"]["F"], 1) for own in scores))

    header("Document F", *LINKED_CORPORA)
    show("The whole method")
    show("Only the tagger's best spans", [[v for v in own if v.score + v.family_score > 0.5] for own in variants])
    show("No species words", species=())
    show("No abbreviations", abbreviations=())
    show("No memory of the training corpora's names", rankers=[own._replace(memory=Memory({}, {})) for own in rankers])
    with patch.object(candidates, "members", return_value=[]):
        show("Composites not split")
    with patch.object(matches, "_guesses", return_value=[]), patch.object(matches, "_is_wordy", return_value=False):
        show("No guesses or search for unmatched names")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path)
    logging.disable(logging.WARNING)
    training = Training(parser.parse_args().corpora, open_lexicon(None))
    variants = training.variants()
    ablate(training, variants, training.rankers(variants))


if __name__ == "__main__":
    main()
