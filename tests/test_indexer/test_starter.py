import subprocess
import sys
from contextlib import closing

import pytest

from es_mappings.keys import name_key
from indexer.lexicon import Entry, Ortholog
from indexer.opening import open_lexicon


@pytest.fixture(scope="module")
def starter():
    with closing(open_lexicon()) as lexicon:
        yield lexicon


def test_every_taxon_has_genes_and_a_date(starter):
    info = starter.info()
    assert (len(info.genes), sum(info.genes.values())) == (17, 309_841)
    assert all(info.dates[tax_id] for tax_id in info.genes)


def test_every_file_has_left_its_mark(starter):
    key = name_key("MARCH1")
    assert Entry("MARCH1", 9606, 55016, "previous_symbol") in starter.lookup([key], [9606])[key]
    assert Ortholog(9606, 3552) in starter.orthologs([16175])[16175]
    assert starter.genes([3552])[3552].publications == 977
    assert starter.taxonomy().resolve("Saccharomyces cerevisiae") == 559292


def test_opening_and_asking_import_nothing_heavy(starter):
    script = """
import sys
from es_mappings.keys import index_keys
from indexer.opening import open_lexicon
lexicon = open_lexicon()
assert lexicon.lookup(index_keys("IL‑1α"), [lexicon.taxonomy().resolve("human")])
print(*sys.modules)
"""
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout.split()
    assert {"numpy", "regex", "rich", "filelock", "elasticsearch"}.isdisjoint(loaded)
