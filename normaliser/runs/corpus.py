"""A corpus run: one part for each input, by whatever workers there are, going on from where the last one stopped."""

from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import Any

from normaliser.errors import GenepinError
from normaliser.formats.labels import counted
from normaliser.formats.reading import ReadOptions
from normaliser.formats.records import Failure
from normaliser.formats.writing import WriteOptions
from normaliser.runs.batches import TASKS_A_WORKER
from normaliser.runs.folder import RunFolder, open_folder
from normaliser.runs.job import Job
from normaliser.runs.manifest import Manifest
from normaliser.runs.parts import PART_FORMATS, Draft, PartWriter, UnreadableInputError
from normaliser.runs.progress import MARK_SECONDS, Progress
from normaliser.runs.sources import Source, list_sources
from normaliser.runs.workers import WorkerDiedError, Workers, start_workers

SHOWN_FAILURES = 5
# With so many inputs in a row lost to dying workers, the cause is not in the inputs.
MOST_DEATHS = 5
LION_SHARE = 0.9


def run_corpus(
    job: Job,
    paths: Sequence[Path],
    output: Path,
    reading: ReadOptions,
    writing: WriteOptions,
    workers: int,
    scheduler: str | None,
) -> Manifest:
    if writing.format not in PART_FORMATS:
        raise GenepinError(f"--output-dir writes {' or '.join(PART_FORMATS)}, not {writing.format}")
    if not (sources := list_sources(paths, output)):
        raise GenepinError("the input holds no files outside the output folder")
    with open_folder(output, Manifest(job.versions._asdict(), _options(job, reading, writing))) as folder:
        todo = folder.plan(sources)
        progress = Progress(len(todo), sum(source.size for source in todo))
        if done := len(sources) - len(todo):
            progress.say(f"{done:,} of {counted(len(sources), 'input')} done earlier")
        if others := {receipt.genepin for receipt in folder.manifest.receipts.values()} - {job.versions.genepin}:
            progress.say(f"warning: some parts were made by genepin {min(others)}; the manifest says which")
        try:
            if todo:
                run = _Run(folder, PartWriter(job, reading, writing, folder.drafts), progress)
                run.do(todo, start_workers(workers, scheduler))
        except OSError as error:
            cause = error.strerror or error
            raise GenepinError(f"{output}: {cause}; the same command goes on from the finished parts") from error
        finally:
            progress.clear()
        folder.manifest.complete = not folder.manifest.unfinished
    return folder.manifest


def _options(job: Job, reading: ReadOptions, writing: WriteOptions) -> dict[str, Any]:
    """Whatever bears on the content of a part, by the name of its flag."""
    return {
        "method": job.method,
        **{name: value for name, value in job.choices.items() if name != "keep_hits"},
        "input_format": reading.format,
        "text_column": list(reading.text_columns),
        "id_column": reading.id_column,
        "format": writing.format,
        "include_text": writing.include_text,
    }


class _Run:
    def __init__(self, folder: RunFolder, writer: PartWriter, progress: Progress) -> None:
        self._folder, self._writer, self._progress = folder, writer, progress
        self._running: dict[Future[Draft], tuple[Source, Path]] = {}
        self._deaths = self._skipped = 0

    def do(self, todo: Sequence[Source], workers: Workers) -> None:
        # The largest go first, so that no worker is left alone with one at the end.
        queue = deque(sorted(todo, key=lambda source: -source.size))
        with ThreadPoolExecutor(1) as here, closing(workers):
            # A day's update is one file beside its checksum, and must not leave all workers but one idle.
            if workers.count() > 1 and queue[0].size > LION_SHARE * self._progress.size:
                self._start(queue, lambda task: here.submit(task, workers))
            while queue or self._running:
                while queue and len(self._running) < TASKS_A_WORKER * workers.count():
                    self._start(queue, workers.submit)
                for future in wait(self._running, MARK_SECONDS, FIRST_COMPLETED).done:
                    self._finish(future, workers)
                self._progress.show(mark for _, mark in self._running.values())
        if self._skipped > 1:
            self._progress.say(f"warning: {self._skipped:,} files hold no documents; the manifest lists them")

    def _start(self, queue: deque[Source], submit: Callable[[Callable[..., Draft]], Future[Draft]]) -> None:
        source, mark = queue.popleft(), self._folder.drafts / f"{len(queue)}.mark"
        self._running[submit(partial(self._writer.write, source, mark))] = source, mark

    def _finish(self, future: Future[Draft], workers: Workers) -> None:
        source, mark = self._running.pop(future)
        mark.unlink(missing_ok=True)
        try:
            draft = workers.result(future)
        except (WorkerDiedError, UnreadableInputError) as error:
            self._folder.manifest.unfinished[source.name] = str(error)
            self._progress.finish(source.size, 0)
            self._progress.say(f"error: {source.path}: {error}")
            self._deaths += isinstance(error, WorkerDiedError)
            if self._deaths >= MOST_DEATHS:
                raise GenepinError("workers keep dying; run the same command with fewer of them") from error
            return
        self._deaths = 0
        self._folder.add(draft.receipt, draft.path)
        self._progress.finish(source.size, draft.receipt.documents_out)
        self._report(draft)

    def _report(self, draft: Draft) -> None:
        receipt = draft.receipt
        self._skipped += receipt.part is None
        # PubMed has a checksum beside each file, and one warning does for them all.
        if receipt.part or self._skipped == 1:
            for warning in draft.warnings:
                self._progress.say(f"warning: {warning}")
        for failure in receipt.failures[:SHOWN_FAILURES]:
            self._progress.say(f"error: {Failure(**failure)}")
        if more := receipt.failures[SHOWN_FAILURES:]:
            self._progress.say(f"error: {receipt.input}: {len(more):,} more failures are in the manifest")
