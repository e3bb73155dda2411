"""Writing an index file. The work is done in another file, which takes the index's place only when it is whole."""

import json
import os
import shutil
import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path

from filelock import FileLock

from es_mappings.keys import index_keys
from indexer.contents import Contents, batches
from indexer.embedded import layout
from indexer.embedded.lexicon import EmbeddedLexicon
from indexer.entries import COLUMN_RANKS, FORMAT_VERSION, is_searchable, search_words
from indexer.lexicon import Entry, IndexInfo, LexiconError
from indexer.progress import Progress, silent
from indexer.records import Record

Files = Sequence[str | os.PathLike[str]]

# Rows wait in temporary tables and go in sorted, which is many times quicker and leaves no half-empty pages.
_PREPARE = f"""
PRAGMA journal_mode = OFF;
PRAGMA synchronous = OFF;
PRAGMA cache_size = -64000;
PRAGMA application_id = {layout.APPLICATION_ID};
PRAGMA user_version = {FORMAT_VERSION};
CREATE TEMP TABLE new_genes AS SELECT * FROM genes LIMIT 0;
CREATE TEMP TABLE new_keys (key, tax_id, gene_id, rank, name);
CREATE TEMP TABLE new_words (row, words);
CREATE TEMP TABLE old_words (row, words);
CREATE TEMP TABLE old_genes (gene_id INTEGER PRIMARY KEY);
"""
_DELETE_OLD = (
    "INSERT INTO words (words, rowid, text) SELECT 'delete', row, words FROM old_words ORDER BY row",
    "DELETE FROM keys WHERE gene_id IN old_genes",
    "DELETE FROM user_names WHERE gene_id IN old_genes",
    "DELETE FROM genes WHERE gene_id IN old_genes",
)
_INSERT_NEW = (
    "INSERT INTO genes SELECT * FROM new_genes ORDER BY gene_id",
    "INSERT INTO keys SELECT * FROM new_keys ORDER BY 1, 2, 3, 4, 5",
    f"INSERT OR IGNORE INTO user_names SELECT tax_id, gene_id, name FROM new_keys WHERE rank = {COLUMN_RANKS['user']}",
    "INSERT INTO words (rowid, text) SELECT * FROM new_words ORDER BY row",
    "INSERT INTO words (words) VALUES ('optimize')",
)


def build_index(path: Path, files: Files, *, starter: bool = False, progress: Progress = silent) -> IndexInfo:
    """A later gene_info file replaces the genes of the taxa that it holds."""
    _refuse_other_files(path)
    with Contents(files, starter=starter, progress=progress) as contents, _draft_of(path) as draft:
        return _write(draft, contents, progress)


def update_index(path: Path, files: Files, *, progress: Progress = silent) -> IndexInfo:
    """Replace the taxa that the files hold, add what else they say, and keep the rest."""
    EmbeddedLexicon(path).close()
    with (
        _draft_of(path) as draft,
        closing(EmbeddedLexicon(path)) as base,
        Contents(files, base=base, progress=progress) as contents,
    ):
        shutil.copy(path, draft)
        return _write(draft, contents, progress)


def writing_lock(path: Path) -> FileLock:
    """Held by whoever writes the index. Its holder may take it again."""
    path = path.resolve()
    path.parent.mkdir(parents=True, exist_ok=True)
    return FileLock(path.with_name(f".{path.name}.lock"), is_singleton=True)


def _refuse_other_files(path: Path) -> None:
    if path.is_dir():
        raise LexiconError(f"{path}: this is a folder; name a file for the index")
    if path.exists():
        with path.open("rb") as stored:
            header = stored.read(72)
        if header and header[68:] != layout.APPLICATION_ID.to_bytes(4):
            raise LexiconError(f"{path}: not a genepin index, so it is not overwritten; delete it or name another file")


@contextmanager
def _draft_of(path: Path) -> Iterator[Path]:
    path = path.resolve()
    # The name is fixed, so that what a killed build left is cleared by the next.
    draft = path.with_name(f".{path.name}.draft")
    with writing_lock(path):
        draft.unlink(missing_ok=True)
        try:
            yield draft
            with draft.open("r+b") as written:
                os.fsync(written.fileno())
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)


def _write(draft: Path, contents: Contents, progress: Progress) -> IndexInfo:
    is_new = not draft.exists()
    with closing(sqlite3.connect(draft)) as database, database:
        database.executescript(layout.SCHEMA + _PREPARE if is_new else _PREPARE)
        for records in batches(contents.records()):
            _stage(database, records)
        steps = _INSERT_NEW if is_new else _DELETE_OLD + _INSERT_NEW
        if not is_new:
            _stage_old_genes(database, contents.replaced_taxa)
        for done, statement in enumerate(steps):
            progress("Sorting names", done, len(steps))
            database.execute(statement)
        to_json = json.JSONEncoder(separators=(",", ":"), check_circular=False).encode
        orthologs = ((gene_id, to_json(others)) for gene_id, others in contents.orthologs())
        database.executemany("REPLACE INTO orthologs VALUES (?, ?)", orthologs)
        database.executemany("REPLACE INTO retired VALUES (?, ?, ?, ?)", contents.retirements())
        info = contents.info(names=database.execute("SELECT sum(name_count) FROM genes").fetchone()[0])
        facts = {"info": info.to_json(), "taxonomy": contents.taxonomy().to_bytes()}
        database.executemany("REPLACE INTO facts VALUES (?, ?)", facts.items())
    return info


def _stage(database: sqlite3.Connection, records: Iterable[Record]) -> None:
    genes: list[tuple[object, ...]] = []
    keys: list[tuple[object, ...]] = []
    words: list[tuple[int, str]] = []
    for gene, entries in records:
        if len(entries) > layout.MOST_NAMES_OF_A_GENE:
            raise LexiconError(f"gene {gene.gene_id} has more than {layout.MOST_NAMES_OF_A_GENE:,} names")
        genes.append((*gene, len(entries), layout.pack_names(entries)))
        for name, tax_id, gene_id, column in entries:
            for key in index_keys(name):
                keys.append((key, tax_id, gene_id, COLUMN_RANKS[column], name))
        words += _word_rows(entries)
    database.executemany("INSERT INTO new_genes VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", genes)
    database.executemany("INSERT INTO new_keys VALUES (?, ?, ?, ?, ?)", keys)
    database.executemany("INSERT INTO new_words VALUES (?, ?)", words)


def _stage_old_genes(database: sqlite3.Connection, replaced_taxa: set[int]) -> None:
    database.execute(
        "INSERT INTO old_genes SELECT gene_id FROM genes "
        "WHERE tax_id IN (SELECT value FROM json_each(?)) OR gene_id IN (SELECT gene_id FROM new_genes)",
        [json.dumps(sorted(replaced_taxa))],
    )
    # The word table keeps no copy of its text, so it must be told what it is to forget.
    old = database.execute("SELECT names, tax_id, gene_id FROM genes WHERE gene_id IN old_genes")
    words = (row for gene in old for row in _word_rows(layout.unpack_names(*gene)))
    database.executemany("INSERT INTO old_words VALUES (?, ?)", words)


def _word_rows(entries: list[Entry]) -> Iterator[tuple[int, str]]:
    for position, entry in enumerate(entries):
        if is_searchable(entry) and (words := search_words(entry.name)):
            yield (
                layout.word_row(len(words), entry.gene_id, position),
                layout.taxon_words(words, entry.tax_id),
            )
