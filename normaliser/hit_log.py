"""One flat document on the search server for each candidate that was weighed, to inspect in Kibana."""

import os
import secrets
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack
from datetime import UTC, datetime
from itertools import count
from types import TracebackType
from typing import Any, Self

from indexer.lexicon import LexiconError
from indexer.opening import is_url
from normaliser.documents import Span
from normaliser.results import Hit, Mention, Result
from normaliser.sentences import split_sentences

# A rival of the same species with this share of the winner's confidence makes a mention ambiguous.
CLOSE_RIVAL = 0.5
# A table can be one long sentence, and it would be copied for every candidate in it.
MOST_CONTEXT = 500
_QUERY_STATUS = {"matched": "linked", "not_found": "unlinked"}

Row = dict[str, Any]


class HitLog:
    """The log is whole once the `with` block ends."""

    def __init__(self, index: str | os.PathLike[str] | None = None) -> None:
        url = os.fspath(index or os.environ.get("GENEPIN_INDEX", ""))
        if not is_url(url):
            raise LexiconError("--log-hits writes to a search server: give --index http://host:9200/name")
        from indexer.server.hits import hit_writer

        self.run = f"{datetime.now(UTC):%Y%m%d-%H%M%S}-{secrets.token_hex(3)}"
        self._numbers, self._opened = count(), ExitStack()
        self._writer = self._opened.enter_context(hit_writer(url))

    def add_result(self, result: Result) -> None:
        """The result must have been made with `keep_hits`."""
        self._add(result_rows(result), "annotate", result.document.id)

    def add_query(self, name: str, status: str, hits: Iterable[Hit]) -> None:
        rows = _mention_rows(Span(0, len(name)), _QUERY_STATUS.get(status, status), list(hits), {})
        self._add((row | {"variant": name, "sentence": name} for row in rows), "query", name)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: type[BaseException] | None, error: BaseException | None, at: TracebackType | None) -> None:
        # A run that ends with an exit status, because some records were bad, still keeps its log.
        self._opened.__exit__(*((kind, error, at) if isinstance(error, LexiconError) else (None, None, None)))

    def _add(self, rows: Iterable[Row], command: str, document: str) -> None:
        shared = {"run": self.run, "time": datetime.now(UTC).isoformat(), "command": command, "document": document}
        self._writer.add((f"{self.run}-{next(self._numbers)}", shared | row) for row in rows)


def result_rows(result: Result) -> Iterator[Row]:
    text = result.document.text
    sentences = split_sentences(text, result.document.passages)
    for row in _rows_by_mention(result.mentions, result.hits):
        start, end = row["start"], row["end"]
        first, last = sentences[max(bisect_right(sentences, (start, len(text))) - 1, 0)] if sentences else (start, end)
        sentence = text[max(first, start - MOST_CONTEXT) : min(max(last, end), end + MOST_CONTEXT)]
        yield row | {"variant": text[start:end], "sentence": sentence}


def _rows_by_mention(mentions: Sequence[Mention], hits: Iterable[Hit]) -> Iterator[Row]:
    by_span: defaultdict[Span, list[Hit]] = defaultdict(list)
    for hit in hits:
        by_span[Span(hit.start, hit.end)].append(hit)
    for mention in mentions:
        span = Span(mention.start, mention.end)
        lone = {"tax_id": mention.tax_ids[0] if mention.tax_ids else None, "confidence": mention.confidence}
        yield from _mention_rows(span, _status(mention), by_span.pop(span, []), lone)
    for others in by_span.values():
        yield from (hit._asdict() | {"status": "passed_over", "is_mention": False} for hit in others)


def _mention_rows(span: Span, status: str, hits: list[Hit], lone: Row) -> Iterator[Row]:
    """One row stands for the mention, so that mentions can be counted. It is there even with no candidate."""
    for place, hit in enumerate(sorted(hits, key=lambda hit: (not hit.won, not hit.kept, -hit.confidence))):
        yield hit._asdict() | {"status": status, "is_mention": place == 0}
    if not hits:
        yield span._asdict() | lone | {"kept": False, "won": False, "status": status, "is_mention": True}


def _status(mention: Mention) -> str:
    if not mention.genes:
        return "family" if mention.type == "family" else "unlinked"
    rivals = ((gene, other) for gene in mention.genes for other in mention.alternatives if other.tax_id == gene.tax_id)
    return "ambiguous" if any(other.confidence >= CLOSE_RIVAL * gene.confidence for gene, other in rivals) else "linked"
