import json
from concurrent.futures import ThreadPoolExecutor
from itertools import product

import pytest

from normaliser.web import limits

TEXT = "🧬 Human IL-6 activates STAT3.\r\nIn mice, loss of Trp53 raises Zorblax."
ARTICLE = "\n".join(
    f"{heading}\nWe studied the human {gene} gene. {'Nothing else was seen. ' * 100}"
    for heading, gene in [("Introduction", "KRAS"), ("Methods", "EGFR"), ("Results", "BRCA1")]
)


def gene_ids(record):
    return {gene["gene_id"] for gene in record["genes"]}


def test_a_text_gets_the_commands_record(service, command):
    record = service.post("/api/annotate", json={"text": TEXT}).json()
    assert [record] == command("annotate", "--text", TEXT)
    assert gene_ids(record) >= {3569, 22059}


@pytest.mark.parametrize(
    ("text", "options", "flags"),
    [
        (TEXT, {"species": "rat", "include_text": True}, "--species rat --include-text"),
        (TEXT, {"prefer_species": 10090, "min_confidence": 1}, "--prefer-species 10090 --min-confidence 1"),
        (TEXT, {"method": "kuo2011"}, "--method kuo2011"),
        (TEXT, {"allow": ["loss"], "block": ["stat3"]}, "--allow allow --block block"),
        (ARTICLE, {"sections": ["results"]}, "--sections results"),
    ],
    ids=lambda value: value if str(value).startswith("--") else "",
)
def test_options_mean_what_the_flags_mean(service, command, tmp_path, monkeypatch, text, options, flags):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "allow").write_text("loss")
    (tmp_path / "block").write_text("stat3")
    record = service.post("/api/annotate", json={"text": text, **options}).json()
    assert [record] == command("annotate", "--text", text, *flags.split())
    assert record != service.post("/api/annotate", json={"text": text}).json()


def test_given_mentions_are_linked_and_no_others(service):
    request = {"text": TEXT, "mentions": [{"start": 8, "end": 12}], "given_mentions": True, "id": 77}
    record = service.post("/api/annotate", json=request).json()
    assert (record["id"], [mention["text"] for mention in record["mentions"]]) == ("77", ["IL-6"])
    assert 3569 in gene_ids(record)


def test_a_batch_keeps_order_and_ids(service):
    documents = [{"text": "Human IL-6 rose."}, {"text": "", "id": "empty"}, {"text": "Mouse Trp53 fell."}]
    results = service.post("/api/annotate/batch", json={"documents": documents}).json()["results"]
    assert [(record["id"], gene_ids(record)) for record in results] == [("1", {3569}), ("empty", set()), ("3", {22059})]


def test_queries_get_the_commands_records(service, command):
    names, options = ["IL-1 alpha", "no such gene", "7157"], {"species": "human", "top": 2, "explain": True}
    expected = command("query", *names, "--species", "human", "--top", "2", "--explain")
    assert service.post("/api/query/batch", json={"names": [*names[:2], 7157], **options}).json()["results"] == expected
    assert service.get("/api/query", params={"name": names[0], **options}).json() == expected[0]
    assert expected[0]["genes"][0]["gene_id"] == 3552


def test_a_gene_has_its_names_and_orthologues(service):
    gene = service.get("/api/genes/3552").json()
    assert (gene["symbol"], gene["species"]) == ("IL1A", "Homo sapiens")
    assert 16175 in {ortholog["gene_id"] for ortholog in gene["orthologs"]}


def test_concurrent_clients_get_the_commands_records(service, command, tmp_path):
    genes = ["IL-2", "BRCA1", "ERK1/2", "Sox2", "cyclin D1", "NF-κB", "Notch1", "TGF-β1"]
    texts = [f"In {kind} cells, {gene} binds MDM2." for kind, gene in product(("human", "mouse", "rat", "HeLa"), genes)]
    documents = [{"id": str(number), "text": text} for number, text in enumerate(texts)]
    (path := tmp_path / "texts.jsonl").write_text("\n".join(map(json.dumps, documents)))
    with ThreadPoolExecutor(32) as clients:
        replies = clients.map(lambda document: service.post("/api/annotate", json=document).json(), documents * 3)
        assert list(replies) == command("annotate", path) * 3


@pytest.mark.parametrize(
    ("body", "status", "message"),
    [
        ({}, 422, "text: this is required"),
        ({"text": 5}, 422, "text: input should be a valid string"),
        ({"text": "", "specie": "rat"}, 422, "specie: there is no such option"),
        ({"text": "", "species": "mose"}, 422, "did you mean 'mouse'?"),
        ({"text": "", "method": "best"}, 422, "'learned', 'kuo2011' or 'wang2008'"),
        ({"text": "", "min_confidence": 50}, 422, "min_confidence: input should be less than or equal to 1"),
        ({"text": "", "sections": ["middle"]}, 422, "unknown section 'middle'"),
        ({"text": "p53", "mentions": [{"start": 0, "end": 4}]}, 422, "0 to 4 is no span of a text of 3 characters"),
        ({"text": "p53", "mentions": [{"start": 0, "end": 3}]}, 422, "only with given_mentions"),
        ({"text": "p53", "mentions": [{"start": 0}]}, 422, "mentions[0].end: this is required"),
        ({"text": "\ud800"}, 422, "text: input should be a valid string"),
        ({"text": "", "sections": ["\ud800"]}, 422, "unknown section"),
        ({"text": "", "min_confidence": float("nan")}, 422, "min_confidence"),
        ({"text": "a" * (limits.CHARACTERS + 1)}, 413, "at most 2000000 characters"),
        ({"text": "", "allow": ["a"] * (limits.NAMES + 1)}, 413, "allow: list should have at most 10000 items"),
        (b'{"text": "p53"', 422, "the body is not JSON"),
        (b'{"text": "caf\xe9"}', 400, "the body is not JSON in UTF-8"),
        (b"[" * 100_000, 400, "nested too deeply"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_request_gets_one_line(service, body, status, message):
    content = body if isinstance(body, bytes) else json.dumps(body)
    reply = service.post("/api/annotate", content=content, headers={"Content-Type": "application/json"})
    assert (reply.status_code, list(reply.json())) == (status, ["error"])
    assert message in reply.json()["error"]


@pytest.mark.parametrize(
    ("documents", "message"),
    [([""] * (limits.DOCUMENTS + 1), "at most 1000 items"), (["a" * 1_000_001] * 2, "has 2,000,002 characters")],
    ids=["documents", "characters"],
)
def test_a_batch_has_limits(service, documents, message):
    reply = service.post("/api/annotate/batch", json={"documents": [{"text": text} for text in documents]})
    assert reply.status_code == 413
    assert message in reply.json()["error"]


@pytest.mark.parametrize(
    ("path", "status", "message"),
    [
        ("/api/genes/999999999", 404, "no gene 999999999"),
        ("/api/genes/TP53", 422, "gene_id: input should be a valid integer"),
        ("/api/query", 422, "name: this is required"),
        ("/api/annotate", 405, "Method Not Allowed"),
        ("/docs", 404, "/openapi.json"),
    ],
)
def test_a_wrong_address_gets_one_line(service, path, status, message):
    reply = service.get(path)
    assert reply.status_code == status
    assert message in reply.json()["error"]
