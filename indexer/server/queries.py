"""The queries, as values of the Elasticsearch DSL. They only filter, so no answer depends on the engine's scores."""

from collections.abc import Iterable
from typing import Any

from elasticsearch.dsl import Q, Search
from elasticsearch.dsl.query import Query


def all_of(**fields: Any) -> Query:
    """Each field has its value, or one of its list of values."""
    return Q("bool", filter=[Q("terms" if isinstance(v, list) else "term", **{f: v}) for f, v in fields.items()])


def holding_words(words: Iterable[str], tax_id: int) -> Query:
    wanted = [Q("term", tax_id=tax_id), *(Q("term", name=word) for word in sorted(words))]
    return Q("bool", filter=wanted, must_not=[Q("term", column="xref")])


def superseded(edition: int, **fields: Any) -> Query:
    """The genes and names that an earlier build or update wrote."""
    return Q("bool", filter=[all_of(kind=["gene", "name"], **fields)], must_not=[Q("term", edition=edition)])


def rows(query: Query, size: int, after: str | None = None) -> dict[str, Any]:
    """Each hit's row comes back as its sort value, so no stored document is read."""
    search = Search().query(query).sort("row").extra(size=size, stored_fields="_none_", track_total_hits=False)
    return (search.extra(search_after=[after]) if after else search).to_dict()


def documents(ids: list[str]) -> dict[str, Any]:
    return Search().filter("ids", values=ids).sort("_doc").extra(size=len(ids), track_total_hits=False).to_dict()
