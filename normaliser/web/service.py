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
        self._opening = threading.Lock()

    @contextmanager
    def normaliser(self, method: str | None = None) -> Iterator[Normaliser]:
        """After a fault of the index, the next request opens it anew: it may have been rebuilt meanwhile."""
        method = method or self._method
        with self._opening:
            if method not in self._open:
                self._open[method] = Normaliser(self._index, method=method, models=self._models)
            opened = self._open[method]
        try:
            yield opened
        except LexiconError:
            # Not closed, because other requests may still be using it.
            self._open.pop(method, None)
            raise

    def warm_up(self) -> None:
        """Load the models now, so that a bad index or folder stops the command and not the first request."""
        with self.normaliser() as normaliser:
            normaliser.annotate("Human IL-1 alpha activates ERK1/2.")

    def close(self) -> None:
        while self._open:
            self._open.popitem()[1].close()
