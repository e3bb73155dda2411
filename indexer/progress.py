"""How long work reports where it is."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

# What is being done, how much of it is done, and how much there is.
Progress = Callable[[str, int, int], None]


def silent(step: str, done: int, total: int) -> None:
    pass


@contextmanager
def progress_bar() -> Iterator[Progress]:
    """A bar on stderr, if that is a terminal."""
    if not sys.stderr.isatty():
        yield silent
        return
    from rich import console, progress

    step_name = progress.TextColumn("{task.description}", markup=False)
    columns = step_name, progress.BarColumn(), progress.TaskProgressColumn(), progress.TimeElapsedColumn()
    with progress.Progress(
        *columns, console=console.Console(stderr=True), transient=True, redirect_stdout=False
    ) as bar:
        task = bar.add_task("Starting", total=None)
        yield lambda step, done, total: bar.update(task, description=step, completed=done, total=total + 1)
