import subprocess
import sys
from importlib.metadata import version

import pytest

from normaliser.cli import main


def test_version(capsys):
    with pytest.raises(SystemExit) as stopped:
        main(["--version"])
    assert (stopped.value.code, capsys.readouterr().out) == (0, f"genepin {version('genepin')}\n")


@pytest.mark.parametrize("arguments", [["--help"], ["annotate", "--help"]])
def test_help_imports_nothing_heavy(arguments):
    command = [sys.executable, "-X", "importtime", "-m", "normaliser.cli", *arguments]
    run = subprocess.run(command, capture_output=True, text=True, check=True)
    imported = {line.rpartition("|")[2].strip() for line in run.stderr.splitlines()}
    assert "typer" in imported
    assert imported.isdisjoint({"numpy", "rich", "lxml", "httpx", "openpyxl", "regex", "sqlite3"})
