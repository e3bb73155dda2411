import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from normaliser.linking.learned.arrays import Groups, overlapping
from normaliser.linking.learned.catalogue import Cache


@given(st.lists(st.tuples(st.integers(0, 3), st.integers(0, 9)), min_size=1, max_size=12))
def test_a_rival_is_the_best_other_row_of_the_group(rows):
    keys, values = np.array(rows).T
    expected = [
        max([v for j, (k, v) in enumerate(rows) if k == key and j != i], default=0) for i, key in enumerate(keys)
    ]
    assert Groups(keys).rivals(values).tolist() == expected


def test_spans_around_inside_and_crossing():
    starts, ends, values = np.array([0, 0, 2, 9]), np.array([3, 5, 7, 10]), np.array([0.1, 0.2, 0.3, 0.4])
    around, inside, crossing = overlapping(starts, ends, values).tolist()
    assert (around, inside, crossing) == ([0.2, 0, 0, 0], [0, 0.1, 0, 0], [0.3, 0.3, 0.2, 0])


def test_the_cache_asks_once_and_forgets_what_is_not_used():
    asked = []

    def load(keys):
        asked.extend(keys)
        return {key: -key for key in keys if key != 2}

    cache = Cache(2)
    assert cache.fetch([1, 2, 1], load, None) == {1: -1, 2: None}
    for keys in ([2, 3], [4, 5, 6], [6, 1]):
        cache.fetch(keys, load, None)
    assert asked == [1, 2, 3, 4, 5, 6, 1]
