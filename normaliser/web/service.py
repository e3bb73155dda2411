"""The normalisers that a running service keeps, one for each method that is asked for."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from indexer.lexicon import LexiconError
from normaliser.api import Normaliser


class Service:
    def __init__(self, index: str | None = None, method: str = "learned", models: Path | None = None) -> None:
        self._index, self._method, self._models = index, method, models
        self._open: dict[str, Normaliser] = {}
        self._turn = threading.Lock()
        self._faults, self._last_fault = 0, ""

    @contextmanager
    def normaliser(self, method: str | None = None) -> Iterator[Normaliser]:
        """After a fault of the index, the next request opens it anew: it may have been rebuilt meanwhile."""
        method = method or self._method
        opened = self._open.get(method)
        try:
            yield opened or self._open.setdefault(method, Normaliser(self._index, method=method, models=self._models))
        except LexiconError as error:
            # Not closed, because other requests may still be using it.
            self._open.pop(method, None)
            self._faults, self._last_fault = self._faults + 1, str(error)
            raise

    @contextmanager
    def annotator(self, method: str | None = None) -> Iterator[Normaliser]:
        """Requests that are queued when the index fails all fail with it, and do not each wait out a silent server."""
        faults = self._faults
        with self._turn:
            if self._faults != faults:
                raise LexiconError(self._last_fault)
            with self.normaliser(method) as normaliser:
                yield normaliser

    def warm_up(self) -> None:
        """Load the models now, so that a bad index or folder stops the command and not the first request."""
        with self.normaliser() as normaliser:
            normaliser.annotate("Human IL-1 alpha activates ERK1/2.")

    def close(self) -> None:
        while self._open:
            self._open.popitem()[1].close()
