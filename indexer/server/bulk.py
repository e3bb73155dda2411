"""Writing documents in parallel, in constant memory, with every item acknowledged or reported."""

from collections import deque
from collections.abc import Iterable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any, Self

from indexer.lexicon import LexiconError, LexiconUnavailableError
from indexer.server.clients import describe
from indexer.server.connection import Connection, is_passing, ndjson_line

THREADS = 4
REQUEST_BYTES = 1_000_000


class BulkWriter:
    """Documents bring their own IDs, so one that is sent twice is stored once. Leaving the block waits for them all.

    It writes only through an alias: a missing index would otherwise be made anew, without its mappings.
    """

    def __init__(self, connection: Connection, alias: str, threads: int = THREADS) -> None:
        self._connection, self._alias, self._threads = connection, alias, threads
        self._pool = ThreadPoolExecutor(threads)
        self._sent: deque[Future[None]] = deque()
        self._items: dict[str, bytes] = {}
        self._size = 0

    def add(self, documents: Iterable[tuple[str, dict[str, Any]]]) -> None:
        """IDs need no escaping. With one thread, the last document of an ID is the one that stays."""
        for document_id, source in documents:
            item = self._items[document_id] = b'{"index":{"_id":"%b"}}\n%b' % (
                document_id.encode(),
                ndjson_line(source),
            )
            self._size += len(item)
            if self._size >= REQUEST_BYTES:
                self._send(waiting=self._threads)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: object, *_: object) -> None:
        try:
            if kind is None:
                self._send(waiting=0)
        finally:
            self._pool.shutdown(cancel_futures=True)

    def _send(self, waiting: int) -> None:
        if self._items:
            self._sent.append(self._pool.submit(self._write, list(self._items.values())))
            self._items, self._size = {}, 0
        while len(self._sent) > waiting:
            self._sent.popleft().result()

    def _write(self, items: list[bytes]) -> None:
        for _ in self._connection.pauses():
            reply = self._connection.request(
                "POST",
                f"/{self._alias}/_bulk",
                b"".join(items),
                require_alias="true",
                filter_path="items.*.status,items.*.error",
            )
            outcomes = [outcome["index"] for outcome in reply["items"]]
            failed = [(item, outcome) for item, outcome in zip(items, outcomes, strict=True) if "error" in outcome]
            if not failed:
                return
            items = [item for item, _ in failed]
            for _, outcome in failed:
                cause = ": ".join(describe(outcome["error"]))
                if outcome["status"] == 404:
                    raise LexiconError(f"the index {self._alias} was deleted while it was being written")
                if not is_passing(outcome["status"]):
                    raise LexiconError(f"the search server refused a document for {self._alias}: {cause}")
        raise LexiconUnavailableError(f"the search server keeps rejecting {len(items):,} documents: {cause}")
