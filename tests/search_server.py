"""Real OpenSearch nodes on loopback, started by .ci/opensearch. GENEPIN_TEST_SERVER names a running server instead."""

import os
import secrets
import shutil
import socket
import subprocess
import tempfile
import time
from contextlib import ExitStack, suppress
from pathlib import Path

import httpx
import pytest

SCRIPT = Path(__file__).parents[1] / ".ci" / "opensearch"
STARTING_SECONDS = 600
# The optimising compiler costs a short-lived node more than it saves.
QUICK_START = "-XX:TieredStopAtLevel=1"


def installation():
    if not os.environ.get("GENEPIN_OPENSEARCH"):
        pytest.skip('needs OpenSearch: export GENEPIN_OPENSEARCH="$(.ci/opensearch install)"')
    return Path(os.environ["GENEPIN_OPENSEARCH"])


def free_ports(count):
    with ExitStack() as held:
        return [held.enter_context(socket.create_server(("127.0.0.1", 0))).getsockname()[1] for _ in range(count)]


class Cluster:
    """`urls` has each node's, by its name. Leaving the block kills the nodes and deletes their data."""

    def __init__(self, size=1, heap="512m", jvm_options=QUICK_START):
        installation()
        ports = [str(port) for port in free_ports(2 * size)]
        self._ports = {f"node-{ports[size + n]}": (ports[n], ports[size + n]) for n in range(size)}
        self._peers = [",".join(ports[size:])] if size > 1 else []
        self._environment = os.environ | {"HEAP": heap, "JVM_OPTIONS": jvm_options}
        self._processes = {}
        self.urls = {name: f"http://127.0.0.1:{port}" for name, (port, _) in self._ports.items()}

    def __enter__(self):
        # Not under pytest's own folder, which the server's user may not enter.
        self._folder = Path(tempfile.mkdtemp(prefix="genepin-nodes-"))
        self._folder.chmod(0o755)
        try:
            self.start(*self.urls)
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_):
        for name in list(self._processes):
            self.kill(name)
        shutil.rmtree(self._folder)

    def start(self, *names):
        """Return once the cluster is whole and every shard is in its place."""
        logs = [self._folder / f"{name}.log" for name in names]
        for name, log in zip(names, logs, strict=True):
            command = [SCRIPT, "run", self._folder / name, *self._ports[name], *self._peers]
            with log.open("w") as output:
                self._processes[name] = subprocess.Popen(command, stdout=output, stderr=output, env=self._environment)
        deadline = time.monotonic() + STARTING_SECONDS
        while not all(map(self._is_ready, self.urls.values())):
            if time.monotonic() > deadline or any(process.poll() is not None for process in self._processes.values()):
                pytest.fail("OpenSearch did not start:\n" + "\n".join(log.read_text()[-2000:] for log in logs))
            time.sleep(0.5)

    def kill(self, name):
        process = self._processes.pop(name)
        process.kill()
        process.wait()
        return name

    def ask(self, path, method="GET", body=None):
        url = self.urls[next(iter(self._processes))]
        return httpx.request(method, url + path, json=body, timeout=120, trust_env=False).raise_for_status().json()

    def _is_ready(self, url):
        with suppress(httpx.HTTPError):
            health = httpx.get(f"{url}/_cluster/health", trust_env=False).json()
            is_settled = health.get("status") == "green" and not health["relocating_shards"]
            return is_settled and health["number_of_nodes"] == len(self.urls)
        return False


@pytest.fixture(scope="session")
def server_url():
    """The base URL of one node."""
    if url := os.environ.get("GENEPIN_TEST_SERVER"):
        yield url
    else:
        with Cluster() as cluster:
            yield from cluster.urls.values()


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
