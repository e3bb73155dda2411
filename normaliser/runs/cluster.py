"""Workers on a Dask scheduler that the user has started."""

import logging
import time
from collections.abc import Callable
from concurrent.futures import CancelledError, Future
from contextlib import suppress
from typing import Any

import distributed

from normaliser.errors import GenepinError
from normaliser.runs.workers import Outcome, WorkerDiedError

log = logging.getLogger(__name__)

CONNECTING_SECONDS = 10
RECOUNT_SECONDS = 10


class DaskWorkers:
    def __init__(self, address: str) -> None:
        # Dask logs a lost scheduler with tracebacks, and it is reported below in one line.
        logging.getLogger("distributed").setLevel(logging.CRITICAL)
        self._address, self._count, self._counted_at = address, 0, float("-inf")
        try:
            self._client: Any = distributed.Client(address, timeout=CONNECTING_SECONDS, set_as_default=False)
        except (OSError, ValueError, TypeError) as error:
            raise GenepinError(f"{address}: cannot reach a Dask scheduler ({error})") from error
        self._executor = self._client.get_executor(pure=False)
        if not self._client.nthreads():
            log.warning("%s has no workers yet; waiting for them", address)

    def count(self) -> int:
        """Workers come and go as a queueing system grants them."""
        if time.monotonic() > self._counted_at + RECOUNT_SECONDS:
            self._counted_at = time.monotonic()
            self._count = sum(self._ask(self._client.nthreads).values())
        return max(self._count, 1)

    def submit(self, task: Callable[[], Outcome]) -> Future[Outcome]:
        future: Future[Outcome] = self._ask(lambda: self._executor.submit(task))
        return future

    def result(self, future: Future[Outcome]) -> Outcome:
        try:
            return future.result()
        except distributed.KilledWorker as error:
            raise WorkerDiedError from error
        except (CancelledError, distributed.client.FutureCancelledError) as error:
            raise self._lost() from error

    def close(self) -> None:
        with suppress(OSError):
            self._client.close()

    def _ask(self, question: Callable[[], Any]) -> Any:
        if self._client.status != "running":
            raise self._lost()
        try:
            return question()
        except (OSError, distributed.client.ClosedClientError) as error:
            raise self._lost() from error

    def _lost(self) -> GenepinError:
        return GenepinError(f"{self._address}: the Dask scheduler was lost")
