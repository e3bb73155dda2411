import pytest
import tapk
from hypothesis import given, settings
from hypothesis import strategies as st

from normaliser.evaluation.ranking import RankedList, average_rank, precision_at, rank_of, tap_k

RECORDS = st.lists(st.tuples(st.booleans(), st.integers(1, 10).map(lambda tenths: tenths / 10)), max_size=12)


@settings(max_examples=200)
@given(st.lists(st.tuples(RECORDS, st.integers(0, 3)), min_size=1, max_size=6), st.sampled_from([1, 2, 3, 5]))
def test_tap_k_equals_the_tap_k_package(documents, k):
    lists, lines = [], []
    for number, (records, missed) in enumerate(documents):
        ranked = RankedList(sorted(records, key=lambda record: -record[1]), missed + sum(r for r, _ in records))
        lists.append(ranked)
        lines += [f"d{number}", str(ranked.relevant), *(f"{right:d} {score}" for right, score in ranked.records), ""]
    expected = tapk.tapk([lines], k=k, monotonicity="desc", pad_insufficient=True)
    assert tap_k(lists, k) == pytest.approx(expected.tap)


def test_precision_at_n_counts_every_mention_and_average_rank_only_those_found():
    ranks = [rank_of(ranking, {7, 8}) for ranking in ([7, 1], [1, 2, 8, 7], [1], [])]
    assert ranks == [1, 3, None, None]
    assert [precision_at(ranks, n) for n in (1, 2, 3)] == [25, 25, 50]
    assert average_rank(ranks) == 2
    assert average_rank([None]) is None
