"""Indices as release 0.1 wrote them, from `sample_files`. Every later release must open them: never rebuild them."""

import json
import shutil
from contextlib import closing
from pathlib import Path

import pytest

from es_mappings.keys import index_keys
from indexer import building
from indexer.lexicon import Entry, Gene, Ortholog, Retirement
from indexer.opening import open_lexicon
from tests.commands import run
from tests.lexicon_contract import FLY, GENE_IDS, HUMAN, MOUSE, find, newer_human

STORED = Path(__file__).parent / "format_1"


@pytest.fixture(params=["embedded", "server"])
def location(request, tmp_path):
    if request.param == "embedded":
        return str(shutil.copy(STORED / "index.sqlite", tmp_path))
    server, name = request.getfixturevalue("server"), request.getfixturevalue("new_index_name")()
    index, body = f"/{name}-20260101-000000-aaaaaa", json.loads((STORED / "server_index.json").read_bytes())
    documents, ndjson = (STORED / "server_documents.ndjson").read_bytes(), {"Content-Type": "application/x-ndjson"}
    server.put(index, json=body | {"aliases": {name: {}}}).raise_for_status()
    assert not server.post(f"{index}/_bulk?refresh=true", content=documents, headers=ndjson).json()["errors"]
    server.put(f"{index}/_settings", json={"index.blocks.write": True}).raise_for_status()
    return f"{request.getfixturevalue('server_url')}/{name}"


def test_it_answers_every_kind_of_question(location):
    with closing(open_lexicon(location)) as lexicon:
        assert lexicon.info().genes == {FLY: 2, HUMAN: 6, MOUSE: 2}
        assert lexicon.taxonomy().resolve("Mus musculus") == MOUSE
        assert lexicon.taxonomy().names("cell_line") == ("ZQ-17", [MOUSE])
        assert lexicon.genes([3552]) == {
            3552: Gene(3552, HUMAN, "IL1A", "interleukin 1 alpha", "2", "2q14.1", "protein-coding", 2)
        }
        assert lexicon.search([("hematopoietin", HUMAN)]) == [
            [Entry("hematopoietin-1", HUMAN, 3552, "other_designation")]
        ]
        assert lexicon.orthologs([3552]) == {3552: [Ortholog(MOUSE, 16175)]}
        assert lexicon.retired([900]) == {900: Retirement(900, HUMAN, "OLD1", 3553)}
        assert lexicon.user_names()[0] == Entry("lab's favourite", HUMAN, 3553, "user")
    [answer] = run("query", "IL-1 alpha", "--species", "human", "--index", location, "--format", "jsonl").records()
    assert answer["genes"][0]["gene_id"] == 3552


def test_todays_keys_find_every_stored_name(location):
    with closing(open_lexicon(location)) as lexicon:
        entries = [entry for own in lexicon.names(GENE_IDS).values() for entry in own]
        found = lexicon.lookup({key for entry in entries for key in index_keys(entry.name)}, [FLY, HUMAN, MOUSE])
        assert len(entries) == lexicon.info().names
    assert all(entry in found[key] for entry in entries for key in index_keys(entry.name))


def test_it_can_be_updated(location, tmp_path):
    building.update(location, [newer_human(tmp_path)])
    with closing(open_lexicon(location)) as lexicon:
        assert (find(lexicon, "TP53"), find(lexicon, "IL1R1")) == ([(7157, "authority_symbol")], [])
        assert find(lexicon, "Ptgs2", MOUSE) == [(19225, "authority_symbol")]
