"""`evaluate` gives the figures of ../shared/score.py."""

import json
import runpy

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from normaliser.evaluation import evaluate, significance


@pytest.fixture(scope="module")
def reference(shared):
    return runpy.run_path(str(shared / "score.py"))


@pytest.fixture(scope="module", autouse=True)
def few_resamples():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(significance, "RESAMPLES", 2)
        yield


def assert_same(reference, gold, predictions):
    predicted = reference["read"](predictions)
    if gold.suffix == ".genelist":
        expected = reference["score_genelist"](reference["read_genelist"](gold.read_text()), predicted)
    else:
        expected = reference["score"](reference["read"](gold), predicted)
    scores = evaluate(gold, {"system": predictions}).scores["system"]
    assert {name: value for name, value in scores.items() if name not in RANKING} == expected
    return expected


RANKING = ("tap", "precision_at", "average_rank")


@pytest.mark.parametrize(
    ("gold", "predictions"),
    [
        ("test/tmvar3.pubtator", "peers/tmvar3.bern.pubtator"),
        ("test/tmvar3.pubtator", "peers/tmvar3.hunflair2.pubtator"),
        ("test/tmvar3.pubtator", "peers/tmvar3.pubtator.pubtator"),
        ("test/nlm_gene.pubtator", "test/nlm_gene_original.pubtator"),
        ("test/bc2gn.genelist", "test/gnormplus.pubtator"),
        ("train/biored.pubtator", "train/nlm_gene.pubtator"),
        ("train/species_assignment.pubtator", "train/species_assignment.pubtator"),
    ],
)
def test_real_files(reference, shared, gold, predictions):
    corpora = shared / "data" / "corpora"
    assert assert_same(reference, corpora / gold, corpora / predictions)


SPANS = st.sampled_from([(0, 1), (0, 3), (2, 3), (4, 5)])
GENES = st.lists(st.integers(1, 4), max_size=2)
TAXA = st.sampled_from([9606, 10090, 4932, 559292])
GOLD = st.tuples(SPANS, st.sampled_from(["Gene", "GeneOrGeneProduct", "FamilyName"]), GENES, TAXA)
FOUND = st.tuples(SPANS, st.sampled_from(["gene", "gene", "family"]), GENES, TAXA, st.integers(0, 64))


@settings(max_examples=100)
@given(
    st.lists(st.lists(GOLD, max_size=5), min_size=1, max_size=4),
    st.lists(st.lists(FOUND, max_size=5), min_size=1, max_size=5),
    st.booleans(),
)
def test_generated_files(reference, tmp_path_factory, gold, predicted, with_taxa):
    folder = tmp_path_factory.mktemp("generated")
    rows, pairs = [], []
    for document, annotations in enumerate([[((6, 7), "Gene", [1], 9606), *gold[0]], *gold[1:]]):
        rows += [f"{document}|t|a b c d", f"{document}|a|e"]
        for (start, end), kind, genes, taxon in annotations:
            identifier = ";".join(map(str, genes)) + (f"(Tax:{taxon})" if with_taxa else "")
            rows.append(f"{document}\t{start}\t{end}\t{'a b c d'[start:end]}\t{kind}\t{identifier}")
            pairs += [f"{document}\t{gene}\tname" for gene in genes]
    records = [
        {
            "id": document,
            "mentions": [
                {"start": start, "end": end, "type": kind, "confidence": level / 64, "tax_ids": [taxon]}
                | {"genes": [{"gene_id": gene, "tax_id": taxon} for gene in genes]}
                for (start, end), kind, genes, taxon, level in mentions
            ],
        }
        for document, mentions in enumerate(predicted)
    ]
    (folder / "gold.pubtator").write_text("\n".join(rows))
    (folder / "gold.genelist").write_text("\n".join(pairs))
    (folder / "found.jsonl").write_text("\n".join(map(json.dumps, records)))
    expected = assert_same(reference, folder / "gold.pubtator", folder / "found.jsonl")
    assert ("species_accuracy" in expected) == with_taxa
    assert_same(reference, folder / "gold.genelist", folder / "found.jsonl")
