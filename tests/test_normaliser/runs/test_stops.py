"""However a run is stopped, the same command ends with the bytes of an undisturbed one."""

import json
import os
import resource
import signal
from pathlib import Path

import psutil
import pytest

OUT = Path("out")


def parts():
    return list(OUT.glob("*.jsonl"))


def workers_of(process):
    children = psutil.Process(process.pid).children()
    return [child for child in children if "--multiprocessing-fork" in child.cmdline()]


def is_gone(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


@pytest.mark.parametrize("stop", [signal.SIGKILL, signal.SIGINT])
def test_a_killed_run_goes_on_and_leaves_no_worker(start, annotate, wait_for, corpus, undisturbed, contents, stop):
    command = corpus, "--output-dir", OUT, "--workers", 2
    run = start(*command, preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL))
    wait_for(lambda: len(parts()) >= 2)
    workers = workers_of(run)
    run.send_signal(stop)
    assert "Traceback" not in run.communicate()[1]
    assert run.returncode != 0
    assert workers
    wait_for(lambda: all(map(is_gone, workers)))
    finished = {part: part.stat().st_ino for part in parts()}
    assert len(finished) < 12
    assert not json.loads((OUT / "manifest.json").read_text())["complete"]
    with (OUT / ".journal").open("a") as journal:
        journal.write('{"input": "cut o')
    status, _, err = annotate(*command)
    assert status == 0
    assert "of 12 inputs done earlier" in err
    assert contents(OUT) == undisturbed
    assert sum(part.stat().st_ino == inode for part, inode in finished.items()) >= 1


def test_a_dead_workers_input_goes_to_another(start, wait_for, corpus, undisturbed, contents):
    run = start(corpus, "--output-dir", OUT, "--workers", 2)
    wait_for(parts)
    for worker in workers_of(run):
        worker.kill()
    assert len(parts()) < 12
    assert run.wait() == 0
    assert contents(OUT) == undisturbed


def test_a_write_that_fails_keeps_the_finished_parts(start, annotate, corpus, undisturbed, contents):
    """A limit on the size of files stands in for a full disk, which only root can make."""
    first = sorted(corpus.iterdir())[:3]
    assert annotate(*first, "--output-dir", OUT)[0] == 0
    limit = min(len(content) for name, content in undisturbed.items() if name.endswith(".jsonl")) // 2
    run = start(corpus, "--output-dir", OUT, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (limit,) * 2))
    assert run.communicate()[1].endswith("out: File too large; the same command goes on from the finished parts\n")
    assert run.returncode == 1
    assert sorted({*os.listdir(OUT)} - {".lock"}) == [*(f"{path.name}.jsonl" for path in first), "manifest.json"]
    assert annotate(corpus, "--output-dir", OUT)[0] == 0
    assert contents(OUT) == undisturbed
