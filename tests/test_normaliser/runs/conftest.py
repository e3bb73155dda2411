import gzip
import json
import subprocess
import sys
import time
from contextlib import ExitStack
from itertools import product

import pytest

from normaliser.cli import main

COMMAND = [sys.executable, "-m", "normaliser.cli", "annotate"]
GENES = ("IL-6", "TP53", "EGFR", "KRAS", "BRCA1", "Smad2/3", "TNF-α", "androgen receptor (AR)", "MYC", "ERK1/2")
SPECIES = ("human", "mouse", "rat", "zebrafish", "HeLa")
PATIENCE_SECONDS = 300


def write_pubmed(path, titles, deletions=()):
    """`titles` are pairs of a PMID and its title."""
    articles = "".join(
        f'<PubmedArticle><MedlineCitation><PMID Version="1">{pmid}</PMID><Article>'
        f"<ArticleTitle>{title}</ArticleTitle></Article></MedlineCitation></PubmedArticle>\n"
        for pmid, title in titles
    )
    deleted = "".join(f'<DeleteCitation><PMID Version="1">{pmid}</PMID></DeleteCitation>' for pmid in deletions)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(gzip.compress(f"<PubmedArticleSet>{articles}{deleted}</PubmedArticleSet>".encode(), mtime=0))


@pytest.fixture(scope="session")
def pubmed():
    return write_pubmed


@pytest.fixture(scope="session")
def corpus(tmp_path_factory, normaliser):
    """Twelve files of 100 citations, numbered from 0."""
    folder = tmp_path_factory.mktemp("corpus")
    titles = [f"In {cells} cells, {one} binds {other}." for cells, one, other in product(SPECIES, GENES, GENES)]
    for file in range(12):
        own = range(file * 100, file * 100 + 100)
        write_pubmed(folder / f"{file:02}.xml.gz", [(n, " ".join(titles[n % 497 :: 41])) for n in own])
    return folder


@pytest.fixture(scope="session")
def contents():
    """Every file of an output folder but its lock."""
    return lambda folder: {
        path.relative_to(folder).as_posix(): path.read_bytes()
        for path in sorted(folder.rglob("*"))
        if path.is_file() and path.name != ".lock"
    }


@pytest.fixture(scope="session")
def undisturbed(corpus, contents, tmp_path_factory):
    """What one worker makes of the corpus."""
    folder = tmp_path_factory.mktemp("undisturbed")
    subprocess.run([*COMMAND, corpus, "--output-dir", folder], check=True)
    return contents(folder)


@pytest.fixture
def annotate(capfd, monkeypatch, tmp_path, normaliser):
    """Runs the command in a folder of its own, and gives its exit status, output and messages."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments):
        with pytest.raises(SystemExit) as stopped:
            main(["annotate", *map(str, arguments)])
        return stopped.value.code, *capfd.readouterr()

    return run


@pytest.fixture
def start(monkeypatch, tmp_path):
    """Starts the command as a process of its own."""
    monkeypatch.chdir(tmp_path)
    with ExitStack() as started:

        def run(*arguments, **options):
            command = [*COMMAND, *map(str, arguments)]
            process = started.enter_context(subprocess.Popen(command, stderr=subprocess.PIPE, text=True, **options))
            started.callback(process.kill)
            return process

        yield run


@pytest.fixture(scope="session")
def wait_for():
    def wait(condition):
        deadline = time.monotonic() + PATIENCE_SECONDS
        while not (found := condition()):
            assert time.monotonic() < deadline
            time.sleep(0.01)
        return found

    return wait


@pytest.fixture
def manifest(tmp_path):
    return lambda folder="out": json.loads((tmp_path / folder / "manifest.json").read_text())
