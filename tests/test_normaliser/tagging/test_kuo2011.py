from itertools import pairwise, product

import numpy as np
import pytest

from normaliser.documents import Span
from normaliser.methods import SHIPPED_MODELS
from normaliser.results import Variant
from normaliser.tagging.crf import FORBIDDEN
from normaliser.tagging.kuo2011 import SoftTagger, best_variants
from normaliser.tagging.kuo2011.labellings import EDGE, MOVES, best_labellings

SENTENCE = "Acetyl-CoA carboxylase from yeast is an essential enzyme and is regulated by phospholipid metabolism."


@pytest.fixture(scope="module")
def tagger():
    return SoftTagger.load(SHIPPED_MODELS / "kuo2011")


def variants(tagger, *texts):
    return tagger.variants(texts, [[Span(0, len(text))] for text in texts])


@pytest.mark.parametrize("size", [1, 2, 3, 6])
def test_the_20_best_labellings_are_those_of_a_full_search(size):
    random = np.random.default_rng(size)
    emissions = random.normal(size=(size, EDGE)).astype(np.float32)
    allowed = [[to in MOVES[source] for to in range(EDGE + 1)] for source in range(EDGE + 1)]
    transitions = np.where(allowed, random.normal(size=(EDGE + 1, EDGE + 1)), FORBIDDEN)
    scores = {
        path: emissions[range(size), path].sum() + sum(transitions[move] for move in pairwise((EDGE, *path, EDGE)))
        for path in product(range(EDGE), repeat=size)
    }
    expected = [path for path in sorted(scores, key=scores.get, reverse=True) if scores[path] > FORBIDDEN / 2][:20]
    labels, found = best_labellings(emissions, transitions, 20)
    assert list(map(tuple, labels.tolist())) == expected
    assert found.tolist() == pytest.approx([scores[path] for path in expected], abs=1e-5)


def test_the_papers_example_gives_overlapping_variants_and_one_best(tagger):
    [union] = variants(tagger, SENTENCE)
    assert {"Acetyl-CoA carboxylase", "CoA carboxylase", "carboxylase"} <= {SENTENCE[v.start : v.end] for v in union}
    assert [SENTENCE[v.start : v.end] for v in best_variants(union)] == ["Acetyl-CoA carboxylase"]


def test_a_text_is_tagged_alike_whatever_is_beside_it(tagger):
    text = "TNF-α and IL-1β activate NF-κB"
    assert variants(tagger, "", "(p53", text, " ", SENTENCE)[2] == variants(tagger, text)[0]
    assert [text[v.start : v.end] for v in best_variants(variants(tagger, text)[0])] == ["TNF-α", "IL-1β", "NF-κB"]


def test_no_tokens_give_no_variants(tagger):
    assert variants(tagger, "", " ") == [[], []]


def test_selection_goes_on_beside_the_best_variant():
    left, bridge, best, weak = Variant(0, 4, 0.6), Variant(2, 8, 0.8), Variant(5, 9, 0.9), Variant(10, 12, 0.4)
    assert best_variants([left, bridge, best, weak]) == [left, best]
