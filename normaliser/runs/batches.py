"""One stream of documents, annotated a batch at a time wherever there is room, and put back in order."""

from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Future
from functools import partial

from normaliser.api import batches
from normaliser.documents import Document
from normaliser.errors import GenepinError
from normaliser.formats.records import Failure, Record
from normaliser.formats.tally import Tally
from normaliser.results import Result
from normaliser.runs.job import Job
from normaliser.runs.workers import WorkerDiedError, Workers

# One task runs and one waits, so that no worker idles and memory does not grow with the input.
TASKS_A_WORKER = 2


def annotate_records(job: Job, records: Iterable[Record], tally: Tally, workers: Workers | None) -> Iterator[Result]:
    """With no `workers`, this process does the work."""
    documents = batches(tally.sift(records))
    done = map(job.annotate, documents) if workers is None else _spread(job, documents, workers)
    for outcomes in done:
        for outcome in outcomes:
            if isinstance(outcome, Failure):
                tally.documents -= 1
                tally.failures += 1
                tally.on_failure(outcome)
            else:
                yield outcome


def _spread(job: Job, documents: Iterable[list[Document]], workers: Workers) -> Iterator[list[Result | Failure]]:
    waiting: deque[tuple[str, Future[list[Result | Failure]]]] = deque()

    def oldest() -> list[Result | Failure]:
        first, future = waiting.popleft()
        try:
            return workers.result(future)
        except WorkerDiedError as error:
            raise GenepinError(f"the batch that begins with document {first}: {error}") from error

    for batch in documents:
        waiting.append((batch[0].id, workers.submit(partial(job.annotate, batch))))
        while len(waiting) > TASKS_A_WORKER * workers.count():
            yield oldest()
    while waiting:
        yield oldest()
