"""A real Dask scheduler and worker processes, on loopback and with no dashboards."""

import json
import socket
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

import pytest

from normaliser.runs import cluster as dask_workers

OUT = Path("out")
LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]


@pytest.fixture
def cluster(tmp_path, wait_for, normaliser):
    """The address, the scheduler's process, and two workers'. They work in another folder than the command."""
    (home := tmp_path / "cluster").mkdir()
    with ExitStack() as started:

        def dask(*arguments):
            command = [sys.executable, "-m", "dask", *arguments, *LOOPBACK]
            process = started.enter_context(subprocess.Popen(command, cwd=home, stderr=subprocess.DEVNULL))
            started.callback(process.kill)
            return process

        scheduler = dask("scheduler", "--port", "0", "--scheduler-file", "scheduler.json")
        file = home / "scheduler.json"
        wait_for(lambda: file.exists() and file.read_text().rstrip().endswith("\n}"))
        address = json.loads(file.read_text())["address"]
        workers = [dask("worker", address, "--nthreads", "1", "--no-nanny", "--local-directory", ".") for _ in range(2)]
        from distributed import Client

        with Client(address, set_as_default=False) as client:
            client.wait_for_workers(2, timeout=300)
        yield address, scheduler, workers


def test_a_worker_killed_mid_run_loses_nothing(cluster, start, annotate, wait_for, corpus, undisturbed, contents):
    address, _, workers = cluster
    run = start(corpus, "--output-dir", OUT, "--scheduler", address)
    wait_for(lambda: list(OUT.glob("*.jsonl")) and len(list(OUT.glob(".drafts-*/*.draft"))) >= 2)
    workers[0].kill()
    assert len(list(OUT.glob("*.jsonl"))) < 12
    assert run.communicate()[1].endswith("out holds 1,200 documents in 12 parts\n")
    assert contents(OUT) == undisturbed

    status, out, _ = annotate(corpus / "00.xml.gz", "--format", "jsonl", "--scheduler", address)
    assert (status, out.encode()) == (0, undisturbed["00.xml.gz.jsonl"])


def test_a_lost_scheduler_is_one_line_and_local_workers_go_on(
    cluster, start, annotate, wait_for, corpus, undisturbed, contents
):
    address, scheduler, _ = cluster
    run = start(corpus, "--output-dir", OUT, "--scheduler", address)
    wait_for(lambda: list(OUT.glob("*.jsonl")))
    scheduler.kill()
    err = run.communicate()[1]
    assert err.endswith(f"genepin: error: {address}: the Dask scheduler was lost\n")
    assert (run.returncode, "Traceback" in err) == (1, False)
    assert annotate(corpus, "--output-dir", OUT)[0] == 0
    assert contents(OUT) == undisturbed


def test_an_absent_scheduler_is_one_line(annotate, monkeypatch):
    monkeypatch.setattr(dask_workers, "CONNECTING_SECONDS", 1)
    with socket.socket() as unheard:
        unheard.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{unheard.getsockname()[1]}"
        status, _, err = annotate("--text", "KRAS", "--scheduler", address)
    assert (status, err.count("\n")) == (1, 1)
    assert f"{address}: cannot reach a Dask scheduler" in err


def test_workers_may_share_a_search_server(cluster, annotate, corpus, undisturbed, starter_on_server):
    files = sorted(corpus.iterdir())[:2]
    assert annotate(*files, "--output-dir", OUT, "--scheduler", cluster[0], "--index", starter_on_server)[0] == 0
    assert all((OUT / f"{file.name}.jsonl").read_bytes() == undisturbed[f"{file.name}.jsonl"] for file in files)
