import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from fastapi.testclient import TestClient

from indexer.lexicon import LexiconError, LexiconUnavailableError
from indexer.server.indexing import build_index
from normaliser.web.app import create_app
from normaliser.web.service import Service
from tests.gene_files import sample_files, small_default_taxonomy
from tests.stand_ins import Reply, forward, serving

REQUESTS = [
    ("GET", "/api/health", None),
    ("GET", "/api/genes/3552", None),
    ("GET", "/api/query?name=IL1A", None),
    ("POST", "/api/annotate", {"text": "Human PTGS2 and IL1B were induced."}),
]


@pytest.fixture
def build(server_url, new_index_name, tmp_path, monkeypatch):
    """Each call builds the same small index again, and gives its name."""
    monkeypatch.setenv("GENEPIN_ES_TIMEOUT", "2")
    name = new_index_name()

    def run():
        with small_default_taxonomy(tmp_path), monkeypatch.context() as patient:
            patient.delenv("GENEPIN_ES_TIMEOUT")
            build_index(f"{server_url}/{name}", sample_files(tmp_path))
        return name

    return run


def statuses(client):
    return [client.request(method, path, json=body).status_code for method, path, body in REQUESTS]


def test_a_lost_server_is_a_503_until_it_is_back(build, server):
    faults = []
    with (
        serving(lambda request: faults[0] if faults else forward(server, request)) as url,
        closing(Service(f"{url}/{build()}")) as service,
    ):
        service.warm_up()
        client = TestClient(create_app(service), "http://127.0.0.1")
        faults.append(None)
        for method, path, body in reversed(REQUESTS):
            reply = client.request(method, path, json=body)
            assert (reply.status_code, reply.headers["Retry-After"]) == (503, "5")
            assert ("the search server at" in reply.json()["error"]) == (path != "/api/health")
        faults[0] = Reply({"error": {"type": "cluster_block_exception", "reason": "no master"}}, 503)
        assert client.get("/api/health").status_code == 503
        faults.clear()
        assert statuses(client) == [200] * 4


def test_the_service_outlives_the_index_that_it_opened(build, server_url):
    with closing(Service(f"{server_url}/{build()}")) as service:
        client = TestClient(create_app(service), "http://127.0.0.1")
        assert statuses(client) == [200] * 4
        build(), build()
        assert statuses(client) == [503, 200, 200, 200]


def test_queued_requests_do_not_each_wait_for_a_silent_server(normaliser):
    service, together, waits = Service(), threading.Barrier(8), []

    def request(_):
        together.wait()
        with pytest.raises(LexiconError, match="gave no reply"), service.annotator():
            waits.append(time.sleep(1))
            raise LexiconUnavailableError("the search server gave no reply")

    with ThreadPoolExecutor(8) as clients:
        list(clients.map(request, range(8)))
    assert len(waits) < 8
    with closing(service), service.annotator() as recovered:
        assert recovered.gene(3552).symbol == "IL1A"
