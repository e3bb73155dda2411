import io
import json
import socket
import subprocess
import sys
from typing import NamedTuple

import pytest

from normaliser.cli import main
from normaliser.formats.writing import OUTPUT_FORMATS

COMMAND = [sys.executable, "-m", "normaliser.cli", "annotate"]
KRAS = "1|t|Human KRAS is mutated in cancer.\n1|a|\n\n"
EGFR = "3|t|Human EGFR is a receptor.\n3|a|\n\n"
ARTICLE = """<article><front><article-meta><title-group><article-title>Thymidylate synthase in human tumours
</article-title></title-group><abstract><p>Human thymidylate synthase (TS) is a drug target.</p></abstract>
</article-meta></front><body><sec><title>Methods</title><p>We sequenced the KRAS gene.</p></sec>
<sec><title>Results</title><p>High TS expression predicts relapse.</p>
<fig><caption><p>Expression of the EGFR gene.</p></caption></fig></sec></body>
<back><ref-list><ref><mixed-citation>The human BRCA1 gene.</mixed-citation></ref></ref-list></back></article>"""


class Run(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def records(self):
        return [json.loads(line) for line in self.out.splitlines()]

    @property
    def genes(self):
        return {r["id"]: [gene["gene_id"] for m in r["mentions"] for gene in m["genes"]] for r in self.records}

    @property
    def spans(self):
        return [(mention["start"], mention["end"]) for record in self.records for mention in record["mentions"]]


@pytest.fixture
def annotate(capsys, monkeypatch, tmp_path, normaliser):
    """Runs the command in a folder of its own. `content` is piped in."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments, content="", format="jsonl"):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(content.encode())))
        with pytest.raises(SystemExit) as stopped:
            main(["annotate", *map(str, arguments), *(["--format", format] if format else [])])
        return Run(stopped.value.code, *capsys.readouterr())

    return run


@pytest.fixture(scope="module")
def cases(shared):
    lines = (shared / "cases.jsonl").read_text(encoding="utf-8").splitlines()
    return {case["kind"]: case["input"] for case in map(json.loads, lines)}


@pytest.mark.parametrize(
    ("kind", "genes", "spans"),
    [
        ("offsets-relative-to-passage", {"1": [3845]}, [(22, 26)]),
        ("empty-abstract", {"1": [3845], "2": [1956]}, [(6, 10), (7, 11)]),
        ("empty-document", {"stdin": []}, []),
        ("inline-markup-truncates", {"7": [3845, 7040]}, [(6, 10), (15, 21)]),
        ("deleted-citation-ignored", {"7": [3845]}, [(6, 10)]),
        ("pmid-version-lost", {"7": [1956]}, [(6, 10)]),
        ("jats-floats-missed", {"stdin": [3845]}, [(43, 47)]),
        ("nbib-continuation-as-tag", {"9": [3845, 3569]}, [(17, 21), (48, 52)]),
        ("pubtator-extra-column", {"3": [3845]}, [(6, 10)]),
    ],
)
def test_files_that_break_other_tools(annotate, cases, kind, genes, spans):
    run = annotate(content=cases[kind])
    assert (run.status, run.genes, run.spans) == (0, genes, spans)


def test_bioc_locations_count_from_the_start_of_the_document(annotate, cases):
    run = annotate(content=cases["offsets-relative-to-passage"], format="bioc-xml")
    assert '<location offset="22" length="4"/>' in run.out


def test_a_deletion_is_reported_and_a_version_is_kept(annotate, cases):
    assert "1 deletion from PubMed: PMID 8" in annotate(content=cases["deleted-citation-ignored"]).err
    assert annotate(content=cases["pmid-version-lost"]).records[0]["metadata"]["version"] == "2"


@pytest.mark.parametrize(
    ("before", "start"),
    [("The samples were stored cold. " * 40000, 1200006), ("ACGT" * 60000 + " ", 240007)],
    ids=["long-document", "very-long-token"],
)
def test_nothing_is_cut_from_a_long_text(annotate, tmp_path, before, start):
    (tmp_path / "long.txt").write_text(before + "Human KRAS was mutated.")
    run = annotate("long.txt")
    assert (run.genes, run.spans) == ({"long": [3845]}, [(start, start + 4)])


def test_a_stray_file_does_not_stop_a_folder(annotate, tmp_path):
    for name, content in {"a.pubtator": KRAS, "b.txt": EGFR, ".DS_Store": "\0\0\1Bud1", "Thumbs.db": "\0"}.items():
        (tmp_path / name).write_text(content)
    run = annotate(".")
    assert (run.status, run.genes) == (0, {"1": [3845], "3": [1956]})
    assert "Thumbs.db: skipped" in run.err


def test_a_bad_record_is_named_and_the_rest_are_done(annotate):
    run = annotate(content=f"{KRAS}2|t|A title\nnot a line of PubTator\n\n{EGFR}")
    assert (run.status, len(run.records), run.genes) == (3, 2, {"1": [3845], "3": [1956]})
    assert "stdin: document 2: line 5" in run.err


def test_the_same_text_twice_and_in_two_processes_at_once(normaliser):
    command = [*COMMAND, *["--text", "Human PTEN is lost."] * 2, "--format", "jsonl"]
    processes = [subprocess.Popen(command, stdout=subprocess.PIPE, text=True) for _ in range(2)]
    outputs = [process.communicate()[0] for process in processes]
    assert outputs[0] == outputs[1]
    assert Run(0, outputs[0], "").genes == {"1": [5728], "2": [5728]}


def test_a_reader_that_leaves_early_gets_no_traceback(normaliser):
    with subprocess.Popen([*COMMAND, "--text", "Human KRAS."], stdout=subprocess.PIPE, stderr=subprocess.PIPE) as run:
        run.stdout.close()
        assert run.stderr.read() == b""


def test_a_dead_search_server_is_named(annotate):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{closed.getsockname()[1]}"
        run = annotate("--text", "Human KRAS.", "--index", f"http://{address}/genes")
    assert (run.status, run.out, run.err.count("\n")) == (1, "", 1)
    assert address in run.err


def test_an_article_is_read_but_for_its_references(annotate):
    run = annotate(content=ARTICLE)
    assert run.genes == {"stdin": [7298, 7298, 7298, 3845, 7298, 1956]}
    central = run.records[0]["genes"][0]
    assert (central["symbol"], central["mentions"]) == ("TYMS", 4)
    assert central["sections"] == ["title", "abstract", "results"]


def test_sections_can_be_chosen(annotate):
    run = annotate("--sections", "Figure, references", "--species", "human", content=ARTICLE)
    assert run.genes == {"stdin": [1956, 672]}


def test_kuo2011_leaves_out_the_methods(annotate):
    assert 3845 not in annotate("--method", "kuo2011", content=ARTICLE).genes["stdin"]
    assert 3845 in annotate("--method", "kuo2011", "--sections", "abstract,methods", content=ARTICLE).genes["stdin"]


def test_lists_of_names_and_a_forced_species(annotate, tmp_path):
    (tmp_path / "allow").write_text("# mine\r\nZq9 \r\n", encoding="utf-8-sig")
    (tmp_path / "block").write_text("kras\n\n")
    run = annotate("--allow", "allow", "--block", "block", "--species", "mouse", content="Zq9, KRAS and EGFR genes.")
    assert [mention["text"] for mention in run.records[0]["mentions"]] == ["Zq9", "EGFR"]
    assert run.genes == {"stdin": [13649]}


def test_given_mentions_are_linked_whatever_ids_they_came_with(annotate):
    run = annotate("--given-mentions", content="1|t|Human KRAS and EGFR.\n1|a|\n1\t15\t19\tEGFR\tGene\t7157\n")
    assert run.genes == {"1": [1956]}
    assert "it has none" in annotate("--given-mentions", content="Human KRAS.").err


def test_a_text_column(annotate):
    run = annotate("--text-column", "note", "--id-column", "ref", content="ref;note\nr1;Human KRAS is mutated.\n")
    assert run.genes == {"r1": [3845]}


def test_people_get_a_table(annotate):
    assert annotate(content=KRAS, format=None).out.splitlines()[2].split()[:5] == [
        "6-10",
        "KRAS",
        "KRAS",
        "3845",
        "human",
    ]


@pytest.mark.parametrize("format", OUTPUT_FORMATS)
def test_every_format_goes_to_a_file_and_nothing_to_stdout(annotate, tmp_path, format):
    run = annotate("-o", "out", content=KRAS, format=format)
    assert run == (0, "", "genepin: 1 document written to out\n")
    assert {"xlsx": b"xl/workbook.xml", "parquet": b"PAR1"}.get(format, b"3845") in (tmp_path / "out").read_bytes()


@pytest.mark.parametrize(
    ("content", "is_list"),
    [("TP53\r\nEGFR \r\n\r\nMYC", True), ("TP53\nEGFR\nMYC\n", True), ("TP53", False), ("Aim\nTP53\nIt fell.", False)],
)
def test_a_list_of_names_points_to_map(annotate, content, is_list):
    run = annotate(content=content)
    assert (run.status, "`genepin map`" in run.err) == (0, is_list)


def test_an_earlier_output_in_the_folder_is_not_read(annotate, tmp_path):
    (tmp_path / "a.txt").write_text(KRAS)
    assert [annotate(".", "-o", "out.pubtator", format=None).err for _ in range(2)] == [
        "genepin: 1 document written to out.pubtator\n"
    ] * 2


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("missing.txt", "missing.txt: No such file"),
        ("in.txt -o in.txt", "would replace an input"),
        ("in.txt --block earlier.tsv -o earlier.tsv", "would replace a list of names"),
        ("22429397", "use --pmid"),
        ("PMC3446384", "use --pmcid"),
        ("in.txt -o new/", "for a folder, use --output-dir"),
        ("in.txt -o in.txt/out.tsv", "error: in.txt/out.tsv: Not a directory"),
        ("in.txt -o out.docx", "does not say the format"),
        ("in.txt -o nowhere/out.tsv", "nowhere/out.tsv: No such file"),
        ("in.txt --format yaml", "unknown output format"),
        ("in.txt --input-format pdf", "unknown input format"),
        ("in.txt --format html --rows genes", "--rows is for"),
        ("in.txt --species unicornz", "unicornz"),
        ("in.txt --sections preface", "unknown section"),
        ("in.txt --min-confidence 90", "from 0 to 1"),
        ("in.txt --method best", "unknown method"),
        ("in.txt --models empty", "cannot read the model"),
        ("in.txt --allow missing", "missing: No such file"),
        ("in.txt --index in.txt", "in.txt"),
        ("in.txt --log-hits", "server"),
        ("in.txt --input-format jats -o earlier.tsv", "in.txt"),
        ("empty -o earlier.tsv", "no documents"),
        ("paper.pdf -o earlier.tsv", "PDF"),
    ],
)
def test_a_mistake_is_one_line_and_loses_nothing(annotate, tmp_path, arguments, cause):
    files = {"in.txt": KRAS, "earlier.tsv": "earlier", "paper.pdf": "%PDF-1.4"}
    for name, content in files.items():
        (tmp_path / name).write_text(content)
    (tmp_path / "empty").mkdir()
    run = annotate(*arguments.split(), format=None)
    assert (run.status, run.out, run.err.count("\n")) == (1, "", 1)
    assert cause in run.err
    assert {path.name: path.read_text() for path in tmp_path.iterdir() if path.is_file()} == files
