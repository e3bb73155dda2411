"""What users add to an index shows in their next annotation, on both back ends and with no retraining."""

import pytest

from normaliser.methods import METHODS
from tests.commands import run
from tests.gene_files import HUMAN_ROWS, MOUSE_ROWS, gene_info, small_default_taxonomy, write
from tests.ncbi_site import SALAMANDER, Site
from tests.stand_ins import serving

CELLOSAURUS = (
    "ID   ZQ-17",
    "AC   CVCL_ZZ17",
    "SY   Zq17/b; ZQ 17",
    "OX   NCBI_TaxID=10090; ! Mus musculus (Mouse)",
    "//",
)


@pytest.fixture(scope="module", params=["embedded", "server"])
def index(request, tmp_path_factory):
    """Human and mouse, then three updates."""
    folder = tmp_path_factory.mktemp("additions")
    location = folder / "index.sqlite"
    if request.param == "server":
        location = f"{request.getfixturevalue('server_url')}/{request.getfixturevalue('new_index_name')()}"
    with small_default_taxonomy(folder):
        assert (
            run("index", "build", gene_info(folder / "base", *HUMAN_ROWS, *MOUSE_ROWS), "--index", location).status == 0
        )
    assert "unknown species" in run("query", "SHH", "--species", "paper salamander", "--index", location).error()
    with serving(Site()) as ncbi:
        fetched = run("index", "download", "--species", "paper salamander", "--mirror", ncbi, "--output-dir", folder)
    synonyms = write(folder / "ours.csv", "gene_id,synonym", "3553,fever maker")
    for files in [synonyms], [write(folder / "cellosaurus.txt", *CELLOSAURUS)], fetched.out.splitlines():
        assert run("index", "update", *files, "--index", location).status == 0
    return location


@pytest.fixture(params=METHODS)
def annotated(request, index):
    def annotate(text):
        [record] = run(
            "annotate", "--text", text, "--method", request.param, "--index", index, "--format", "jsonl"
        ).records()
        genes = {(mention["text"], gene["gene_id"]) for mention in record["mentions"] for gene in mention["genes"]}
        return genes, {mention["tax_id"] for mention in record["species"]}

    return annotate


@pytest.mark.parametrize("name", ["Ambystoma fictum", "the paper salamander"])
def test_a_new_species(annotated, name):
    text = f"We cloned the PRRX1 gene of {name}. Expression of PRRX1 in {name} rises after amputation."
    assert annotated(text) == ({("PRRX1", 139_000_002)}, {SALAMANDER})


def test_a_synonym(annotated):
    genes, _ = annotated("Human monocytes secrete the fever maker, and patients who lack fever maker stay cool.")
    assert genes == {("fever maker", 3553)}


def test_a_cell_line(annotated):
    text = "Expression of the Ptgs2 gene rose in ZQ-17 cells, and Ptgs2 knockdown slowed their growth."
    assert annotated(text) == ({("Ptgs2", 19225)}, {10090})
