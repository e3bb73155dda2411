"""Where tasks run: the one interface, and processes of this machine."""

import multiprocessing
import os
import signal
import threading
import traceback
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from multiprocessing.connection import Connection
from queue import LifoQueue
from typing import Any, Protocol, TypeVar

from normaliser.errors import GenepinError

Outcome = TypeVar("Outcome")

ATTEMPTS = 3


class WorkerDiedError(GenepinError):
    """One task outlived several workers, so the task is the likely cause."""

    def __str__(self) -> str:
        return "every worker that tried it died, perhaps for want of memory"


class Workers(Protocol):
    """A task whose worker dies is given to another, so a task must be safe to run twice."""

    def count(self) -> int: ...

    def submit(self, task: Callable[[], Outcome]) -> Future[Outcome]: ...

    def result(self, future: Future[Outcome]) -> Outcome:
        """Wait for a task. Whatever went wrong with the workers themselves is a `GenepinError`."""

    def close(self) -> None:
        """Drop the tasks that are not done."""


def start_workers(count: int, scheduler: str | None) -> Workers:
    if scheduler is None:
        return LocalWorkers(count)
    try:
        from normaliser.runs.cluster import DaskWorkers
    except ModuleNotFoundError as error:
        raise GenepinError('--scheduler needs Dask: pip install ".[dask]" in a clone of genepin') from error
    return DaskWorkers(scheduler)


class LocalWorkers:
    """A thread waits on each process. The standard pool would fail every task when one process dies."""

    def __init__(self, count: int) -> None:
        self._threads = ThreadPoolExecutor(count)
        self._all = [_Process() for _ in range(count)]
        self._idle: LifoQueue[_Process] = LifoQueue()
        for process in self._all:
            self._idle.put(process)

    def count(self) -> int:
        return len(self._all)

    def submit(self, task: Callable[[], Outcome]) -> Future[Outcome]:
        return self._threads.submit(self._run, task)

    def result(self, future: Future[Outcome]) -> Outcome:
        return future.result()

    def close(self) -> None:
        self._threads.shutdown(wait=False, cancel_futures=True)
        for process in self._all:
            process.close()
        self._threads.shutdown()

    def _run(self, task: Callable[[], Outcome]) -> Outcome:
        process = self._idle.get()
        try:
            outcome: Outcome = process.run(task)
        finally:
            self._idle.put(process)
        return outcome


class _Process:
    """Starts with its first task, and again after each death."""

    def __init__(self) -> None:
        self._lock, self._closed = threading.Lock(), False
        self._child: multiprocessing.context.SpawnProcess | None = None

    def run(self, task: Callable[[], Any]) -> Any:
        for _ in range(ATTEMPTS):
            pipe = self._connect()
            try:
                pipe.send(task)
                outcome, error = pipe.recv()
            except (EOFError, OSError):
                self._kill()
                pipe.close()
                continue
            if error:
                raise error
            return outcome
        raise WorkerDiedError

    def close(self) -> None:
        self._closed = True
        self._kill()

    def _connect(self) -> Connection:
        with self._lock:
            if self._closed:
                raise WorkerDiedError
            if self._child is None:
                # A fork would inherit this process's threads' locks and its connection to the index.
                context = multiprocessing.get_context("spawn")
                self._pipe, theirs = context.Pipe()
                with theirs:
                    child = context.Process(target=_serve, args=(theirs,), daemon=True)
                    child.start()
                self._child = child
            return self._pipe

    def _kill(self) -> None:
        with self._lock:
            if self._child:
                self._child.kill()
                self._child.join()
                self._child = None


def _serve(pipe: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    # Each worker has one core to itself, which NumPy cannot know.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Arrow's own allocator holds on to 25 MB more.
    os.environ.setdefault("ARROW_DEFAULT_MEMORY_POOL", "system")
    threading.Thread(target=_die_with_parent, daemon=True).start()
    with suppress(EOFError, ConnectionError):
        while True:
            task = pipe.recv()
            reply: tuple[object, Exception | None]
            try:
                reply = task(), None
            except Exception as error:
                error.add_note(traceback.format_exc())
                reply = None, error
            pipe.send(reply)


def _die_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
