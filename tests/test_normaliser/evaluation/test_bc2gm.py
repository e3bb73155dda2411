import pytest

from normaliser import GenepinError
from normaliser.evaluation import evaluate
from normaliser.evaluation.bc2gm import read_bc2gm, score_bc2gm


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "test.in").write_text("S1 The human p53 gene binds MDM2.\nS2 No genes here.\n")
    (tmp_path / "GENE.eval").write_text("S1|3 14|human p53 gene\nS1|20 23|MDM2\n")
    (tmp_path / "ALTGENE.eval").write_text("S1|8 10|p53\nS1|8 14|p53 gene\n")
    return tmp_path


def test_offsets_skip_white_space(folder):
    first, second = read_bc2gm(folder)
    assert [first.text[a.start : a.end] for a in first.annotations] == ["human p53 gene", "MDM2", "p53", "p53 gene"]
    assert second.annotations == ()


@pytest.mark.parametrize(
    ("spans", "counts"),
    [
        ({"S1": [(4, 18), (25, 29)]}, (2, 2, 2)),
        ({"S1": [(10, 13)]}, (1, 1, 2)),
        ({"S1": [(4, 18), (10, 13), (10, 18)]}, (1, 1, 2)),
        ({"S1": [(4, 13)], "S2": [(3, 8)]}, (0, 2, 2)),
    ],
)
def test_an_alternative_finds_its_gene_once(folder, spans, counts):
    assert score_bc2gm(read_bc2gm(folder), spans) == counts


def test_evaluate_takes_the_folder_and_counts_families(folder):
    (folder / "found.tsv").write_text("S1\t10\t13\tp53\tFamilyName\nS2\t3\t8\tgenes\tGene\t1\n")
    evaluation = evaluate(folder, {"found": folder / "found.tsv"})
    assert evaluation.scores["found"] == {"span": {"P": 50, "R": 50, "F": 50}}
    assert [(m.cause, m.text) for m in evaluation.mistakes] == [("missed", "MDM2"), ("spurious", "genes")]


@pytest.mark.parametrize("line", ["S9|0 1|x", "S1|3 99|x", "S1|3|x", "S1"])
def test_a_bad_span_is_named(folder, line):
    (folder / "GENE.eval").write_text(f"S1|20 23|MDM2\n{line}\n")
    with pytest.raises(GenepinError, match=r"GENE\.eval: line 2"):
        read_bc2gm(folder)
