"""Output files that appear whole or not at all."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO


@contextmanager
def replacing(path: Path) -> Iterator[IO[bytes]]:
    """An error or an interruption leaves the earlier file as it was. A pipe or a device is written directly."""
    if path.exists() and not path.is_file():
        with path.open("wb") as out:
            yield out
        return
    final = path.resolve()
    draft = final.with_name(f".{final.name}.{os.urandom(4).hex()}.draft")
    try:
        with draft.open("xb") as out:
            yield out
        if final.exists():
            draft.chmod(final.stat().st_mode)
        draft.replace(final)
    except OSError as error:
        if error.filename == str(draft):
            error.filename = str(path)
        raise
    finally:
        with suppress(FileNotFoundError, NotADirectoryError):
            draft.unlink()
