"""Fits gradient-boosted trees with LightGBM, and stores them as the plain arrays that annotation reads."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from normaliser.errors import GenepinError
from normaliser.linking.learned.arrays import Table
from normaliser.linking.learned.trees import Trees
from normaliser.model_files import Array


class Rows(NamedTuple):
    """A weight of 0 leaves a row out."""

    table: Table
    labels: Array
    weights: Array


class Recipe(NamedTuple):
    """More of a `rising` feature never lowers the prediction, and more of a `falling` one never raises it."""

    rounds: int
    depth: int
    rate: float
    least_rows: int
    rising: str
    falling: str = ""
    column_share: float = 0.35


def fit_trees(parts: Sequence[Rows], recipe: Recipe, seed: int) -> Trees:
    try:
        import lightgbm
    except ImportError as error:
        raise GenepinError(
            "training the learned method needs LightGBM: install genepin with the extra `train`"
        ) from error
    columns = tuple(parts[0].table)
    weights = np.concatenate([part.weights for part in parts])
    used = weights > 0
    matrix = np.concatenate([np.array([part.table[c] for c in columns], np.float32).T for part in parts])[used]
    labels = np.concatenate([part.labels for part in parts])[used]
    settings = {
        "objective": "binary",
        "learning_rate": recipe.rate,
        "max_depth": recipe.depth,
        "num_leaves": 2**recipe.depth * 2 // 3,
        "min_data_in_leaf": recipe.least_rows,
        "lambda_l2": 5,
        "feature_fraction": recipe.column_share,
        "max_bin": 63,
        "monotone_constraints": [(c in recipe.rising.split()) - (c in recipe.falling.split()) for c in columns],
        "use_missing": False,
        "seed": seed,
        "deterministic": True,
        "force_col_wise": True,
        "num_threads": 1,
        "verbose": -1,
    }
    booster = lightgbm.train(settings, lightgbm.Dataset(matrix, labels, weight=weights[used]), recipe.rounds)
    return _as_arrays(columns, [tree["tree_structure"] for tree in booster.dump_model()["tree_info"]], recipe.depth)


def _as_arrays(columns: tuple[str, ...], roots: Sequence[Mapping[str, Any]], depth: int) -> Trees:
    """A leaf above the last level becomes a chain of nodes that always go left."""
    shape = len(roots), 2**depth
    trees = Trees(columns, np.zeros(shape, np.uint8), np.full(shape, np.inf, np.float32), np.zeros(shape, np.float32))
    pending = [(tree, 1, root) for tree, root in enumerate(roots)]
    while pending:
        tree, number, node = pending.pop()
        if "leaf_value" in node:
            trees.leaves[tree, (number << depth + 1 - number.bit_length()) - 2**depth] = node["leaf_value"]
        else:
            trees.features[tree, number], trees.thresholds[tree, number] = node["split_feature"], node["threshold"]
            pending += [(tree, 2 * number, node["left_child"]), (tree, 2 * number + 1, node["right_child"])]
    return trees
