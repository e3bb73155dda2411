from pathlib import Path

import numpy as np
import pytest

from normaliser import Normaliser
from normaliser.cli import main
from normaliser.training.kuo2011 import gazetteer

GENES = {"BRCA1": (672, 12189), "TP53": (7157, 22059), "KRAS": (3845, 16653), "EGFR": (1956, 13649)}
SYMBOLS = list(GENES) * 9


def pubtator(number, text, name, identifier):
    start = text.index(name)
    return f"{number}|t|{text}\n{number}|a|\n{number}\t{start}\t{start + len(name)}\t{name}\tGene\t{identifier}\n\n"


@pytest.fixture(autouse=True)
def corpora(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(gazetteer, "_lexicon_names", lambda: [("cyclin d", 1), ("cyclin e", 1), ("TP53", 2)])
    Path("corpora/bc2gm").mkdir(parents=True)
    Path("corpora/bc2gm/train.in").write_text(
        "".join(f"S{n} Loss of {s} harms cells.\n" for n, s in enumerate(SYMBOLS))
    )
    Path("corpora/bc2gm/GENE.eval").write_text("".join(f"S{n}|6 {5 + len(s)}|{s}\n" for n, s in enumerate(SYMBOLS)))
    Path("corpora/bc2gm/ALTGENE.eval").write_text("")
    abstracts = "".join(
        pubtator(n, f"In {('human', 'mouse')[n % 2]} cells {symbol} rose.", symbol, GENES[symbol][n % 2])
        for n, symbol in enumerate(SYMBOLS)
    )
    for corpus in ("nlm_gene", "gnormplus", "biored", "craft", "species_assignment"):
        Path(f"corpora/{corpus}.pubtator").write_text(abstracts)


def train(*arguments):
    with pytest.raises(SystemExit) as stopped:
        main(["train", *arguments])
    return stopped.value.code


def symbols(method, models, text):
    with Normaliser(method=method, models=models) as normaliser:
        return [gene.symbol for gene in normaliser.annotate(text).genes]


def test_wang2008_alone_brings_the_tagger_that_it_needs():
    assert train("corpora", "-o", "models", "--method", "wang2008") == 0
    assert sorted(path.name for path in Path("models").iterdir()) == ["kuo2011", "wang2008"]
    assert symbols("kuo2011", "models", "Loss of KRAS harms cells.") == ["KRAS"]
    assert symbols("wang2008", "models", "Loss of KRAS harms cells.") == ["KRAS"]


def test_the_seed_decides_the_model():
    def weights(folder, seed):
        train("corpora", "-o", folder, "--method", "kuo2011", "--seed", seed)
        with np.load(f"{folder}/kuo2011/tagger.npz") as arrays:
            return {name: array.tobytes() for name, array in arrays.items()}

    assert weights("first", "1") == weights("again", "1") != weights("other", "2")


def test_a_curators_export_is_learned():
    text = "Then the cells rest, in cells."
    Path("export.pubtator").write_text("".join(pubtator(n, text, "rest", 5978) for n in range(12)))
    train("corpora", "-o", "plain", "--method", "kuo2011")
    train("corpora", "-o", "taught", "--method", "kuo2011", "--extra", "export.pubtator")
    assert (symbols("kuo2011", "plain", text), symbols("kuo2011", "taught", text)) == ([], ["REST"])


def test_a_failed_run_leaves_the_old_model(capsys):
    train("corpora", "-o", "models", "--method", "kuo2011")
    Path("corpora/bc2gm/GENE.eval").write_text("")
    assert train("corpora", "-o", "models", "--method", "kuo2011") == 1
    assert "too few" in capsys.readouterr().err.splitlines()[-1]
    assert [path.name for path in Path("models").iterdir()] == ["kuo2011"]
    assert symbols("kuo2011", "models", "Loss of KRAS harms cells.") == ["KRAS"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("nowhere", "lacks species_assignment.pubtator, nlm_gene.pubtator"),
        ("corpora --method best", "unknown method 'best'"),
        ("corpora --extra corpora/bc2gm/train.in", "no gene is annotated"),
        ("corpora --extra absent.xml", "absent.xml"),
    ],
)
def test_bad_input_is_refused_before_training(capsys, arguments, message):
    assert train(*arguments.split(), "-o", "models") == 1
    [line] = capsys.readouterr().err.splitlines()
    assert message in line
    assert not Path("models").exists()
