import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from indexer.embedded import lexicon as embedded
from indexer.embedded.indexing import build_index, update_index
from indexer.lexicon import LexiconError
from indexer.opening import open_lexicon
from tests.gene_files import HUMAN_ROWS, gene_info, gene_row, sample_files
from tests.lexicon_contract import answers

pytestmark = pytest.mark.usefixtures("small_taxonomy")

STALLING_BUILD = """
import pathlib, sys
from indexer.embedded.indexing import build_index
def stall(step, done, total):
    if step == "Sorting names" and done == 2:
        print("stalled", flush=True)
        sys.stdin.read()
build_index(pathlib.Path(sys.argv[1]), sys.argv[2:], progress=stall)
"""


@pytest.fixture
def files(tmp_path):
    return sample_files(tmp_path)


@pytest.fixture
def index(tmp_path, files, small_taxonomy):
    build_index(path := tmp_path / "a folder? #1 100%" / "gènes.sqlite", files)
    return path


def all_answers(index):
    with closing(open_lexicon(index)) as lexicon:
        return answers(lexicon)


def test_a_killed_build_leaves_the_index_whole_and_blocks_no_other(index, files):
    before = index.read_bytes()
    command = [sys.executable, "-c", STALLING_BUILD, index, files[0]]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as build:
        assert build.stdout.readline() == "stalled\n"
        build.kill()
    assert index.read_bytes() == before
    assert build_index(index, files[:1]).genes == {9606: 6}
    assert [path for path in index.parent.iterdir() if path.suffix != ".lock"] == [index]


def test_a_full_disk_is_one_line_and_changes_nothing(index, files, monkeypatch):
    before, connect = index.read_bytes(), sqlite3.connect

    def connect_to_a_small_disk(*arguments, **options):
        database = connect(*arguments, **options)
        if str(arguments[0]).endswith(".draft"):
            database.execute("PRAGMA max_page_count = 5")
        return database

    monkeypatch.setattr(sqlite3, "connect", connect_to_a_small_disk)
    with pytest.raises(LexiconError, match=r"disk is full.*nothing was changed"):
        build_index(index, files)
    assert index.read_bytes() == before


def test_updates_at_once_lose_nothing(index, tmp_path):
    more = [gene_info(tmp_path / f"taxon{tax_id}", gene_row(tax_id, tax_id, "abc")) for tax_id in (11, 12, 13)]
    with ThreadPoolExecutor(3) as threads:
        list(threads.map(lambda file: update_index(index, [file]), more))
    assert set(all_answers(index)["info"].genes) == {11, 12, 13, 7227, 9606, 10090}


def test_a_reader_keeps_the_index_that_it_opened(index, files):
    before = all_answers(index)
    with closing(open_lexicon(index)) as lexicon:
        build_index(index, files[:1])
        assert answers(lexicon) == before


def test_an_update_warns_of_a_synonym_whose_gene_is_gone(index, tmp_path, caplog):
    update_index(index, [gene_info(tmp_path / "fewer", *HUMAN_ROWS[:5])])
    assert "your synonym 'PTGS2' is dropped" in caplog.text
    assert [entry.gene_id for entry in all_answers(index)["user"]] == [3553]


def test_a_file_that_is_no_index_is_not_overwritten(files):
    before = files[1].read_bytes()
    with pytest.raises(LexiconError, match="not overwritten"):
        build_index(files[1], files[:1])
    assert files[1].read_bytes() == before


def test_many_taxa_take_another_query_to_the_same_answers(index, monkeypatch):
    before = all_answers(index)
    monkeypatch.setattr(embedded, "FEW_TAXA", 0)
    assert all_answers(index) == before


def test_a_lost_page_gives_a_clear_error_or_changes_no_answer(index):
    whole, before, errors = index.read_bytes(), all_answers(index), []
    for start in range(0, len(whole), 4096):
        for damaged in whole[:start], whole[:start] + bytes(4096) + whole[start + 4096 :]:
            index.write_bytes(damaged)
            try:
                assert all_answers(index) == before
            except LexiconError as error:
                errors.append(str(error))
    assert len(errors) > len(whole) // 4096
    assert all(error.startswith(f"{index}: ") and "damaged" in error and "\n" not in error for error in errors)


def test_another_format_is_refused_and_can_be_built_over(index, files):
    with closing(sqlite3.connect(index)) as database:
        database.execute("PRAGMA user_version = 99")
    with pytest.raises(LexiconError, match="has format 99 and this genepin reads format 1"):
        open_lexicon(index)
    assert build_index(index, files) == all_answers(index)["info"]


def test_a_closed_index_is_not_called_damaged(index):
    lexicon = open_lexicon(index)
    lexicon.close()
    with pytest.raises(LexiconError, match="has been closed"):
        lexicon.genes([3552])
