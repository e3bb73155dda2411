import io
import json
import subprocess
import sys
from functools import partial

import pytest

from tests.commands import run

query = partial(run, "query")


def test_jsonl_has_a_line_for_each_name():
    status, out, _ = query("IL-1 alpha", "SIP1", "ZZQX99", "--species", "human", "--format", "jsonl", "--top", "2")
    records = [json.loads(line) for line in out.splitlines()]
    assert status == 0
    assert [(r["query"], r["status"], [gene["gene_id"] for gene in r["genes"]]) for r in records] == [
        ("IL-1 alpha", "matched", [3552]),
        ("SIP1", "ambiguous", [8487, 9839]),
        ("ZZQX99", "not_found", []),
    ]
    assert list(records[0]) == ["query", "status", "genes", "reason", "repair", "family"]


def test_the_table_comes_with_the_assumed_species_and_the_date():
    _, out, err = query("SIP1", "--chromosome", "2")
    assert out.splitlines()[1].split()[:4] == ["SIP1", "matched", "9839", "ZEB2"]
    assert "no --species" in err
    assert "Homo sapiens (9606), gene data of 20" in err


def test_a_file_in_place_of_a_name_points_to_map(tmp_path):
    (genes := tmp_path / "genes.txt").write_text("TP53\n")
    assert "genes.txt is a file; look up the names in it with `genepin map`" in query(str(genes))[2]
    assert "is a file" not in query("ZZQX99")[2]


def test_explain():
    lines = [line.split() for line in query("MET", "--explain")[1].splitlines()]
    assert [words[0] for words in lines[:6]] == ["query", "tokens", "keys", "pattern", "outcome", "hits"]
    assert "MET (4233) won: the symbol of MET, which beats an alias" in " ".join(lines[4])
    assert {words[0] for words in lines[7:] if words} == {"won", "kept", "removed"}


def test_names_from_stdin(monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO("\ufeffTP53\r\nIFNγ\r\n".encode())))
    records = map(json.loads, query("-", "--format", "jsonl")[1].splitlines())
    assert [(record["query"], record["genes"][0]["gene_id"]) for record in records] == [("TP53", 7157), ("IFNγ", 3458)]


@pytest.mark.parametrize(
    ("option", "cause"),
    [
        (["--species", "hooman"], "unknown species"),
        (["--method", "best"], "unknown method"),
        (["--top", "0"], "1 or more"),
        (["--index", "missing.sqlite"], "no such index"),
        (["--log-hits"], "search server"),
    ],
)
def test_a_bad_option_is_one_line(option, cause):
    status, out, err = query("TP53", *option)
    assert (status, out, err.count("\n"), cause in err) == (1, "", 1, True)


@pytest.mark.parametrize("method", ["learned", "kuo2011", "wang2008"])
def test_no_numerical_library_is_loaded(method):
    script = (
        "import atexit, sys; from normaliser.cli import main;"
        "atexit.register(lambda: print({'numpy', 'numba', 'sklearn', 'openpyxl'} & set(sys.modules)));"
        f"main(['query', 'TP53', '--explain', '--method', '{method}'])"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).endswith("set()\n")


def test_a_search_server_gives_the_same_answers_and_keeps_the_hits(starter_on_server, server):
    names = ["IL-1 alpha", "SIP1", "1-Mar", "CD3", "Trp53", "daf-2", "HGNC:5", "7157", "ZZQX99", "Su(H)"]
    arguments = [*names, "--format", "jsonl", "--explain"]
    _, out, err = query(*arguments, "--index", starter_on_server, "--log-hits")
    assert out == query(*arguments)[1]
    run = err.splitlines()[0].split()[-1]
    logged = server.post("/*hits*/_count", json={"query": {"term": {"run": run}}}).json()["count"]
    assert logged == sum(len(json.loads(line)["explanation"]["hits"]) or 1 for line in out.splitlines())
