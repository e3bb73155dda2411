"""Running `genepin` in this process."""

import json
from contextlib import redirect_stderr, redirect_stdout
from io import BytesIO, StringIO, TextIOWrapper
from typing import NamedTuple

import pytest

from normaliser.cli import main


class Ended(NamedTuple):
    status: int
    out: str
    err: str

    def records(self):
        assert self.status == 0, self.err
        return [json.loads(line) for line in self.out.splitlines()]

    def error(self):
        assert (self.status, self.out, self.err.count("\n")) == (1, "", 1), self
        return self.err


def run(*arguments):
    out, err = TextIOWrapper(BytesIO(), encoding="utf-8"), StringIO()
    with redirect_stdout(out), redirect_stderr(err), pytest.raises(SystemExit) as ended:
        main(list(map(str, arguments)))
    return Ended(ended.value.code or 0, out.buffer.getvalue().decode(), err.getvalue())
