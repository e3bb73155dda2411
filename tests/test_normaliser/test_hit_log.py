import re

import pytest

from es_mappings.kibana import saved_objects
from es_mappings.mappings import hits_body
from indexer.server.address import Address
from normaliser.documents import Document
from normaliser.hit_log import MOST_CONTEXT, result_rows
from normaliser.methods import METHODS
from normaliser.results import GeneMatch, Hit, Mention, Result
from tests.commands import run
from tests.saved_objects import search_of, view_of

TEXT = "Human IL-6 binds the IL-6 receptor. Mouse Trp53 was deleted."


def test_each_mention_has_one_row_that_stands_for_it():
    text = "Cells were grown. COX2 and XYZ bind IL6 protein."
    ptgs2, mt_co2 = (
        GeneMatch(5743, "PTGS2", 9606, 0.6, "COX-2", "synonym"),
        GeneMatch(4513, "MT-CO2", 9606, 0.4, "", ""),
    )
    mentions = (
        Mention(18, 22, "COX2", "gene", 0.6, (9606,), (ptgs2,), (mt_co2,)),
        Mention(27, 30, "XYZ", "gene", 0.2, (10090,)),
    )
    hits = (
        Hit(18, 22, 9606, 4513, "MT-CO2", "COX2", "symbol", 1.0, True, False, 0.4),
        Hit(18, 22, 9606, 5743, "PTGS2", "COX-2", "synonym", 0.8, True, True, 0.6),
        Hit(36, 47, 9606, 3570, "IL6R", "IL6 receptor", "synonym", 0.5, False, False, 0.0),
    )
    rows = list(result_rows(Result(Document("1", text), mentions, hits=hits)))
    assert [(r["variant"], r.get("gene_id"), r["tax_id"], r["status"], r["won"], r["is_mention"]) for r in rows] == [
        ("COX2", 5743, 9606, "ambiguous", True, True),
        ("COX2", 4513, 9606, "ambiguous", False, False),
        ("XYZ", None, 10090, "unlinked", False, True),
        ("IL6 protein", 3570, 9606, "passed_over", False, False),
    ]
    assert {row["sentence"] for row in rows} == {"COX2 and XYZ bind IL6 protein."}


def test_an_endless_sentence_is_cut_around_the_variant():
    text = "cell " * 1000 + "XYZ" + " cell" * 1000
    [row] = result_rows(Result(Document("1", text), (Mention(5000, 5003, "XYZ", "gene", 0.5, ()),)))
    assert row["sentence"] == text[5000 - MOST_CONTEXT : 5003 + MOST_CONTEXT]


@pytest.mark.parametrize("command", [("annotate", "--text"), ("query",)])
def test_it_needs_a_server(command, monkeypatch):
    monkeypatch.delenv("GENEPIN_INDEX", raising=False)
    assert "--log-hits writes to a search server" in run(*command, "IL6", "--log-hits").error()


@pytest.fixture(scope="module")
def logged(server, starter_on_server):
    """Runs a command with --log-hits, and gives its records and the documents of its run."""

    def run_logged(*arguments):
        ended = run(*arguments, "--format", "jsonl", "--log-hits", "--index", starter_on_server)
        records, body = ended.records(), {"query": {"term": {"run": re.search(r"as run (\S+)", ended.err)[1]}}}
        reply = server.post(f"{starter_on_server}-hits/_search?size=10000", json=body).raise_for_status()
        return records, [hit["_source"] for hit in reply.json()["hits"]["hits"]]

    return run_logged


@pytest.mark.parametrize("method", METHODS)
def test_the_winners_in_the_log_are_the_answers(logged, method):
    [record], rows = logged("annotate", "--text", TEXT, "--method", method)
    answers = [(m["start"], m["text"], gene["gene_id"]) for m in record["mentions"] for gene in m["genes"]]
    winners = sorted((row for row in rows if row["won"]), key=lambda row: row["start"])
    assert sorted((row["start"], row["variant"], row["gene_id"]) for row in winners) == sorted(answers)
    assert sum(row["is_mention"] for row in rows) == len(record["mentions"])
    assert set(winners[-1]) == set(hits_body()["mappings"]["properties"])
    assert (winners[-1]["document"], winners[-1]["sentence"]) == (record["id"], "Mouse Trp53 was deleted.")
    assert [record] == run("annotate", "--text", TEXT, "--method", method, "--format", "jsonl").records()


def test_a_query_logs_what_the_post_filter_removed(logged):
    _, rows = logged("query", "IL-1 alpha", "no such gene", "--species", "human")
    assert [(row["document"], row["gene_id"]) for row in rows if row["won"]] == [("IL-1 alpha", 3552)]
    assert any("gene_id" in row and not row["kept"] for row in rows)
    assert [row["variant"] for row in rows if row["status"] == "unlinked"] == ["no such gene"]


def test_every_panel_and_saved_search_finds_data_after_real_runs(logged, server, starter_on_server):
    logged("annotate", "--text", TEXT)
    logged("query", "IL-1 alpha", "p38", "PAP", "no such gene", "--species", "human")
    objects = saved_objects(Address.parse(starter_on_server).name)
    for saved in objects:
        if saved["type"] in ("search", "lens"):
            search = search_of(saved)
            reply = server.post(f"/{view_of(saved, objects)['title']}/_search", json=search).raise_for_status().json()
            assert reply["hits"]["hits"], saved["id"]
            level = reply.get("aggregations")
            while search := search.get("aggs", {}).get("inner"):
                assert level["inner"]["buckets"], saved["id"]
                level = level["inner"]["buckets"][0]
