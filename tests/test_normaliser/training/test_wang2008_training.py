from contextlib import closing

import pytest

from indexer.opening import open_lexicon
from normaliser.documents import Annotation, Document
from normaliser.errors import GenepinError
from normaliser.linking.wang2008.species_tagger import SpeciesTagger
from normaliser.training.wang2008 import train_wang2008
from species.assignment import SpeciesContext

LABELS = {"littermates": "22059", "biopsies": "7157", "budding": "1(Species:4932)"}


@pytest.fixture(scope="module")
def lexicon():
    with closing(open_lexicon(None)) as opened:
        yield opened


def corpus(cues):
    return [
        Document(f"{cue}{number}", f"p53 in {cue}", annotations=(Annotation(0, 3, "Gene", LABELS[cue]),))
        for cue in cues
        for number in range(4)
    ]


@pytest.mark.parametrize("size", [2, 3])
def test_learns_the_species_of_a_context_and_repeats_itself(lexicon, tmp_path, size):
    cues = list(LABELS)[:size]
    for folder in "ab":
        train_wang2008(corpus(cues), lexicon, tmp_path / folder, seed=1)
    contexts = [SpeciesContext(f"p53 in {cue}", [], [], lexicon.taxonomy()) for cue in cues]
    first, second = ([SpeciesTagger.load(tmp_path / f).tag(c, [(0, 3)])[0] for c in contexts] for f in "ab")
    assert [tagged.assignment.tax_id for tagged in first] == [10090, 9606, 559292][:size]
    assert first == second


def test_one_species_is_not_enough(lexicon, tmp_path):
    with pytest.raises(GenepinError, match="two species"):
        train_wang2008(corpus(["biopsies"]), lexicon, tmp_path)
