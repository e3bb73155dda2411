import csv
import json
from pathlib import Path

import pytest

from normaliser import Normaliser
from normaliser.evaluation import evaluate, read_gold
from tests import commands

TEXT = "1|t|Human BRCA1 and TP53 bind the MDM2 protein.\n1|a|=EGFR and KRAS did not, nor did water.\n"
GOLD = TEXT + (
    "1\t6\t11\tBRCA1\tGene\t672\n1\t16\t20\tTP53\tGene\t7157\n1\t30\t34\tMDM2\tGene\t4193\n"
    "1\t45\t49\tEGFR\tGene\t1956\n1\t54\t58\tKRAS\tGene\t3845\n"
)
FOUND = (
    "1\t6\t11\tBRCA1\tGene\t672\n1\t16\t20\tTP53\tGene\t22059\n1\t30\t42\tMDM2 protein\tGene\t4193\n"
    "1\t54\t58\tKRAS\tGene\n1\t44\t45\t=\tGene\t1\n"
)


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("gold.pubtator").write_text(GOLD)
    Path("found.pubtator").write_text(FOUND)
    Path("texts.pubtator").write_text(TEXT)
    Path("gold.genelist").write_text("\ufeffPMID\tGene ID\r\n1\t672\r\n\r\n1\t7157 \tTP53\r\n", newline="")


def run(*arguments):
    return commands.run("evaluate", *arguments)


def test_the_table_compares_files():
    Path("copy.pubtator").write_text(GOLD)
    status, out, _ = run("gold.pubtator", "gold.pubtator", "found.pubtator", "copy.pubtator")
    lines = [" ".join(line.split()) for line in out.splitlines()]
    assert status == 0
    assert "document F 100.0 [100.0, 100.0] 44.4 [44.4, 44.4] 100.0 [100.0, 100.0]" in lines
    assert "gold.pubtator less found.pubtator: document F +55.6" in out
    assert "Friedman p" in out


def test_the_error_list_gives_each_cause_and_no_formula():
    run("gold.pubtator", "found.pubtator", "--errors", "errors.csv")
    rows = csv.DictReader(Path("errors.csv").read_text(encoding="utf-8-sig").splitlines())
    assert [(row["cause"], row["text"], row["gold"], row["predicted"]) for row in rows] == [
        ("wrong gene", "TP53", "7157", "22059"),
        ("boundary", "MDM2", "4193", "4193"),
        ("spurious", "'=", "", "1"),
        ("missed", "EGFR", "1956", ""),
        ("unlinked", "KRAS", "3845", ""),
    ]


def test_a_method_scores_the_same_from_the_command_and_from_python():
    _, out, _ = run("gold.pubtator", "--method", "kuo2011", "--given-mentions", "--ambiguity", "--format", "json")
    record, gold = json.loads(out), read_gold("gold.pubtator")
    with Normaliser(method="kuo2011") as normaliser:
        evaluation = evaluate(gold, {"kuo2011": normaliser.annotate_many(gold.documents, given_mentions=True)})
    ambiguity = record.pop("ambiguity")
    assert record == evaluation.to_dict()
    assert record["scores"]["kuo2011"]["mention"] == {"P": 100, "R": 100, "F": 100}
    assert ambiguity["names"] == 5
    assert 1 <= ambiguity["with_species"] < 2 < ambiguity["without_species"]


def test_a_gene_list_takes_its_texts_from_another_file():
    _, out, _ = run("gold.genelist", "--texts", "texts.pubtator", "--method", "kuo2011", "--format", "json")
    assert json.loads(out)["scores"]["kuo2011"]["document"]["R"] == 100


@pytest.mark.parametrize(
    ("arguments", "content", "message"),
    [
        ("absent.pubtator found.pubtator", "", "absent.pubtator"),
        ("texts.pubtator found.pubtator", "", "no gene is annotated"),
        ("gold.pubtator bad.jsonl", '{"id": 1, "mentions": []}\n{"id": 2}', "line 2 is no record"),
        ("gold.pubtator bad.jsonl", '{"id": 9, "mentions": []}', "check the documents' IDs"),
        ("gold.pubtator bad.jsonl", "", "check the documents' IDs"),
        ("gold.pubtator bad.tsv", FOUND + "1\tsix\n", "bad.tsv: line 6"),
        ("gold.pubtator bad.tsv", "document\tstart\tend\n" + FOUND, "a table cannot be scored"),
        ("bad.genelist found.pubtator", "1\t672\n1\tTP53\n", "bad.genelist: line 2"),
        ("gold.genelist", "", "--texts"),
        ("gold.pubtator found.pubtator --species human", "", "need a --method"),
        ("gold.pubtator found.pubtator --errors gold.pubtator", "", "would replace an input"),
        ("gold.pubtator --method best", "", "unknown method"),
    ],
)
def test_bad_input_gets_one_line(arguments, content, message):
    for name in arguments.split():
        if name.startswith("bad"):
            Path(name).write_text(content)
    status, out, err = run(*arguments.split())
    assert (status, out, err.count("\n")) == (1, "", 1)
    assert message in err
