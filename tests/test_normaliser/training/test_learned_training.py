import lightgbm
import numpy as np
import pytest

from normaliser.linking.learned.scorer import Scorer
from normaliser.training.learned.boosting import Boosting, fit_trees
from normaliser.training.learned.network import Layer, fit_network

COLUMNS = ("a", "b")


@pytest.fixture(scope="module")
def problem():
    """The label is the exclusive or of two signs, which no linear model learns."""
    rows = np.random.default_rng(0).normal(size=(2000, 2)).astype(np.float32)
    return rows, rows[:, 0] * rows[:, 1] > 0, np.ones(len(rows))


def test_stored_trees_give_lightgbms_own_answers(problem, monkeypatch):
    boosters, train = [], lightgbm.train
    monkeypatch.setattr(lightgbm, "train", lambda *arguments: boosters.append(train(*arguments)) or boosters[0])
    trees = fit_trees(COLUMNS, *problem, Boosting(20, 4, 5, "", column_share=1), seed=0)
    network = fit_network(*problem, Layer(15, 0, 0), seed=0)
    silent = type(network)(*(array * 0 for array in network))
    chances = Scorer(COLUMNS, trees, silent).predict(dict(zip(COLUMNS, problem[0].T, strict=True)))
    assert 2 * np.log(chances / (1 - chances)) == pytest.approx(
        boosters[0].predict(problem[0], raw_score=True), abs=1e-4
    )


def test_the_network_learns_and_survives_storing(problem):
    trees = fit_trees(COLUMNS, *problem, Boosting(1, 2, 5, ""), seed=0)
    stored = Scorer(COLUMNS, trees, fit_network(*problem, Layer(15, 0, 0), seed=0)).to_arrays("x")
    chances = Scorer.from_arrays(stored, "x").predict(dict(zip(COLUMNS, problem[0].T, strict=True)))
    assert np.mean((chances > 0.5) == problem[1]) > 0.97
