"""The seam between genepin and the two official clients: one request to one node, and how it failed."""

from __future__ import annotations

import logging
from collections.abc import Mapping
from typing import Any, Protocol

import httpx

from indexer.lexicon import LexiconError
from indexer.server.address import Access

CONNECTIONS = 32

# The clients log every failed attempt with a traceback, even one that the next attempt mends. They also log the
# replies, and a refusal may quote the credentials.
for _library in ("elastic_transport", "opensearch", "opensearchpy.trace"):
    logging.getLogger(_library).setLevel(logging.ERROR)


class UnreachableError(Exception):
    """The node gave no reply. The message is the cause."""


class RefusedError(Exception):
    """The node's reply was an error."""

    def __init__(self, status: int, reply: Any) -> None:
        self.status = status
        self.kind, reason = describe(reply.get("error") if isinstance(reply, dict) else None)
        super().__init__(f"HTTP {status}, {self.kind}: {reason}" if self.kind else f"HTTP {status}")


def describe(error: Any) -> tuple[str, str]:
    """The type and the reason of a server's error, at its root."""
    if not isinstance(error, dict):
        return "", ""
    root = (error.get("root_cause") or [error])[0]
    reason = root.get("reason") or error.get("caused_by", {}).get("reason") or ""
    return str(root.get("type", "")), " ".join(str(reason).split())[:300]


class Client(Protocol):
    def send(self, method: str, path: str, params: Mapping[str, str], body: Mapping[str, Any] | bytes | None) -> Any:
        """A body of bytes is NDJSON."""

    def close(self) -> None: ...


class ElasticsearchClient:
    def __init__(self, node: str, access: Access) -> None:
        from elasticsearch import Elasticsearch

        tls: dict[str, Any] = {"ssl_context": access.tls()} if node.startswith("https") else {}
        self._client = Elasticsearch(
            node,
            headers=access.headers,
            request_timeout=access.timeout,
            max_retries=0,
            connections_per_node=CONNECTIONS,
            **tls,
        )

    def send(self, method: str, path: str, params: Mapping[str, str], body: Mapping[str, Any] | bytes | None) -> Any:
        from elasticsearch import ApiError, ConnectionTimeout, TransportError

        try:
            return self._client.perform_request(method, path, params=params, headers=_headers(body), body=body).body
        except ApiError as error:
            raise RefusedError(error.meta.status, error.body) from None
        except ConnectionTimeout:
            raise TimeoutError from None
        except TransportError as error:
            raise UnreachableError(_cause(error.errors[0] if error.errors else error)) from None

    def close(self) -> None:
        self._client.close()


class OpenSearchClient:
    def __init__(self, node: str, access: Access) -> None:
        try:
            from opensearchpy import OpenSearch
        except ImportError:
            raise LexiconError(f"{node} is OpenSearch: install its client with `pip install opensearch-py`") from None

        tls: dict[str, Any] = {"ssl_context": access.tls()} if node.startswith("https") else {}
        self._client = OpenSearch(
            node, headers=access.headers, timeout=access.timeout, max_retries=0, pool_maxsize=CONNECTIONS, **tls
        )

    def send(self, method: str, path: str, params: Mapping[str, str], body: Mapping[str, Any] | bytes | None) -> Any:
        from opensearchpy import ConnectionError, ConnectionTimeout, SerializationError, TransportError

        try:
            return self._client.transport.perform_request(method, path, dict(params), body, headers=_headers(body))
        except ConnectionTimeout:
            raise TimeoutError from None
        except ConnectionError as error:
            raise UnreachableError(_cause(error.info)) from None
        except SerializationError:
            raise UnreachableError("the reply is not JSON") from None
        except TransportError as error:
            raise RefusedError(int(error.status_code), error.info) from None

    def close(self) -> None:
        self._client.close()


def client_for(node: str, access: Access) -> type[ElasticsearchClient | OpenSearchClient]:
    """Ask the node what it is. Neither client can, since each may refuse the other's server."""
    verify = access.tls() if node.startswith("https") else False
    try:
        reply = httpx.get(node, headers=access.headers, verify=verify, timeout=access.timeout, trust_env=False)
    except httpx.TimeoutException:
        raise TimeoutError from None
    except (httpx.HTTPError, httpx.InvalidURL) as error:
        raise UnreachableError(_cause(error)) from None
    elastic = reply.headers.get("X-Elastic-Product") == "Elasticsearch"
    if reply.status_code == 403:  # A user who may only read an index is not told the version.
        return ElasticsearchClient if elastic else OpenSearchClient
    if reply.status_code in (401, 429) or reply.is_server_error:
        raise RefusedError(reply.status_code, None)
    try:
        version = reply.json()["version"]
        major = int(version["number"].partition(".")[0])
    except (ValueError, KeyError, TypeError):
        raise LexiconError(f"{node} is neither Elasticsearch nor OpenSearch; is the port right?") from None
    if version.get("distribution") == "opensearch":
        if major in (2, 3):
            return OpenSearchClient
        product = "OpenSearch"
    elif major in (8, 9):
        if elastic:
            return ElasticsearchClient
        raise LexiconError(f"{node} sends no X-Elastic-Product header, which the client needs; does a proxy drop it?")
    else:
        product = "Elasticsearch"
    raise LexiconError(
        f"{node} is {product} {version['number']}; genepin needs Elasticsearch 8 or 9, or OpenSearch 2 or 3"
    )


def _headers(body: object) -> dict[str, str]:
    content = "application/x-ndjson" if isinstance(body, bytes) else "application/json"
    return {"accept": "application/json"} | ({} if body is None else {"content-type": content})


def _cause(error: object) -> str:
    text = " ".join(str(error).split())[:200]
    return f"{text}; set GENEPIN_ES_CA_FILE" if "CERTIFICATE_VERIFY_FAILED" in text else text
