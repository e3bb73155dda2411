"""Annotations as spans of tokens, and those as the CRFs' labels."""

from collections.abc import Collection, Sequence

import numpy as np

from normaliser.documents import Document
from normaliser.model_files import Array
from normaliser.sentences import split_sentences
from normaliser.tagging.kuo2011.labellings import AFTER, BEGIN, INSIDE, OUTSIDE
from normaliser.tagging.tokens import Tokens, tokenise


def tokenise_documents(documents: Sequence[Document]) -> Tokens:
    texts = [document.text for document in documents]
    return tokenise(texts, [split_sentences(document.text, document.passages) for document in documents])


def token_spans(tokens: Tokens, documents: Sequence[Document], types: Collection[str]) -> Array:
    """A row (first, last) for each annotation of the lower-case `types`, widened to whole tokens."""
    edges = np.searchsorted(tokens.documents, np.arange(len(documents) + 1))
    spans = []
    for document, low, high in zip(documents, edges, edges[1:], strict=False):
        starts, ends = tokens.starts[low:high], tokens.ends[low:high]
        for start, end, kind, _ in document.annotations:
            if kind.lower() in types:
                spans.append((low + ends.searchsorted(start, "right"), low + starts.searchsorted(end)))
    found = np.array(spans, np.int64).reshape(-1, 2)
    return found[found[:, 0] < found[:, 1]]


def label_bits(spans: Array, bounds: Array) -> Array:
    """Each token's label as a bit. Overlapping spans merge, and a span that crosses sentences begins again."""
    labels = np.full(bounds[-1] + 1, OUTSIDE)
    labels[spans[:, 1]] = AFTER
    labels[bounds] = OUTSIDE
    labels[spans[:, 0]] = BEGIN
    for first, last in spans:
        labels[first + 1 : last] = INSIDE
    labels[bounds[labels[bounds] == INSIDE]] = BEGIN
    return 1 << labels[:-1]
