"""Real OpenSearch nodes on loopback, started by .ci/opensearch. GENEPIN_TEST_SERVER names a running server instead."""

import os
import secrets
import socket
import subprocess
import tempfile
import time
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

import httpx
import pytest

SCRIPT = Path(__file__).parents[1] / ".ci" / "opensearch"
STARTING_SECONDS = 600
# The optimising compiler costs a short-lived node more than it saves.
QUICK_START = "-XX:TieredStopAtLevel=1"


class Node(NamedTuple):
    name: str
    url: str
    process: subprocess.Popen


def installation():
    if not os.environ.get("GENEPIN_OPENSEARCH"):
        pytest.skip('needs OpenSearch: export GENEPIN_OPENSEARCH="$(.ci/opensearch install)"')
    return Path(os.environ["GENEPIN_OPENSEARCH"])


def free_ports(count):
    with ExitStack() as held:
        return [held.enter_context(socket.create_server(("127.0.0.1", 0))).getsockname()[1] for _ in range(count)]


@contextmanager
def running_nodes(count, heap="512m", jvm_options=QUICK_START):
    installation()
    ports = [str(port) for port in free_ports(2 * count)]
    peers = [",".join(ports[count:])] if count > 1 else []
    environment = os.environ | {"HEAP": heap, "JVM_OPTIONS": jvm_options}
    with ExitStack() as started:
        nodes, logs = [], []
        for port, transport in zip(ports[:count], ports[count:], strict=True):
            # Not under pytest's own folder, which the server's user may not enter.
            folder = started.enter_context(tempfile.TemporaryDirectory(prefix="genepin-node-"))
            logs.append(Path(folder, "output"))
            with logs[-1].open("w") as log:
                command = [SCRIPT, "run", folder, port, transport, *peers]
                process = started.enter_context(subprocess.Popen(command, stdout=log, stderr=log, env=environment))
            started.callback(process.kill)
            nodes.append(Node(f"node-{transport}", f"http://127.0.0.1:{port}", process))
        deadline = time.monotonic() + STARTING_SECONDS
        while not all(_sees(node, count) for node in nodes):
            if time.monotonic() > deadline or any(node.process.poll() is not None for node in nodes):
                pytest.fail("OpenSearch did not start:\n" + "\n".join(log.read_text()[-2000:] for log in logs))
            time.sleep(0.5)
        yield nodes


def _sees(node, count):
    with suppress(httpx.HTTPError):
        health = httpx.get(f"{node.url}/_cluster/health", trust_env=False).json()
        return health.get("number_of_nodes") == count and health["status"] == "green"
    return False


@pytest.fixture(scope="session")
def server_url():
    """The base URL of one node."""
    if url := os.environ.get("GENEPIN_TEST_SERVER"):
        yield url
    else:
        with running_nodes(1) as [node]:
            yield node.url


@pytest.fixture(scope="session")
def server(server_url):
    """Plain HTTP to that node, to look behind the back end."""
    with httpx.Client(base_url=server_url, timeout=120, trust_env=False) as client:
        yield client


@pytest.fixture(scope="session")
def new_index_name(server):
    """Each call gives an unused name. Whatever is made under it is deleted at the end."""
    prefix = f"test-{secrets.token_hex(3)}"
    yield lambda: f"{prefix}-{secrets.token_hex(3)}"
    for index in server.get(f"/{prefix}*/_alias").json():
        server.delete(f"/{index}")


@pytest.fixture(scope="session")
def starter_on_server(server_url, new_index_name):
    """The URL of the whole starter lexicon, which takes a minute or two to index."""
    from indexer.server.indexing import build_index

    build_index(url := f"{server_url}/{new_index_name()}", [], starter=True)
    return url
