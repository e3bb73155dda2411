"""The mappings of the two indices on a server: the lexicon, and the log of hits."""

from typing import Any

from es_mappings.analysis import analysis

HITS_FORMAT_VERSION = 1

_KEYWORD = {"type": "keyword"}
# A second copy of every shard wherever there is a second node, so that losing a node loses nothing.
_REPLICAS = {"auto_expand_replicas": "0-1"}


def index_body(shards: int = 1) -> dict[str, Any]:
    """A document's `kind` is name, gene, orthologs, retired or fact. Fields that are not mapped are only stored."""
    properties = {
        "kind": _KEYWORD,
        "tax_id": _KEYWORD,
        "gene_id": {"type": "keyword", "doc_values": False},
        "column": _KEYWORD,
        "name": {"type": "text", "analyzer": "name_tokens", "norms": False},
        # The keys arrive ready-made. The analyser lets people search them with a name as it is written.
        "keys": {
            "type": "text",
            "analyzer": "keyword",
            "search_analyzer": "name_key",
            "norms": False,
            "index_options": "docs",
        },
        # A whole entry in one doc value, which is read in half the time of a stored document.
        "row": {"type": "keyword", "index": False},
        "symbol": {"type": "keyword", "ignore_above": 256, "doc_values": False},
        "edition": {"type": "keyword", "doc_values": False},
    }
    return {
        "settings": {"number_of_shards": shards, **_REPLICAS, "refresh_interval": "-1", "analysis": analysis()},
        "mappings": {"dynamic": False, "properties": properties},
    }


def hits_alias(index: str) -> str:
    return f"{index}-hits"


def hits_body() -> dict[str, Any]:
    """Flat, since Kibana's Lens cannot use nested fields."""
    words = ("run", "command", "document", "variant", "status", "tax_id", "gene_id", "symbol", "name", "column")
    properties: dict[str, Any] = {field: {"type": "keyword", "ignore_above": 1024} for field in words}
    properties |= {
        "time": {"type": "date"},
        "sentence": {"type": "text"},
        "start": {"type": "integer"},
        "end": {"type": "integer"},
        "search_score": {"type": "float"},
        "kept": {"type": "boolean"},
        "won": {"type": "boolean"},
        "is_mention": {"type": "boolean"},
        "confidence": {"type": "float"},
    }
    return {
        "settings": {"number_of_shards": 1, **_REPLICAS},
        "mappings": {"dynamic": "strict", "_meta": {"format_version": HITS_FORMAT_VERSION}, "properties": properties},
    }
