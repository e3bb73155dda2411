import base64
import gzip

import pytest

from normaliser.web import limits


def source(name, content):
    return {"name": name, "content": base64.b64encode(content).decode()}


@pytest.mark.parametrize(
    ("name", "content", "status", "message"),
    [
        ("blank.txt", b" \n", 422, "blank.txt: there is no text in it"),
        ("cut.txt.gz", gzip.compress(b"Human IL-6 rose." * 99)[:-12], 422, "cut.txt.gz: the file is cut off"),
        ("many.jsonl", b'{"text": "a"}\n' * (limits.DOCUMENTS + 1), 413, "use `genepin annotate`"),
        ("long.txt", b"a " * limits.CHARACTERS, 413, "2,000,000 characters"),
    ],
    ids=["blank", "cut", "many", "long"],
)
def test_a_file_that_cannot_be_opened_is_named(service, name, content, status, message):
    reply = service.post("/review/open", json=source(name, content))
    assert reply.status_code == status
    assert message in reply.json()["error"]


def test_a_files_genes_are_kept_or_found_anew(service):
    file = source("old.pubtator", b"1|t|Human IL-6 rose.\n1\t6\t10\tIL-6\tGene\t999999999\n")
    for keep, gene_id in ((True, 999999999), (False, 3569)):
        [record] = service.post("/review/open", json=file | {"keep_annotations": keep}).json()["documents"]
        assert ([gene["gene_id"] for gene in record["genes"]], record["from_file"]) == ([gene_id], keep)


def test_an_export_whose_offsets_are_wrong_is_refused(service):
    mention = {"start": 5, "end": 9, "text": "IL-6", "type": "gene", "confidence": 1, "tax_ids": []}
    reviewed = source("a.txt", b"Human IL-6") | {"documents": [{"number": 0, "mentions": [mention], "species": []}]}
    reply = service.post("/review/export", json={"format": "pubtator", "sources": [reviewed]})
    assert (reply.status_code, reply.json()) == (422, {"error": "document a: 'IL-6' is not at 5 to 9"})
