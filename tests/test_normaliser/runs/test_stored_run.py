"""A run folder as release 0.1 wrote it. Every later release must open it: never make it again."""

import json
import re
import shutil
from pathlib import Path

import duckdb
import pytest

from normaliser.runs.job import Job

STORED, ROOT = Path(__file__).parent / "format_1", Path(__file__).parents[3]
COMMAND = ("in", "--output-dir", "out", "--prefer-species", "human", "--min-confidence", 0.3)


@pytest.fixture
def stamp(tmp_path, manifest):
    """Copies the run, and says which models and gene data it was made with, since the shipped ones change."""

    def copy(**versions):
        shutil.copytree(STORED, tmp_path, dirs_exist_ok=True)
        today = Job.prepare(None, "learned", None, {}).versions
        stored = manifest()
        stored["versions"] |= {"gene_data": today.gene_data, "models": today.models} | versions
        (tmp_path / "out/manifest.json").write_text(json.dumps(stored))

    return copy


def test_the_run_goes_on_and_keeps_its_parts(stamp, annotate, pubmed, manifest, contents):
    stamp()
    pubmed(Path("in/updatefiles/pubmed26n0003.xml.gz"), [(7, "Human KRAS is mutated.")])
    status, _, err = annotate(*COMMAND)
    assert (status, "4 of 5 inputs done earlier" in err) == (3, True)
    assert manifest()["totals"] == {"parts": 4, "documents_in": 8, "documents_out": 7, "deletions": 1, "failures": 1}
    before = contents(STORED / "out")
    assert manifest()["inputs"][:4] == json.loads(before.pop("manifest.json"))["inputs"]
    assert before.items() <= contents(Path("out")).items()


def test_it_is_not_mixed_with_newer_models(stamp, annotate):
    stamp(models="older")
    refusal = "genepin: error: out: its parts were made with other models; choose another folder\n"
    assert annotate(*COMMAND) == (1, "", refusal)


def test_the_manual_names_every_key():
    stored = json.loads((STORED / "out/manifest.json").read_bytes())
    keys = {*stored, *stored["versions"], *stored["totals"], *stored["inputs"][0]}
    assert keys <= set(re.findall(r"`(\w+)`", (ROOT / "docs/large-runs.md").read_text()))


def test_duckdb_reads_the_parts():
    query = f"SELECT id FROM '{STORED}/out/**/*.jsonl', unnest(genes) AS listed(gene) WHERE gene.gene_id = 3845"
    assert sorted(duckdb.sql(query).fetchall()) == [("1",), ("4",)]


def test_the_manuals_view_gives_each_citations_last_state(annotate, pubmed):
    kras, egfr = "The human KRAS gene is mutated.", "The human EGFR gene is amplified."
    pubmed(Path("in/z/n1.xml.gz"), [(pmid, kras) for pmid in range(1, 6)])
    pubmed(Path("in/a/n2.xml.gz"), [(1, kras), (1, egfr), (2, egfr)], deletions=[2, 3])
    pubmed(Path("in/a/n3.xml.gz"), [], deletions=[4])
    pubmed(Path("in/a/n4.xml.gz"), [(3, egfr)])
    assert annotate("in", "--output-dir", "out", "--format", "parquet")[0] == 0
    with duckdb.connect() as database:
        database.sql(re.search(r'CREATE VIEW[^"]*', (ROOT / "docs/large-runs.md").read_text())[0])
        current = database.sql("SELECT id, genes[1].symbol FROM pubmed ORDER BY id").fetchall()
    assert current == [("1", "EGFR"), ("3", "EGFR"), ("5", "KRAS")]
