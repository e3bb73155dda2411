"""The analysers on a real server give what the functions of the same names give."""

import random
import sys
import unicodedata
from contextlib import closing
from itertools import chain

import pytest

from es_mappings.keys import name_key, name_tokens, plain_key
from es_mappings.mappings import index_body
from es_mappings.rules import GREEK, INVISIBLE, ROMAN
from indexer.ncbi import read_symbols
from indexer.opening import open_lexicon
from indexer.progress import silent
from indexer.starter import starter_sources

NAMES_A_REQUEST = 5000


@pytest.fixture(scope="module")
def assert_alike(server, new_index_name):
    body, index = index_body(), new_index_name()
    body["settings"]["analyze.max_token_count"] = 1_000_000
    server.put(f"/{index}", json=body).raise_for_status()

    def analysed(analyser, names):
        reply = server.post(f"/{index}/_analyze?filter_path=tokens.token", json={"analyzer": analyser, "text": names})
        return [token["token"] for token in reply.raise_for_status().json().get("tokens", ())]

    def check(names):
        for start in range(0, len(names), NAMES_A_REQUEST):
            some = names[start : start + NAMES_A_REQUEST]
            tokens, keys, plain = zip(*((name_tokens(n), name_key(n), plain_key(n)) for n in some), strict=True)
            for analyser, own in ("name_key", keys), ("plain_key", plain):
                pairs = zip(some, own, analysed(analyser, some), strict=True)
                assert [pair for pair in pairs if pair[1] != pair[2]] == [], analyser
            assert analysed("name_tokens", some) == list(chain(*tokens))

    return check


def test_every_name_of_the_starter(assert_alike, monkeypatch):
    monkeypatch.delenv("GENEPIN_INDEX", raising=False)
    gene_ids = [row[1] for row in read_symbols(starter_sources()[0], silent)]
    with closing(open_lexicon()) as starter:
        names = [entry.name for entries in starter.names(gene_ids).values() for entry in entries]
        assert len(names) == starter.info().names
    assert_alike(sorted(set(names)))


def test_generated_unicode(assert_alike):
    # Java, Python and `regex` may each know another version of Unicode, so the very newest letters can differ.
    assigned = [c for c in map(chr, range(sys.maxunicode + 1)) if unicodedata.category(c) not in ("Cn", "Co", "Cs")]
    cased = [character for character in assigned if character.lower() != character.upper()]
    words = [greek.word for greek in GREEK] + list(ROMAN)
    pools = [
        assigned,
        cased,
        [form for word in words for form in (word, word.upper(), word.title())],
        "".join(greek.characters for greek in GREEK) + INVISIBLE + "‐‑–−′’\u00a0\u2009²İıẞ\u0307\0\t\n",
        ["A", "AB", "a", "ab", "1", "25", ".", " ", "-", "_", "$1", "\\"],
    ]
    rng = random.Random(0)
    mixed = ["".join(rng.choice(rng.choice(pools)) for _ in range(rng.randint(1, 8))) for _ in range(20_000)]
    every_character = ["".join(assigned[start : start + 50]) for start in range(0, len(assigned), 50)]
    assert_alike(mixed + every_character)


@pytest.mark.parametrize(
    ("query", "name"),
    [('keys:"IL-I α" AND tax_id:9606', "IL1A"), ('name:"septin II" AND tax_id:9606', "septin 2")],
)
def test_people_can_search_with_a_name_as_it_is_written(server, starter_on_server, query, name):
    hits = server.get(f"{starter_on_server}/_search", params={"q": query, "size": 100}).json()["hits"]["hits"]
    assert name in [hit["_source"]["name"] for hit in hits]
