import io
import json
import os
import shutil
from pathlib import Path

import pytest
from filelock import FileLock
from pyarrow import parquet

from normaliser.formats.reading import read_documents
from normaliser.formats.writing import write_results
from normaliser.methods import SHIPPED_MODELS

KRAS, EGFR = "Human KRAS is mutated in cancer.", "Human EGFR is a receptor."
RUN = ("in", "--output-dir", "out")


def genes_in(part):
    records = map(json.loads, Path(part).read_text().splitlines())
    return {record["id"]: [gene["gene_id"] for gene in record["genes"]] for record in records}


@pytest.fixture(scope="module")
def finished(tmp_path_factory, pubmed, normaliser):
    from normaliser.cli import main

    folder = tmp_path_factory.mktemp("finished")
    pubmed(folder / "in/a.xml.gz", [(1, KRAS)])
    pubmed(folder / "in/more/b.xml.gz", [(2, EGFR)], deletions=[9])
    with pytest.raises(SystemExit, match="0"):
        main(["annotate", str(folder / "in"), "--output-dir", str(folder / "out"), "--prefer-species", "human"])
    return folder


@pytest.fixture
def again(finished, annotate, tmp_path):
    """Runs the command again on a copy of a finished run."""
    shutil.copytree(finished, tmp_path, dirs_exist_ok=True)
    return lambda *arguments: annotate(*RUN, "--prefer-species", "human", *arguments)


def test_each_part_is_what_the_library_makes_of_its_input(corpus, undisturbed, normaliser):
    assert list(undisturbed) == [*(f"{n:02}.xml.gz.jsonl" for n in range(12)), "manifest.json"]
    write_results(normaliser.annotate_many(read_documents(corpus)), whole := io.BytesIO())
    assert b"".join(list(undisturbed.values())[:-1]) == whole.getvalue()


def test_the_folder_is_the_same_for_any_number_of_workers(annotate, corpus, undisturbed, contents):
    status, out, err = annotate(corpus, "--output-dir", "out", "--workers", 3)
    assert (status, out) == (0, "")
    assert err.endswith("genepin: out holds 1,200 documents in 12 parts\n")
    assert contents(Path("out")) == undisturbed


def test_a_lone_input_is_shared_among_the_workers(annotate, pubmed, normaliser):
    pubmed(Path("in/a.xml.gz"), [(n, (KRAS, EGFR)[n % 2]) for n in range(600)])
    assert annotate(*RUN, "--workers", 2)[0] == 0
    assert list(genes_in("out/a.xml.gz.jsonl").items()) == [(str(n), [(3845, 1956)[n % 2]]) for n in range(600)]


def test_the_manifest_accounts_for_every_record(annotate, pubmed, manifest):
    pubmed(Path("in/a.xml.gz"), [(1, KRAS), (2, "<b>"), (3, EGFR)], deletions=[8, 9])
    pubmed(Path("in/deep/a.xml.gz"), [], deletions=[7])
    for name in ("a", "b"):
        Path(f"in/{name}.xml.gz.md5").write_text("MD5(a.xml.gz)= 0\n")
    status, _, err = annotate(*RUN, "--species", "Homo sapiens")
    assert status == 3
    assert "error: a.xml.gz: document 2:" in err
    assert err.count("skipped") == 1
    stored = manifest()
    assert (stored["format_version"], stored["complete"], stored["options"]["species"]) == (1, True, 9606)
    assert stored["totals"] == {"parts": 2, "documents_in": 3, "documents_out": 2, "deletions": 3, "failures": 1}
    assert [each["part"] for each in stored["inputs"]] == ["a.xml.gz.jsonl", None, None, "deep/a.xml.gz.jsonl"]
    assert stored["inputs"][0]["deletions"] == [{"id": "8", "version": "1"}, {"id": "9", "version": "1"}]
    assert [failure["id"] for failure in stored["inputs"][0]["failures"]] == ["2"]
    assert genes_in("out/a.xml.gz.jsonl") == {"1": [3845], "3": [1956]}
    assert annotate(*RUN, "--species", "9606")[0] == 3


def test_parquet_parts_hold_the_json_records(annotate, corpus, normaliser):
    assert annotate(corpus / "00.xml.gz", "--output-dir", "out", "--format", "parquet", "--include-text")[0] == 0
    rows = parquet.read_table("out/00.xml.gz.parquet").to_pylist()
    results = normaliser.annotate_many(read_documents(corpus / "00.xml.gz"))
    expected = [result.to_dict(include_text=True) for result in results]
    assert [row | {"metadata": dict(row["metadata"])} for row in rows] == expected


def test_only_new_inputs_are_done(again, pubmed, manifest):
    made = Path("out/a.xml.gz.jsonl").stat()
    os.utime("in/a.xml.gz", (0, 0))
    pubmed(Path("in/c.xml.gz"), [(3, EGFR)])
    status, _, err = again("--prefer-species", 9606, "--workers", 2)
    assert (status, manifest()["totals"]["documents_out"]) == (0, 3)
    assert "2 of 3 inputs done earlier" in err
    assert Path("out/a.xml.gz.jsonl").stat().st_ino == made.st_ino


def test_a_part_that_was_lost_or_cut_is_made_again(again, finished, contents):
    Path("out/a.xml.gz.jsonl").unlink()
    os.truncate("out/more/b.xml.gz.jsonl", 10)
    assert again()[0] == 0
    assert contents(Path("out")) == contents(finished / "out")


@pytest.mark.parametrize(
    ("arguments", "named"),
    [
        (["--species", "mouse"], "--species unset, not 10090"),
        (["--min-confidence", 0], "--min-confidence unset, not 0.0"),
        (["--method", "kuo2011"], "--method learned, not kuo2011"),
        (["--format", "parquet"], "--format jsonl, not parquet"),
        (["--include-text"], "--include-text unset, not set"),
        (["--sections", "title"], "--sections unset, not title"),
        (["--block", "names.txt"], "--block unset, not KRAS"),
        (["--input-format", "text"], "--input-format unset, not text"),
        (["--models", "models"], "other models"),
        (["--index", "genes.sqlite"], "other gene data"),
    ],
)
def test_other_options_or_data_are_refused(again, finished, contents, arguments, named):
    from indexer.embedded.indexing import build_index

    Path("names.txt").write_text("KRAS\n")
    if "--models" in arguments:
        shutil.copytree(SHIPPED_MODELS / "wang2008", "models/learned")
    if "--index" in arguments:
        header = "#tax_id GeneID Symbol LocusTag Synonyms dbXrefs chromosome map_location description type_of_gene"
        header += " Symbol_from_nomenclature_authority Full_name_from_nomenclature_authority Nomenclature_status"
        rows = f"{header} Other_designations Modification_date\n9606 3845 KRAS{' -' * 12}\n"
        Path("gene_info").write_text(rows.replace(" ", "\t"))
        build_index(Path("genes.sqlite"), [Path("gene_info")])
    status, _, err = again(*arguments)
    assert (status, err.count("\n")) == (1, 1)
    assert named in err
    assert contents(Path("out")) == contents(finished / "out")


def test_a_changed_input_is_refused_until_its_part_is_deleted(again, pubmed, finished, contents):
    pubmed(Path("in/a.xml.gz"), [(1, EGFR)])
    status, _, err = again()
    assert status == 1
    assert "a.xml.gz has changed since out/a.xml.gz.jsonl was made" in err
    assert contents(Path("out")) == contents(finished / "out")
    Path("out/a.xml.gz.jsonl").unlink()
    assert again()[0] == 0
    assert genes_in("out/a.xml.gz.jsonl") == {"1": [1956]}


def test_a_renamed_input_is_not_doubled(again):
    Path("in/a.xml.gz").rename("in/z.xml.gz")
    status, _, err = again()
    assert status == 1
    assert "made from a.xml.gz, which is not among the inputs" in err


def test_a_cut_download_is_done_again_once_it_is_whole(annotate, pubmed, manifest):
    pubmed(file := Path("in/a.xml.gz"), [(1, KRAS), (2, EGFR)])
    whole = file.read_bytes()
    file.write_bytes(whole[:-40])
    assert annotate(*RUN)[0] == 3
    file.write_bytes(whole)
    assert annotate(*RUN)[0] == 0
    assert genes_in("out/a.xml.gz.jsonl") == {"1": [3845], "2": [1956]}


def test_an_input_that_cannot_be_opened_is_tried_again(again, pubmed, manifest):
    Path("in/c.xml.gz").symlink_to(Path("mount/c.xml.gz").absolute())
    assert again()[0] == 1
    assert manifest()["unfinished"] == [{"input": "c.xml.gz", "reason": "No such file or directory"}]
    assert not manifest()["complete"]
    pubmed(Path("mount/c.xml.gz"), [(3, EGFR)])
    assert again()[0] == 0
    assert (manifest()["complete"], manifest()["totals"]["parts"]) == (True, 3)


def test_the_output_folder_may_lie_among_the_inputs(annotate, pubmed, manifest):
    pubmed(Path("a.xml.gz"), [(1, KRAS)])
    assert [annotate(".", "--output-dir", "out")[0] for _ in range(2)] == [0, 0]
    assert [each["input"] for each in manifest()["inputs"]] == ["a.xml.gz"]


def test_two_commands_do_not_share_a_folder(again):
    with FileLock("out/.lock"):
        assert again() == (1, "", "genepin: error: out: another genepin is writing to this folder\n")


@pytest.mark.parametrize(
    ("content", "named"),
    [("{", "a damaged one"), ("[]", "not a genepin manifest"), ('{"format_version": 2}', "it has format 2")],
)
def test_a_foreign_manifest_is_left_alone(again, content, named):
    Path("out/manifest.json").write_text(content)
    status, _, err = again()
    assert (status, named in err, Path("out/manifest.json").read_text()) == (1, True, content)


@pytest.mark.parametrize(
    ("arguments", "named"),
    [
        (["in", "--output-dir", "other"], "holds other files"),
        (["in", "--output-dir", "in"], "no files outside the output folder"),
        (["in", "other", "--output-dir", "out"], "would share a part"),
        (["--text", "KRAS", "--output-dir", "out"], "only files and folders"),
        (["/dev/null", "--output-dir", "out"], "cannot be read again"),
        (["in", "-o", "other"], "use --output-dir"),
        ([*RUN, "-o", "all.jsonl"], "cannot be used with --output"),
        ([*RUN, "--log-hits"], "cannot be used with --log-hits"),
        ([*RUN, "--format", "csv"], "writes jsonl or parquet"),
        ([*RUN, "--species", "unicorn"], "unicorn"),
        ([*RUN, "--workers", 0], "1 or more"),
        ([*RUN, "--workers", 2, "--scheduler", "127.0.0.1:1"], "give one of them"),
    ],
)
def test_a_mistake_gets_one_line_and_writes_nothing(annotate, pubmed, contents, arguments, named):
    for folder in ("in", "other"):
        pubmed(Path(folder, "a.xml.gz"), [(1, KRAS)])
    status, _, err = annotate(*arguments)
    assert (status, err.count("\n")) == (1, 1)
    assert named in err
    assert list(contents(Path())) == ["in/a.xml.gz", "other/a.xml.gz"]
