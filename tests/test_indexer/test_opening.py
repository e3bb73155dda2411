import hashlib
import subprocess
import sys
from contextlib import closing

import pytest

from indexer import opening
from indexer.embedded.indexing import build_index
from indexer.files import SourceFile
from indexer.lexicon import LexiconError
from indexer.opening import STARTER_RELEASE, open_lexicon
from indexer.starter import starter_sources
from tests.gene_files import HUMAN_ROWS, MOUSE_ROWS, gene_info

pytestmark = pytest.mark.usefixtures("small_taxonomy")

FIRST_USE = """
import pathlib, sys, time
from indexer import contents, files, opening
def slow_small_starter():
    print("building", flush=True)
    time.sleep(1)
    return [files.SourceFile.recognise(sys.argv[2])]
contents.starter_sources, contents.TAXONOMY_FILES = slow_small_starter, ()
opening.starter_path = lambda: pathlib.Path(sys.argv[1])
print("ready", flush=True)
sys.stdin.readline()
print(opening.open_lexicon().genes([3552])[3552].symbol)
"""


@pytest.fixture(autouse=True)
def no_chosen_index(monkeypatch):
    monkeypatch.delenv("GENEPIN_INDEX", raising=False)


@pytest.fixture
def cache(tmp_path, monkeypatch):
    """The path of a starter that is quick to make."""
    source = SourceFile.recognise(gene_info(tmp_path / "human", *HUMAN_ROWS))
    monkeypatch.setattr("indexer.contents.starter_sources", lambda: [source])
    monkeypatch.setattr(opening, "starter_path", lambda: tmp_path / "cache" / "starter.sqlite")
    return opening.starter_path()


def taxa(location=None):
    with closing(open_lexicon(location)) as lexicon:
        return list(lexicon.info().genes)


def test_two_processes_that_start_at_once_build_it_once(cache, tmp_path):
    command = [sys.executable, "-c", FIRST_USE, cache, tmp_path / "human"]
    both = [subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) for _ in range(2)]
    assert [process.stdout.readline() for process in both] == ["ready\n"] * 2
    for process in both:
        print(file=process.stdin, flush=True)
    assert sorted(process.communicate(timeout=120)[0] for process in both) == ["IL1A\n", "building\nIL1A\n"]


def test_the_starter_is_made_once_and_again_if_damaged(cache, capsys):
    assert taxa() == taxa() == [9606]
    assert capsys.readouterr().err.count("indexing the starter") == 1
    cache.write_bytes(b"rubbish")
    assert taxa() == [9606]


def test_a_cache_that_cannot_be_written_says_what_to_do(cache):
    cache.parent.write_text("a file where the folder should be")
    with pytest.raises(LexiconError, match="set GENEPIN_INDEX"):
        open_lexicon()


def test_the_argument_beats_the_environment_which_beats_the_starter(cache, tmp_path, monkeypatch):
    build_index(tmp_path / "human.sqlite", [tmp_path / "human"])
    build_index(tmp_path / "mouse.sqlite", [gene_info(tmp_path / "mouse", *MOUSE_ROWS)])
    monkeypatch.setenv("GENEPIN_INDEX", str(tmp_path / "mouse.sqlite"))
    assert (taxa(), taxa(tmp_path / "human.sqlite"), cache.exists()) == ([10090], [9606], False)


def test_new_starter_data_need_a_new_release_number():
    digest = hashlib.sha256("".join(source.digest() for source in starter_sources()).encode()).hexdigest()
    assert (STARTER_RELEASE, digest[:12]) == (1, "b2dc83b8264c")
