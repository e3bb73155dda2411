"""Keeps Python's cycle collector out of a batch."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count

LARGE_BATCH_OBJECTS = 20_000
BATCHES_A_COLLECTION = 100

_large_batches = count(1)


@contextmanager
def collector_paused() -> Iterator[None]:
    """A batch makes many small tuples and hardly a cycle, and looking for cycles would take a third of its time."""
    if not gc.isenabled():
        yield
        return
    gc.disable()
    try:
        yield
    finally:
        if gc.get_count()[0] > LARGE_BATCH_OBJECTS:
            _skip_the_young_generations()
        gc.enable()


def _skip_the_young_generations() -> None:
    """What outlives a batch is mostly cached, and would be examined twice on its way to the oldest generation."""
    if next(_large_batches) % BATCHES_A_COLLECTION == 0:
        # Freezing resets the counts that bring on a full collection, so it must be asked for.
        gc.collect()
    elif not gc.get_freeze_count():
        gc.freeze()
        gc.unfreeze()
