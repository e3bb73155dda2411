"""Recognition, containers, tables, JSON and the limits."""

import gzip
import io
import json
import tarfile

import pytest
from openpyxl import Workbook

from normaliser import Document, GenepinError
from normaliser.formats import limits
from normaliser.formats.inputs import read_list
from normaliser.formats.reading import ReadOptions, read_documents, read_stream
from normaliser.formats.records import Failure

BIOC = {"id": "7", "passages": [{"offset": 0, "text": "KRAS β"}]}
CLEAN = {
    "pubtator": "7|t|KRAS\n7|a|β\n\n",
    "medline": "PMID- 7\nTI  - KRAS\nAB  - β\n",
    "jsonl": '{"id": 7, "text": "KRAS β"}\n',
    "json array": '[\n {"pmid": "7",\n "title": "KRAS", "abstract": "β"}\n]',
    "bioc": json.dumps({"source": "", "documents": [BIOC], "infons": {}}, indent=1),
    "bioc list": json.dumps([{"documents": [BIOC]}]),
    "pubtator3": json.dumps({"PubTator3": [BIOC | {"_id": "7|None"}]}),
    "bioc document": json.dumps(BIOC),
    "bioc xml": "<collection>\n<document><id>7</id><passage><offset>0</offset><text>KRAS β</text></passage></document>"
    "</collection>",
    "pubmed": '<?xml version="1.0"?>\n<PubmedArticleSet><PubmedArticle><MedlineCitation><PMID>7</PMID><Article>'
    "<ArticleTitle>KRAS</ArticleTitle><Abstract><AbstractText>β</AbstractText></Abstract></Article></MedlineCitation>"
    "</PubmedArticle></PubmedArticleSet>",
}
SAVINGS = {
    "clean": str.encode,
    "byte-order mark": lambda text: text.encode("utf-8-sig"),
    "CRLF": lambda text: text.replace("\n", "\r\n").encode(),
    "empty lines": lambda text: f"\n\n{text}\n\n".encode(),
    "no last newline": lambda text: text.rstrip("\n").encode(),
    "gzip": lambda text: gzip.compress(text.encode()),
}


class Pipe(io.BytesIO):
    def seekable(self):
        return False


def tar(members, mode="w:gz"):
    out = io.BytesIO()
    with tarfile.open(fileobj=out, mode=mode) as archive:
        for name, content in members.items():
            member = tarfile.TarInfo(name)
            member.size = len(content)
            archive.addfile(member, io.BytesIO(content))
    return out.getvalue()


def texts(records):
    return [(record.id, record.text) for record in records]


@pytest.mark.parametrize("saving", SAVINGS)
@pytest.mark.parametrize("format", CLEAN)
def test_every_format_is_recognised_however_it_was_saved(read, format, saving):
    assert texts(read(SAVINGS[saving](CLEAN[format]), "download.txt")) == [("7", "KRAS β")]


@pytest.mark.parametrize(
    "text", ["", " \n", "A\r\nB ", "<5% of cells", "[1] KRAS", "{KRAS}", "a|b|c", "<i>KRAS</i> is"]
)
def test_plain_text_is_untouched(read, text):
    assert texts(read(text, "folder/paper.v2.txt")) == [("paper.v2", text)]


def test_the_format_can_be_forced(read):
    assert texts(read(CLEAN["pubtator"], format="text")) == [("input", CLEAN["pubtator"])]


def test_a_pasted_article_has_sections_but_an_abstract_has_none(read):
    def pasted(size):
        filler = "Results were good. " * size
        return f"Title\n1. Introduction\n{filler}\r\nMETHODS\r\n{filler}\n## Results\n{filler}\nReferences\n1. A"

    assert [p.section for p in read(pasted(200))[0].passages] == [
        "body",
        "introduction",
        "methods",
        "results",
        "references",
    ]
    assert [p.section for p in read(pasted(5))[0].passages] == ["body"]


@pytest.mark.parametrize(
    ("content", "name", "cause"),
    [
        (b"%PDF-1.4 KRAS", "a.pdf", "PDF"),
        ("KRAS".encode("utf-16"), "a.txt", "UTF-16"),
        ("5 µM".encode("cp1252"), "a.txt", "character 2 is not UTF-8"),
        (b"\x89PNG\0\0", "a", "not a text file"),
        (b"<!DOCTYPE html><html><article>KRAS</article></html>", "a", "a web page"),
        (b"<?xml version='1.0'?><TEI>KRAS</TEI>", "a", "<TEI> is not the root"),
        (b"", "a.xml", "empty"),
        (b"TY  - JOUR\nTI  - KRAS\n", "a.ris", "RIS"),
        (b'{"documents": [{"id": ', "a.json", "malformed JSON"),
        (b'{"id": "1", "passages": [{"offset": "n/a"}]}', "a.json", "the offset 'n/a' is not a whole number"),
        (gzip.compress(b"KRAS " * 100)[:-12], "a.gz", "cut off"),
        (b"gene,fold\nKRAS,2\n", "a.csv", "--text-column; it has 'gene', 'fold'"),
    ],
)
def test_what_cannot_be_read_is_one_failure_with_its_cause(read, content, name, cause):
    [failure] = read(content, name)
    assert cause in failure.reason
    assert str(failure).startswith(name)


def test_a_byte_that_is_not_utf8_fails_only_its_record(read):
    records = read(b"1|t|A\n\n2|t|5 \xb5M\n\n3|t|C\n")
    assert [(type(record), record.id) for record in records] == [(Document, "1"), (Failure, "2"), (Document, "3")]


def test_json_lines_name_each_bad_line(read):
    lines = ['{"text": "A"}', '{"id": "b", "text": "B', '{"id": "c", "text": 5}', "[1]", '{"id": "e"}', "[" * 10**5]
    records = read("\n".join([*lines, json.dumps(BIOC)]), "a.jsonl")
    assert texts([records[0], records[-1]]) == [("1", "A"), ("7", "KRAS β")]
    assert [(r.id, r.reason[:6]) for r in records[1:-1]] == [
        ("b", "line 2"),
        ("c", "line 3"),
        ("", "line 4"),
        ("e", "line 5"),
        ("", "line 6"),
    ]


def test_offsets_count_in_the_key_called_text_alone(read):
    assert texts(read('{"_id": "a", "title": "On EGFR", "text": "KRAS"}')) == [("a", "KRAS")]


def test_json_keys_can_be_named(read):
    assert texts(read('{"key": 0, "words": "KRAS"}', text_columns=("words",), id_column="key")) == [("0", "KRAS")]


@pytest.mark.parametrize(
    "content",
    [
        'PMID,Title,Abstract\n7,KRAS,"a, b"\n',
        "\ufeffPMID;Title;Abstract\r\n7;KRAS;a, b\r\n",
        'My papers,,\n,,\nPMID , Title,Abstract\n\n 7 ,KRAS,"a, b"\n,,\n',
        "Abstract\tTitle\tPMID\na, b\tKRAS\t7\n",
    ],
)
def test_a_table_as_people_save_it(content, parts):
    for stream in (io.BytesIO(content.encode()), Pipe(content.encode()), io.BytesIO(gzip.compress(content.encode()))):
        [document] = read_stream(stream, "papers.csv", ReadOptions())
        assert (document.id, parts(document)) == ("7", [("title", "KRAS"), ("abstract", "a, b")])


def test_a_named_column_of_a_workbook(read):
    workbook, out = Workbook(), io.BytesIO()
    for row in (["Notes of 2024"], ["Ref", "Note"], [7.0, "KRAS"], [None, "EGFR"], [9, None]):
        workbook.active.append(row)
    workbook.save(out)
    records = read(out.getvalue(), text_columns=("note",), id_column="Ref")
    assert texts(records) == [("7", "KRAS"), ("row4", "EGFR"), ("9", "")]


def test_a_sheet_of_notes_is_passed_over(read, caplog):
    workbook, out = Workbook(), io.BytesIO()
    workbook.active.append(["Exported in 2024"])
    papers = workbook.create_sheet("Papers")
    for row in (["PMID", "Abstract"], [7, "KRAS"]):
        papers.append(row)
    workbook.save(out)
    assert texts(read(out.getvalue())) == [("7", "KRAS")]
    assert "only the sheet 'Papers' was read, and not 'Sheet'" in caplog.text


def test_an_array_is_read_though_it_is_called_json_lines(read):
    assert texts(read(CLEAN["json array"], "a.jsonl")) == [("7", "KRAS β")]


@pytest.mark.parametrize(
    "content",
    [
        "TP53\nEGFR\n1,4-GBE\n",
        '\ufeff"TP53"\r\n\r\n EGFR \r\n"1,4-GBE"',
        "# mine; all\nTP53;\n;\nEGFR;\n1,4-GBE;\n",
    ],
)
def test_a_list_as_people_save_it(tmp_path, content):
    (tmp_path / "names.csv").write_bytes(content.encode())
    assert read_list(tmp_path / "names.csv") == ["TP53", "EGFR", "1,4-GBE"]


@pytest.mark.parametrize("content", ["TP53\t7157\nEGFR\t1956\n", "TP53, EGFR\n"])
def test_a_list_of_several_columns_is_refused(tmp_path, content):
    (tmp_path / "names.txt").write_text(content)
    with pytest.raises(GenepinError, match="line 1 has 2 columns"):
        read_list(tmp_path / "names.txt")


def test_an_unquoted_comma_loses_no_text_silently(read):
    records = read("id,text\n1,KRAS\n2,KRAS, and EGFR\n3,EGFR\n", "a.csv")
    assert [type(record) for record in records] == [Document, Failure, Document]


def test_an_archive_gives_its_documents_and_skips_the_rest(read, caplog):
    members = {
        "p/a.txt": b"A",
        "p/._a.txt": b"\0",
        "p/f.jpg": b"\xff\xd8\0",
        "p/s.csv": b"a,b\n",
        "p/b.txt.gz": gzip.compress(b"B"),
    }
    assert texts(read(tar(members), "p.tar.gz")) == [("a", "A"), ("b", "B")]
    assert "p.tar.gz/p/f.jpg: skipped" in caplog.text


@pytest.mark.parametrize("kept", [1024, 1100, 1537])
def test_an_archive_that_is_cut_off_says_so(read, kept):
    first, *failures = read(tar({"a.txt": b"A", "b.txt": b"BBB"}, "w")[:kept])
    assert first.text == "A"
    assert {type(failure) for failure in failures} == {Failure}


def test_a_folder_is_read_in_order_at_any_depth(tmp_path, caplog):
    (tmp_path / "b").mkdir()
    (tmp_path / "b" / "loop").symlink_to(tmp_path)
    for name in ("c.txt", "b/b.txt", "a.txt", ".hidden", "script.py"):
        (tmp_path / name).write_text("KRAS")
    assert [document.id for document in read_documents(tmp_path)] == ["a", "b", "c"]
    assert "script.py: skipped" in caplog.text


def test_python_raises_at_a_bad_record_unless_asked_to_go_on():
    content, errors = b"1|t|A\nbad\n\n2|t|B\n", []
    with pytest.raises(GenepinError, match="document 1"):
        list(read_documents(io.BytesIO(content)))
    assert texts(read_documents(io.BytesIO(content), on_error=errors.append)) == [("2", "B")]
    assert len(errors) == 1


@pytest.mark.parametrize(
    ("opening", "record", "name"),
    [
        ("", "1|t|KRAS\n\n", "a"),
        ("", "PMID- 1\nTI  - KRAS\n\n", "a"),
        ("", '{"text": "KRAS"}\n', "a"),
        ("id,text\n", "1,KRAS\n", "a.csv"),
        ('{"documents": [', json.dumps(BIOC) + ",", "a"),
        ("<collection>", "<document><id>1</id></document>", "a"),
    ],
)
def test_the_first_document_comes_before_the_file_is_read(opening, record, name):
    stream = io.BytesIO((opening + record * 200_000).encode())
    records = read_stream(stream, name, ReadOptions())
    assert isinstance(next(records), Document)
    assert stream.tell() < 300_000


def test_the_limit_on_a_documents_length(read):
    [failure] = read("x" * (limits.DOCUMENT_CHARACTERS + 1))
    assert "limit is 10,000,000" in failure.reason
    [failure] = read(json.dumps({"id": "1", "passages": [{"offset": 10**12, "text": "x"}]}))
    assert "limit is 10,000,000" in failure.reason


def test_the_limit_on_a_records_bytes_is_not_one_on_the_file(read, monkeypatch):
    monkeypatch.setattr(limits, "RECORD_BYTES", 1_000_000)
    *documents, failure = read(f"1|t|{'x' * 500_000}\n\n" * 5 + f"2|t|A\n2|a|{'x' * 2_000_000}")
    assert len(documents) == 5
    assert "larger than the limit of 1 MB" in failure.reason


def test_the_limits_on_unpacking(read):
    [failure] = read(gzip.compress(b" " * 30_000_000))
    assert "more than 200 times its size" in failure.reason
    [failure] = read(gzip.compress(gzip.compress(gzip.compress(gzip.compress(b"A")))))
    assert "packed more than 3 times" in failure.reason


def test_the_limit_on_nesting(read):
    [failure] = read('{"a":' * 10**5)
    assert "nested deeper than the limit of 256" in failure.reason
    body = "<boxed-text>" * 250 + "KRAS" + "</boxed-text>" * 250
    assert read(f"<article><body>{body}</body></article>")[0].text == "KRAS"
    body = "<p>x<fn>" * 125 + "KRAS" + "</fn></p>" * 125
    assert read(f"<article><body>{body}</body></article>")[0].text.endswith("KRAS")
