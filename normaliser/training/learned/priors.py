"""What is learned by counting: each name's usual meaning, and the species that a document's words suggest."""

from collections import Counter, defaultdict
from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_matrix
from sklearn.base import clone
from sklearn.linear_model import LogisticRegression

from es_mappings.keys import name_key
from normaliser.linking.learned.memory import Memory, Usage
from normaliser.linking.learned.topics import TOPIC_TAXA, Topics, WordModels, words_around, words_of
from normaliser.results import Variant
from normaliser.training.learned.corpus import UNTYPED_CORPORA, Example
from normaliser.training.learned.gold import Gold

_LEAST_DOCUMENTS = 3
_SEEN_FROM = 0.1


def count_memory(examples: Sequence[Example], variants: Sequence[Sequence[Variant]], gold: Gold) -> Memory:
    """A corpus that calls families genes speaks only for the names that the others lack."""
    seen: Counter[str] = Counter()
    typed: Counter[tuple[str, bool]] = Counter()
    links: defaultdict[str, Counter[tuple[int, bool]]] = defaultdict(Counter)
    concepts: Counter[int] = Counter()
    settled: set[str] = set()
    for example, own in sorted(
        zip(examples, variants, strict=True), key=lambda pair: pair[0].corpus in UNTYPED_CORPORA
    ):
        text, answers = example.document.text, gold.answers(example.document)
        concepts.update({gold.concept(gene) for answer in answers if not answer.is_family for gene in answer.genes})
        keyed = [(name_key(text[answer.start : answer.end]), answer) for answer in answers]
        keys = {name_key(text[v.start : v.end]) for v in own if v.score + v.family_score >= _SEEN_FROM}
        keys.update(key for key, _ in keyed)
        if example.corpus in UNTYPED_CORPORA:
            keys -= settled
        else:
            settled.update(key for key, _ in keyed)
        seen.update(keys)
        typed.update({(key, answer.is_family) for key, answer in keyed if key in keys})
        for key, concept, is_family in {
            (k, gold.concept(g), a.is_family) for k, a in keyed if k in keys for g in a.genes
        }:
            links[key][concept, is_family] += 1
    names = {
        key: Usage(
            count,
            typed[key, False],
            typed[key, True],
            tuple((c, links[key][c, False], links[key][c, True]) for c in sorted({c for c, _ in links[key]})),
        )
        for key, count in seen.items()
    }
    return Memory(names, dict(concepts))


def fit_word_models(examples: Sequence[Example], gold: Gold) -> WordModels:
    documents, sentences, mentions = [], [], []
    for example in examples:
        text, answers = example.reading.text, gold.answers(example.document)
        if not (counts := Counter(t for answer in answers for t in answer.taxa)):
            continue
        documents.append((words_of(text), _by_topic(set(counts))))
        usual = {t for t, count in counts.items() if 3 * count >= counts.total()}
        for start, end in example.reading.sentences:
            if taxa := {t for answer in answers if start <= answer.start < end for t in answer.taxa}:
                sentences.append((words_of(text[start:end]), _by_topic(taxa)))
            for mention in example.reading.species:
                if start <= mention.start < end and mention.kind != "reagent":
                    mentions.append((words_around(text, mention), [gold.gene_taxon(mention.tax_id) in (taxa or usual)]))
    return WordModels(_fit(documents, 30), _fit(sentences, 3), _fit(mentions, 3))


def _by_topic(taxa: set[int]) -> list[bool]:
    return [*(t in taxa for t in TOPIC_TAXA), bool(taxa - {*TOPIC_TAXA})]


def _fit(labelled: Sequence[tuple[set[str], list[bool]]], freedom: float) -> Topics:
    counts = Counter(word for words, _ in labelled for word in words if not word.isdigit())
    rows = {word: row for row, word in enumerate(sorted(w for w, n in counts.items() if n >= _LEAST_DOCUMENTS))}
    known = [sorted(rows[word] for word in words if word in rows) for words, _ in labelled]
    values = [len(own) ** -0.5 for own in known for _ in own]
    matrix = csr_matrix(
        (values, [row for own in known for row in own], np.cumsum([0, *map(len, known)])), (len(known), len(rows))
    )
    model = LogisticRegression(C=freedom, solver="liblinear", random_state=0)
    fitted = [clone(model).fit(matrix, target) for target in np.array([targets for _, targets in labelled]).T]
    return Topics(rows, np.array([[*own.coef_[0], own.intercept_[0]] for own in fitted], np.float32).T)
