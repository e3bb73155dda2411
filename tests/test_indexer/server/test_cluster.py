"""Three real nodes, of which one is killed with SIGKILL."""

import random
from contextlib import closing

import pytest

from es_mappings.keys import name_key
from indexer.embedded import indexing as embedded
from indexer.lexicon import LexiconUnavailableError
from indexer.opening import open_lexicon
from indexer.server import bulk, indexing
from normaliser import Normaliser
from tests.gene_files import HUMAN_ROWS, gene_info, gene_row
from tests.search_server import Cluster

GENE_IDS = range(100_000, 112_000)
MADE_UP = [gene_row(9606, n, f"ZQ{n}", f"quiet factor {n}", synonyms=f"QF-{n}") for n in GENE_IDS]


def everything(location):
    with closing(open_lexicon(location)) as lexicon:
        keys = [name_key(f"QF-{n}") for n in GENE_IDS]
        return lexicon.info(), lexicon.genes(GENE_IDS), lexicon.names(GENE_IDS), lexicon.lookup(keys, [9606])


def test_a_lost_node_loses_nothing(tmp_path, monkeypatch, request, small_taxonomy):
    monkeypatch.setenv("GENEPIN_ES_TIMEOUT", "300")  # Three nodes that share a busy core are slow to recover.
    genes = gene_info(tmp_path / "genes", *HUMAN_ROWS, *MADE_UP)
    embedded.build_index(file := tmp_path / "index.sqlite", [genes])
    # Three shards, so that every node holds a primary and a replica.
    monkeypatch.setattr(indexing, "SOURCE_BYTES_A_SHARD", genes.stat().st_size / 6 / 2.5)
    monkeypatch.setattr(bulk, "REQUEST_BYTES", 200_000)
    monkeypatch.setattr("normaliser.api.BATCH_DOCUMENTS", 10)
    rng = random.Random(0)
    texts = [f"Human IL-1 alpha induces the ZQ{rng.choice(GENE_IDS)} protein in patients." for _ in range(60)]

    with Cluster(3, heap="384m") as cluster:
        url = f"http://{','.join(node.removeprefix('http://') for node in cluster.urls.values())}/genes"

        def manager():
            [chosen] = cluster.ask("/_cat/cluster_manager?format=json")
            return chosen["node"]

        killed = []

        def kill_midway(step, done, total):
            if step == genes.name and done > total / 2 and not killed:
                killed.append(cluster.kill(manager()))

        indexing.build_index(url, [genes], progress=kill_midway)
        assert killed
        assert everything(url) == everything(file)

        cluster.start(*killed)
        with Normaliser(url) as remote, Normaliser(file) as local:
            results = remote.annotate_many(texts)
            first = next(results)
            killed = cluster.kill(manager())
            results = [first, *results]
            assert results == list(local.annotate_many(texts))
            assert all(result.genes for result in results)

        # With no replicas a lost node does take genes with it, and that must be an error.
        cluster.start(killed)
        cluster.ask("/genes/_settings", "PUT", {"auto_expand_replicas": "false", "number_of_replicas": 0})
        request.getfixturevalue("no_pauses")
        with closing(open_lexicon(url)) as lexicon:
            cluster.kill(cluster.ask("/_cat/shards/genes?format=json")[0]["node"])
            with pytest.raises(LexiconUnavailableError, match="cannot give a whole answer"):
                lexicon.genes(GENE_IDS)
