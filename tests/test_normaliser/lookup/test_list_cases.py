"""Lists that break other tools. Each is put to `query` and, as a file, to `map`."""

import csv
import json
import os
import subprocess
import sys

import pytest

from indexer.embedded.indexing import build_index
from normaliser import Normaliser
from normaliser.cli import main
from tests.gene_files import gene_info, gene_row, small_default_taxonomy

DATE, RETIRED = "excel_date", "retired_id"


def one(name, gene_id, *alternatives, repair=None):
    return name, "matched", gene_id, set(alternatives), repair


def several(name, *gene_ids, repair=None):
    return name, "ambiguous", None, set(gene_ids), repair


def none(name):
    return name, "not_found", None, set(), None


CASES = {
    "greek-letter": [one("interferon-γ", 3458), one("IFNγ", 3458), one("IFN-gamma", 3458), one("TGF-β1", 7040)],
    "excel-date": [
        one("9-Sep", 10801, repair=DATE),
        several("1-Mar", 55016, 64757, repair=DATE),
        several("2-Mar", 51257, 54996, repair=DATE),
        several("1-Dec", 50514, 8553, repair=DATE),
        one("SEPT2", 4735, 23157),
        one("GPR75-ASB3", 100302652),
    ],
    "excel-serial-or-float": [
        one("TP53", 7157),
        one("44083", 10801, repair=DATE),
        one("2020-09-09", 10801, repair=DATE),
        none("2.31E+19"),
        one("EGFR", 1956),
    ],
    "symbol-read-as-missing-value": [one("nan", 39571), one("na", 45338), one("w", 31271)],
    "symbol-vs-alias": [one("TYMP", 1890), one("MET", 4233, 8731), one("CAT", 847, 1384), one("SMAD1", 4086, 2617)],
    "alias-of-several-genes": [several("SIP1", 8487, 9169, 9839)],
    "former-symbol-of-two-genes": [one("QARS", 5859, 2058), several("COX2", 4513, 5743)],
    "row-count-changes": [one("CYP3A7", 1551), none(""), several("SIP1", 9839), one("CYP3A7", 1551), none("ZZQX99")],
    "query-syntax-in-symbol": [one("Su(H)", 34881), one("l(2)gl", 33156), one("mt:CoI", 19893533)],
    "stale-dictionary": [one("mt-Nd2", 17717)],
    "family-taken-as-one-gene": [several("CD3", 915, 916, 917)],
    "retired-id": [one("60454", 6622, repair=RETIRED)],
    "retired-id-row-dropped": [one("4276", 100507436, repair=RETIRED), none("4"), one("7157", 7157)],
    "non-determinism": [several("SIP1"), several("COX2"), one("TS", 7298), several("DEC1", 50514, 8553)],
}
SPECIES = {"symbol-read-as-missing-value": "7227", "query-syntax-in-symbol": "7227", "stale-dictionary": "10090"}
NEEDING_NCBI_FILES = {"query-syntax-in-symbol", "retired-id", "retired-id-row-dropped"}


@pytest.fixture(scope="module")
def ncbi_index(shared, tmp_path_factory):
    folder, ncbi = tmp_path_factory.mktemp("ncbi"), shared / "data/ncbi"
    rows = [gene_row(9606, 6622, "SNCA"), gene_row(9606, 7157, "TP53"), gene_row(9606, 100507436, "MICA")]
    files = [
        gene_info(folder / "human", *rows),
        ncbi / "Drosophila_melanogaster.gene_info.gz",
        ncbi / "gene_history.gz",
    ]
    with small_default_taxonomy(folder):
        build_index(folder / "index", files)
    return folder / "index"


@pytest.fixture(params=CASES)
def case(request):
    kind = request.param
    index = request.getfixturevalue("ncbi_index") if kind in NEEDING_NCBI_FILES else None
    return CASES[kind], SPECIES.get(kind, "human"), index


def test_every_list_case_is_here(shared):
    cases = map(json.loads, (shared / "cases.jsonl").read_text(encoding="utf-8").splitlines())
    inputs = {case["kind"]: case["input"].split("\n") for case in cases if case["mode"] == "list"}
    assert inputs == {kind: [row[0] for row in rows] for kind, rows in CASES.items()}


def test_query(case):
    expected, species, index = case
    with Normaliser(index) as normaliser:
        answers = list(normaliser.query_many([row[0] for row in expected], species=species))
    for answer, (name, status, gene_id, others, repair) in zip(answers, expected, strict=True):
        assert (answer.query, answer.status, answer.repair) == (name, status, repair)
        assert (answer.gene and answer.gene.gene_id) == gene_id
        assert others <= {gene.gene_id for gene in answer.genes}


def test_map(case, tmp_path, capsys):
    expected, species, index = case
    (tmp_path / "list.txt").write_text("\n".join(row[0] for row in expected), encoding="utf-8")
    with pytest.raises(SystemExit, match="0"):
        main(["map", str(tmp_path / "list.txt"), "--species", species, *(["--index", str(index)] if index else [])])
    out, err = capsys.readouterr()
    rows = csv.DictReader(out.splitlines(), delimiter="\t")
    for row, (name, status, gene_id, others, repair) in zip(rows, expected, strict=True):
        assert (row["query"], row["status"], row["repair"]) == (name, status if name else "empty", repair or "")
        assert row["gene_id"] == str(gene_id or "")
        assert all(f"({other})" in row["alternatives"] for other in others)
    assert "gene data of 20" in err


def test_answers_do_not_depend_on_the_hash_seed():
    command = [sys.executable, "-m", "normaliser.cli", "query", "--format", "jsonl", "--explain"]
    names = ["SIP1", "COX2", "TS", "DEC1", "1-Mar", "AMPK", "daf-2", "Akt1", "HBA1 /// HBA2"]
    outputs = {
        subprocess.check_output([*command, *names], env=os.environ | {"PYTHONHASHSEED": str(seed)}) for seed in range(5)
    }
    assert len(outputs) == 1
