"""Every command gives the same answers from the starter lexicon on a server as from the embedded one."""

import pytest

from normaliser.methods import METHODS
from tests.commands import run

NAMES = ["IL-1 alpha", "p53", "Trp53", "COX2", "1-Mar", "HGNC:5", "ENSG00000141510", "3569", "ncRNA", "no such gene"]


@pytest.fixture
def alike(starter_on_server):
    def check(*arguments):
        remote, local = run(*arguments, "--index", starter_on_server), run(*arguments)
        assert (remote.status, local.status) == (0, 0), remote.err + local.err
        for remote_line, local_line in zip(remote.out.splitlines(), local.out.splitlines(), strict=True):
            assert remote_line == local_line
        return remote

    return check


@pytest.mark.parametrize("method", METHODS)
def test_a_hundred_real_abstracts(alike, shared, method):
    abstracts = shared / "data/corpora/test/nlm_gene.pubtator"
    records = alike("annotate", abstracts, "--method", method, "--format", "jsonl").records()
    assert len(records) == 100
    assert sum(bool(record["genes"]) for record in records) > 90


@pytest.mark.parametrize("method", METHODS)
def test_query(alike, method):
    records = alike("query", *NAMES, "--method", method, "--explain", "--format", "jsonl").records()
    assert records[0]["genes"][0]["gene_id"] == 3552


def test_map(alike, tmp_path):
    (tmp_path / "genes.csv").write_text("\n".join(["gene", *NAMES]))
    assert "3552,IL1A" in alike("map", tmp_path / "genes.csv", "--species", "human").out


def test_info(alike):
    assert alike("index", "info").out.startswith("309,841 genes of 17 taxa")
