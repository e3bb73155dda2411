import json
import subprocess

import pytest

from tests.web_service import COMMAND, running_service


@pytest.fixture(scope="session")
def service(normaliser):
    """A client of the real command. The starter lexicon is indexed first, by the other fixture."""
    with running_service() as client:
        yield client


@pytest.fixture(scope="session")
def command():
    """The records that a command writes."""

    def run(*arguments):
        output = subprocess.run([*COMMAND, *map(str, arguments), "--format", "jsonl"], capture_output=True, check=True)
        return [json.loads(line) for line in output.stdout.splitlines()]

    return run
