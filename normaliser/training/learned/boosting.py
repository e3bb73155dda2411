"""Fits a ranker's trees with LightGBM, and stores them as the plain arrays that annotation reads."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from normaliser.linking.learned.scorer import Trees
from normaliser.model_files import Array


class Boosting(NamedTuple):
    """More of a `rising` feature never lowers the prediction, and more of a `falling` one never raises it."""

    rounds: int
    depth: int
    least_rows: int
    rising: str
    falling: str = ""
    column_share: float = 0.35


def fit_trees(columns: Sequence[str], rows: Array, labels: Array, weights: Array, recipe: Boosting, seed: int) -> Trees:
    import lightgbm

    settings = {
        "objective": "binary",
        "learning_rate": 0.1,
        "max_depth": recipe.depth,
        "num_leaves": 2**recipe.depth * 2 // 3,
        "min_data_in_leaf": recipe.least_rows,
        "lambda_l2": 5,
        "feature_fraction": recipe.column_share,
        # Random thresholds keep the trees from learning documents by heart.
        "extra_trees": True,
        "max_bin": 63,
        "monotone_constraints": [(c in recipe.rising.split()) - (c in recipe.falling.split()) for c in columns],
        "use_missing": False,
        "seed": seed,
        "deterministic": True,
        "force_col_wise": True,
        "num_threads": 1,
        "verbose": -1,
    }
    booster = lightgbm.train(settings, lightgbm.Dataset(rows, labels, weight=weights), recipe.rounds)
    return _as_arrays([tree["tree_structure"] for tree in booster.dump_model()["tree_info"]], recipe.depth)


def _as_arrays(roots: Sequence[Mapping[str, Any]], depth: int) -> Trees:
    """A leaf above the last level becomes a chain of nodes that always go left."""
    shape = len(roots), 2**depth
    trees = Trees(np.zeros(shape, np.uint8), np.full(shape, np.inf, np.float32), np.zeros(shape, np.float32))
    pending = [(tree, 1, root) for tree, root in enumerate(roots)]
    while pending:
        tree, number, node = pending.pop()
        if "leaf_value" in node:
            trees.leaves[tree, (number << depth + 1 - number.bit_length()) - 2**depth] = node["leaf_value"]
        else:
            trees.features[tree, number], trees.thresholds[tree, number] = node["split_feature"], node["threshold"]
            pending += [(tree, 2 * number, node["left_child"]), (tree, 2 * number + 1, node["right_child"])]
    return trees
