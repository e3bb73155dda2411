import gc
import weakref

from normaliser.collector import BATCHES_A_COLLECTION, LARGE_BATCH_OBJECTS, collector_paused


class Node:
    pass


def test_the_collector_is_left_as_it_was():
    with collector_paused():
        with collector_paused():
            pass
        assert not gc.isenabled()
    assert gc.isenabled()


def test_a_cycle_made_in_a_long_run_of_large_batches_is_collected():
    with collector_paused():
        node = Node()
        node.itself, watch = node, weakref.ref(node)
        kept = [[] for _ in range(2 * LARGE_BATCH_OBJECTS)]
    del node
    for _ in range(BATCHES_A_COLLECTION):
        kept.clear()
        with collector_paused():
            kept += [[] for _ in range(2 * LARGE_BATCH_OBJECTS)]
    assert watch() is None
