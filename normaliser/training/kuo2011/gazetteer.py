"""The names and word counts that are frozen with the soft tagger."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from indexer.ncbi import read_gene_info
from indexer.progress import silent
from indexer.starter import starter_sources
from normaliser.documents import Document
from normaliser.model_files import Array
from normaliser.tagging.gazetteer import WORD_OF_NAMES, WORD_OF_PROSE, Gazetteer, name_hashes, word_hashes
from normaliser.tagging.hashing import VALUE_BITS, pack_entries
from normaliser.tagging.kuo2011.features import describe
from normaliser.training.kuo2011.spans import token_spans, tokenise_documents
from species.mentions import HUMAN

# The bits of a name's value.
ALIAS, SYMBOL, OF_HUMAN, ANNOTATED = 1, 2, 4, 8
GENE_LIKE = frozenset({"gene", "geneorgeneproduct", "familyname", "family"})
_CATALOGUE_NUMBER = re.compile(r"\d{4}|:|.{60}")


def build_gazetteer(annotated: Sequence[Document]) -> Gazetteer:
    """From the starter lexicon, and from corpora that the tagger is not trained on, whose spans it would only copy."""
    names: dict[str, int] = {}
    for name, value in _lexicon_names():
        names[name] = names.get(name, 0) | value
    in_names = Counter(word for name in names for word in re.findall("[a-z]+", name.lower()))
    for document in annotated:
        for start, end, kind, _ in document.annotations:
            if kind.lower() in GENE_LIKE:
                names[document.text[start:end]] = names.get(document.text[start:end], 0) | ANNOTATED
    keys, values = name_hashes(list(names)), np.array(list(names.values()))
    wordy = np.array([" " in name for name in names]) & (values & (OF_HUMAN | ANNOTATED) > 0)
    words = [word for word, count in in_names.items() if count > 1]
    parts = [
        pack_entries(keys[:, 0], values),
        pack_entries(keys[wordy, 2], np.ones(wordy.sum())),
        pack_entries(word_hashes(words) + WORD_OF_NAMES, _level([in_names[word] for word in words], 5)),
        _prose_entries(annotated),
    ]
    entries = np.sort(np.concatenate(parts))
    return Gazetteer(np.bitwise_or.reduceat(entries, np.unique(entries >> VALUE_BITS, return_index=True)[1]))


def _lexicon_names() -> Iterator[tuple[str, int]]:
    [gene_info] = [source for source in starter_sources() if source.path.name == "gene_info.gz"]
    for gene, names, _ in read_gene_info(gene_info, silent):
        for name, column in names.items():
            if column not in ("xref", "locus_tag") and not _CATALOGUE_NUMBER.search(name):
                yield name, (SYMBOL if name == gene.symbol else ALIAS) | OF_HUMAN * (gene.tax_id == HUMAN)


def _prose_entries(documents: Sequence[Document]) -> Array:
    """How often each word is written, and how much of the time within a gene's name."""
    tokens = tokenise_documents(documents)
    in_gene = np.zeros(len(tokens.first))
    for first, last in token_spans(tokens, documents, GENE_LIKE):
        in_gene[first:last] = 1
    words, word, counts = np.unique(describe(tokens).lower, return_inverse=True, return_counts=True)
    share = np.digitize(np.bincount(word, in_gene) / counts, (0.005, 0.05, 0.3, 0.7))
    return pack_entries(words + WORD_OF_PROSE, _level(counts.tolist(), 3) << 3 | share)


def _level(counts: Iterable[int], most: int) -> Array:
    return np.array([min((count.bit_length() + 1) // 2, most) for count in counts], np.int64)
