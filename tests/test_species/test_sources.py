import gzip
import tarfile

import pytest

from species import sources
from species.finder import SpeciesFinder
from species.sources import build_taxonomy, is_taxonomy_source
from species.taxonomy import TaxonomyError

NODES = [(1, 1, "no rank"), (4930, 1, "genus"), (4932, 4930, "species"), (559292, 4932, "strain")]
NAMES = [
    (1, "root", "", "scientific name"),
    (4930, "Saccharomyces", "", "scientific name"),
    (4932, "Saccharomyces cerevisiae", "", "scientific name"),
    (4932, "Saccharomyces cerevisiae Meyen, 1883", "", "authority"),
    (4932, "brewer's yeast", "", "common name"),
    (559292, "Saccharomyces cerevisiae S288C", "", "scientific name"),
]
CELLOSAURUS = """\
ID   ZX-81
AC   CVCL_0001
SY   ZX81; Zed 81
OX   NCBI_TaxID=10116; ! Rattus norvegicus (Rat)
//
ID   QL-84
OX   NCBI_TaxID=9606; ! Homo sapiens (Human)
OX   NCBI_TaxID=10090; ! Mus musculus (Mouse)
//
"""


def dump(folder, nodes=NODES, names=NAMES):
    paths = [folder / "names.dmp", folder / "nodes.dmp"]
    for path, rows in zip(paths, (names, nodes), strict=True):
        path.write_text("".join("\t|\t".join(map(str, row)) + "\t|\n" for row in rows))
    return paths


def archive(folder, paths):
    with tarfile.open(folder / "taxdump.tar.gz", "w:gz") as packed:
        for path in paths:
            packed.add(path, path.name)
    return folder / "taxdump.tar.gz"


def test_a_dump_reads_the_same_loose_packed_and_as_windows_saves_it(tmp_path):
    paths = dump(tmp_path)
    loose = build_taxonomy(paths, {559292: 10})
    assert loose.resolve("brewer's yeast") == 559292
    assert build_taxonomy([archive(tmp_path, paths)], {559292: 10}) == loose
    for path in paths:
        path.write_bytes(b"\xef\xbb\xbf\r\n" + path.read_bytes().replace(b"\n", b"\r\n"))
    assert build_taxonomy(paths, {559292: 10}) == loose


def test_a_large_dump_keeps_the_indexed_taxa_and_a_bounded_number_of_others(tmp_path, monkeypatch):
    monkeypatch.setattr(sources, "UNINDEXED_TAXA", 5)
    others = range(10, 2000)
    names = [(tax_id, f"Genus species{tax_id}", "", "scientific name") for tax_id in others]
    names.append((1999, "last beetle", "", "common name"))
    paths = dump(tmp_path, NODES + [(tax_id, 1, "species") for tax_id in others], names + NAMES[1:])
    kept = [taxon.tax_id for taxon in build_taxonomy(paths, {559292: 10}).taxa()]
    assert kept == [10, 11, 12, 13, 14, 1999, 4930, 4932, 559292]


def test_an_update_keeps_the_names_and_follows_the_genes(taxonomy):
    assert build_taxonomy([], taxonomy.genes, base=taxonomy) == taxonomy
    assert build_taxonomy([], {9796: 5}, base=taxonomy).resolve("Equus caballus") == 9796


def test_genes_of_a_taxon_that_no_file_names_are_reached_by_number():
    assert build_taxonomy([], {77: 3}).resolve("77") == 77


@pytest.mark.parametrize(
    "content",
    [
        CELLOSAURUS,
        "ZX-81\tCVCL_0001\tRattus norvegicus\nCD4\tCVCL_0002\tMus musculus\nQL-84\tCVCL_0003\n",
        "ZX-81 \tCVCL_0001\t Rattus\xa0norvegicus\tremark\t\n\t\t\n",
        "#species id\tcell-line names\t\nspecies:ncbi:10116\tZX-81 cells|ZX-81 cell-line\n",
    ],
)
def test_added_cell_lines_are_found_before_the_word_cells(tmp_path, table, content):
    path = tmp_path / "lines.txt"
    path.write_text(content)
    finder = SpeciesFinder(build_taxonomy([path, table], {10116: 1}))
    found = finder.find("ZX-81 was high in QL-84 cells, CD4 cells and ZX-81 cells.")
    assert [(mention.start, mention.tax_id, mention.kind) for mention in found] == [(45, 10116, "cell_line")]


def test_faults_name_the_file_and_the_place(tmp_path):
    names, nodes = dump(tmp_path, [*NODES, ("x", 1, "species")])
    with pytest.raises(TaxonomyError, match=r"nodes\.dmp: line 5 "):
        build_taxonomy([names, nodes], {})
    with pytest.raises(TaxonomyError, match=r"taxdump\.tar\.gz: .*no nodes\.dmp"):
        build_taxonomy([archive(tmp_path, [names])], {})
    cut = tmp_path / "names.dmp.gz"
    cut.write_bytes(gzip.compress(names.read_bytes() * 500)[:-20])
    with pytest.raises(TaxonomyError, match=r"names\.dmp\.gz: cannot be read"):
        build_taxonomy([cut], {})


def test_other_files_are_not_taken_for_a_taxonomy(tmp_path):
    path = tmp_path / "gene_info"
    path.write_text("#tax_id\tGeneID\tSymbol\n9606\t1\tA1BG\n")
    assert not is_taxonomy_source(path)
    with pytest.raises(TaxonomyError, match="not an NCBI taxonomy"):
        build_taxonomy([path], {})


@pytest.mark.parametrize("name", ["Cellosaurus.clulab.tsv.gz", "linnaeus-dict-celllines-strict.tsv"])
def test_real_cell_line_files(shared, table, name):
    taxonomy = build_taxonomy([table, shared / "data/species" / name], {10090: 1})
    assert [mention.tax_id for mention in SpeciesFinder(taxonomy).find("in WEHI-164 cells")] == [10090]
