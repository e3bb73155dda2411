"""Requests that end in a whole answer or a clear error, whichever node is up."""

from __future__ import annotations

import json
import os
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, TypeVar

from indexer.lexicon import LexiconError, LexiconUnavailableError
from indexer.server.address import Access, Address
from indexer.server.clients import Client, RefusedError, UnreachableError, client_for, describe

T = TypeVar("T")
Json = dict[str, Any]

ROUNDS_WHEN_UNREACHABLE = 3
_PARTIAL = 503
_JSON = json.JSONEncoder(separators=(",", ":"), check_circular=False)


class MissingIndexError(LexiconError):
    """The server has no such index or alias."""


def is_passing(status: int) -> bool:
    """Whether the same request may succeed later. A node that is lost mid-request shows as a 500."""
    return status == 429 or status >= 500


def ndjson_line(value: Any) -> bytes:
    return _JSON.encode(value).encode() + b"\n"


class Connection:
    """Any request may be sent twice, so each must be safe to repeat. Safe to share between threads."""

    def __init__(self, address: Address) -> None:
        self.address = address
        self._access = Access.from_environment()
        self._node = os.getpid() % len(address.nodes)  # Spreads the workers of a corpus run over the nodes.
        client = self._persist(lambda node: client_for(address.nodes[node], self._access))
        self._clients: list[Client] = [client(node, self._access) for node in address.nodes]

    def request(self, method: str, path: str, body: Mapping[str, Any] | bytes | None = None, **params: str) -> Json:
        return self._persist(lambda node: _whole(self._send(node, method, path, params, body)))

    def search(self, index: str, bodies: Sequence[Mapping[str, Any]]) -> list[Json]:
        """The reply to each search, all in one request."""
        if not bodies:
            return []
        lines = b"".join(b"{}\n" + ndjson_line(body) for body in bodies)

        def attempt(node: int) -> list[Json]:
            replies = self._send(node, "POST", f"/{index}/_msearch", {}, lines)["responses"]
            return [_whole(reply) for reply in replies]

        return self._persist(attempt)

    def pauses(self) -> Iterator[None]:
        """Yield at once, then after ever longer pauses, until the server has had its time to recover."""
        waited, pause = 0.0, 0.05
        yield
        while waited < self._access.timeout:
            time.sleep(pause)
            waited, pause = waited + pause, min(2 * pause, 2.0)
            yield

    def close(self) -> None:
        for client in self._clients:
            client.close()

    def _send(self, node: int, *request: Any) -> Json:
        if not isinstance(reply := self._clients[node].send(*request), dict):
            raise UnreachableError("the reply is not JSON")
        return reply

    def _persist(self, attempt: Callable[[int], T]) -> T:
        nodes, silences, failures, refusal = len(self.address.nodes), 0, 0, ""
        for _ in self.pauses():
            node = self._node
            try:
                return attempt(node)
            except TimeoutError:
                problem = f"gave no reply in {self._access.timeout:g} s (GENEPIN_ES_TIMEOUT sets the limit)"
                silences += 1
            except UnreachableError as error:
                problem = f"cannot be reached: {error}"
                failures += 1
            except RefusedError as error:
                if not is_passing(error.status):
                    raise self._refusal(error) from None
                # While some node replies, a dead one is no reason to give up, and is not the cause.
                refusal, failures = f"cannot give a whole answer: {error}", 0
            self._node = (node + 1) % nodes
            if silences >= nodes or failures >= ROUNDS_WHEN_UNREACHABLE * nodes:
                break
        else:
            problem = refusal or problem
        raise LexiconUnavailableError(f"the search server at {self.address.server} {problem}")

    def _refusal(self, error: RefusedError) -> LexiconError:
        server = f"the search server at {self.address.server}"
        if error.status == 401:
            return LexiconError(f"{server} {self._access.advice()}")
        if error.kind == "security_exception":
            return LexiconError(f"{server} does not let this user do that with {self.address.name}* (HTTP 403)")
        kind = MissingIndexError if error.status == 404 else LexiconError
        return kind(f"{server} refused a request: {error}")


def _whole(reply: Json) -> Json:
    """A lost shard, a time-out and a failed search among several all arrive with HTTP 200."""
    if "error" in reply:
        raise RefusedError(reply.get("status", 500), reply)
    if reply.get("timed_out"):
        raise _partial("the search was cut short")
    shards = reply.get("_shards", {})
    # Other replies count replicas among the shards, and one that is not yet placed is no fault.
    searched = "hits" in reply or "count" in reply
    if shards.get("failed") or (searched and shards["successful"] < shards["total"]):
        causes = (describe(failure.get("reason"))[0] for failure in shards.get("failures", ()))
        raise _partial(f"{shards['successful']} of {shards['total']} shards replied {next(causes, '')}")
    return reply


def _partial(reason: str) -> RefusedError:
    return RefusedError(_PARTIAL, {"error": {"type": "partial_results", "reason": reason}})
