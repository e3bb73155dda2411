"""Importing the saved objects into Kibana."""

import httpx

from es_mappings.kibana import as_ndjson, saved_objects
from indexer.lexicon import LexiconError, LexiconUnavailableError
from indexer.server.address import Access, refuse_credentials


def import_objects(kibana: str, index: str) -> str:
    """Overwrite the objects of the index with this name, and return the address of its dashboard."""
    refuse_credentials(kibana)
    kibana, objects, access = kibana.rstrip("/"), saved_objects(index), Access.from_environment()
    try:
        reply = httpx.post(
            f"{kibana}/api/saved_objects/_import",
            params={"overwrite": "true"},
            headers={"kbn-xsrf": "true", **access.headers},
            files={"file": (f"{index}.ndjson", as_ndjson(objects).encode(), "application/ndjson")},
            verify=access.tls(),
            timeout=access.timeout,
            trust_env=False,
        )
    except (httpx.HTTPError, httpx.InvalidURL) as error:
        raise LexiconUnavailableError(f"Kibana at {kibana} cannot be reached: {error}") from None
    if reply.status_code in (401, 403):
        raise LexiconError(f"Kibana at {kibana} {access.advice()}")
    try:
        outcome = dict(reply.json())
    except (ValueError, TypeError):
        raise LexiconError(f"{kibana} is not Kibana, or is not ready (HTTP {reply.status_code})") from None
    # Objects that fail are reported with HTTP 200.
    if not outcome.get("success") or outcome.get("successCount") != len(objects):
        failed = ", ".join(f"{each['id']} ({each['error']['type']})" for each in outcome.get("errors", ()))
        cause = failed or " ".join(str(outcome.get("message", f"HTTP {reply.status_code}")).split())
        raise LexiconError(f"Kibana at {kibana} imported {outcome.get('successCount', 0)} of {len(objects)}: {cause}")
    return f"{kibana}/app/dashboards#/view/{objects[-1]['id']}"
