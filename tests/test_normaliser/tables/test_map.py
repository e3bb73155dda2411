import csv
import gzip
import io
from datetime import datetime
from zipfile import ZipFile

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from openpyxl import Workbook, load_workbook
from openpyxl.styles import Font
from openpyxl.xml.constants import SHEET_MAIN_NS

from normaliser import GenepinError, MappedName
from normaliser.cli import main
from normaliser.formats import limits
from normaliser.tables.cells import csv_cell
from normaliser.tables.reading import read_table
from normaliser.tables.sheet_xml import add_cells

ADDED = list(MappedName._fields)
CLEAN = "gene,fold\n1-Sep,2.0\nTP53,0.4\n2-Sep,1.1\n"


@pytest.fixture
def run(tmp_path, capsys, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def map_table(content, *arguments, name="in.csv"):
        if isinstance(content, Workbook):
            content.save(name := "in.xlsx")
        else:
            (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        with pytest.raises(SystemExit) as ended:
            main(["map", name, *arguments])
        return ended.value.code, *capsys.readouterr()

    return map_table


def rows_of(text, separator=","):
    return list(csv.reader(io.StringIO(text, newline=""), delimiter=separator))


def symbols(text, separator=","):
    """The symbols of the rows that are not empty, by the last eight columns."""
    rows = [row[-8:] for row in rows_of(text, separator) if len(row) > 8]
    assert rows[0][3] == "status"
    return [row[1] for row in rows[1:] if row[3] != "empty"]


def test_dates_in_a_table(run):
    status, out, err = run(CLEAN)
    header, *rows = rows_of(out)
    assert (status, header) == (0, ["gene", "fold", *ADDED])
    assert [row[:8] for row in rows] == [
        ["1-Sep", "2.0", "1731", "SEPTIN1", "9606", "matched", "former_symbol", "excel_date"],
        ["TP53", "0.4", "7157", "TP53", "9606", "matched", "symbol", ""],
        ["2-Sep", "1.1", "4735", "SEPTIN2", "9606", "matched", "former_symbol", "excel_date"],
    ]
    assert "SEPTIN6 (23157)" in rows[2][8]
    assert "3 rows: 3 matched (2 repaired), 0 ambiguous, 0 not found, 0 empty" in err


SAVED = {
    "mark and CRLF": ("\ufeff" + CLEAN.replace("\n", "\r\n"), ","),
    "CR": (CLEAN.replace("\n", "\r"), ","),
    "semicolons and decimal commas": (CLEAN.replace(",", ";").replace(".", ","), ";"),
    "tabs": (CLEAN.replace(",", "\t"), "\t"),
    "declared separator": ("sep=;\n" + CLEAN.replace(",", ";"), ";"),
    "title": ("Table S1. Gene list\n\n" + CLEAN, ","),
    "padded title": ("Gene list,\n,\n" + CLEAN, ","),
    "title with a comma": ("Liver genes, day 3\n" + CLEAN, ","),
    "comments": ("# made by edgeR, version 4\n# genes, all\n" + CLEAN, ","),
    "empty rows": ("\n" + CLEAN.replace("\nT", "\n\n,\nT") + "\n", ","),
    "spaces": (CLEAN.replace(",", " , ").replace("TP53", "\u00a0TP53"), ","),
    "no header": (CLEAN.partition("\n")[2], ","),
    "ragged": (CLEAN.replace(",0.4", "").replace("1.1", "1.1,note"), ","),
    "row names of pandas": (",fold\n1-Sep,2.0\nTP53,0.4\n2-Sep,1.1\n", ","),
    "row names of R": ('"fold"\t"p"\n"1-Sep"\t2\t1\n"TP53"\t0.4\t1\n"2-Sep"\t1\t1\n', "\t"),
    "spaces of R": ('"gene" "fold"\n"1" "1-Sep" 2\n"2" "TP53" 0.4\n"3" "2-Sep" 1\n', "\t"),
    "spaces between cells": (CLEAN.replace(",", "  "), "\t"),
    "no header, and a short first row": ("1-Sep,,\nTP53,0.4,a\n2-Sep,1.1,b\n", ","),
    "numbered rows": ("n,sex,what\n1,M,1-Sep\n2,F,TP53\n3,M,2-Sep\n", ","),
    "stray quote": ('gene\tnote\n1-Sep\t"a" b\nTP53\t5" long\n2-Sep\tc\n', "\t"),
    "a heading that is an alias": ("Tabelle 2\n\nGen;Wert\n1-Sep;2,0\nTP53;NA\n2-Sep;1,1\n", ";"),
    "a column of dates": ("day,what\n2024-03-01,1-Sep\n2024-03-02,TP53\n2024-03-03,2-Sep\n", ","),
    "list with a title": ("My genes\n\nSymbol\n1-Sep\nTP53\n2-Sep\n", ","),
}


@pytest.mark.parametrize(("content", "separator"), SAVED.values(), ids=SAVED)
def test_files_as_people_save_them(run, content, separator):
    assert symbols(run(content)[1], separator) == ["SEPTIN1", "TP53", "SEPTIN2"]


def test_other_columns_are_copied_byte_for_byte(run, tmp_path):
    records = ['\ufeff"id";"gene";note', '007;"TP53";=1+1', '1e5; EGFR ;"two\r\nlines ""x"""', "NA;KRAS;-"]
    run("".join(f"{record}\r\n" for record in records), "-o", "out.csv")
    written = (tmp_path / "out.csv").read_bytes().decode()
    for record, added in zip(records, ["gene_id", 7157, 1956, 3845], strict=True):
        assert f"{record};{added};" in written
    assert written.count("\r\n") == written.count("\n") == 5


def test_the_users_headings_are_kept(run):
    header = rows_of(run("symbol,gene_id\nTP53,x\n")[1])[0]
    assert header[:5] == ["symbol", "gene_id", "genepin_gene_id", "genepin_symbol", "tax_id"]


@pytest.mark.parametrize(
    ("content", "arguments", "expected"),
    [
        ("a,b\nTP53,EGFR\n", ["--column", "B"], ["EGFR"]),
        ("TP53,EGFR\nKRAS,PTEN\n", ["--column", "2"], ["EGFR", "PTEN"]),
        ("n,entrez\n1,7157\n2,22059\n", [], ["TP53", "Trp53"]),
        ("hgnc_id,n\n11998,1\n5,2\n", [], ["TP53", "A1BG"]),
        ("gene,n\nTrp53,1\nPten,2\np21,3\nActb,4\n", [], ["Trp53", "Pten", "", "Actb"]),
        ("gene,chr\nSIP1,chr2\nSIP1,14\nSIP1,\n", ["--chromosome-column", "chr"], ["ZEB2", "GEMIN2", ""]),
        ("ZZQX99,1.5\nTP53,2.5\n", [], ["", "TP53"]),
        ("HER2,NA\nTP53,2.5\n", [], ["ERBB2", "TP53"]),
        ("TP53\nEGFR\n", ["--header"], ["EGFR"]),
        ("genes\nEGFR\n", ["--no-header"], ["", "EGFR"]),
        ("gene,fold\n", [], []),
        ("gene,é\nTP53,1\n".encode("utf-16"), ["--encoding", "utf-16"], ["TP53"]),
    ],
)
def test_columns_and_species(run, content, arguments, expected):
    status, out, _ = run(content, *arguments)
    assert (status, symbols(out)) == (0, expected)


def test_a_plain_list_keeps_its_commas(run):
    out = run("TP53\n1,4-alpha-glucan branching enzyme 1\nEGFR\n", name="list.txt")[1]
    assert symbols(out, "\t") == ["TP53", "GBE1", "EGFR"]


def test_standard_output_is_utf8_whatever_the_locale(run, monkeypatch):
    monkeypatch.setattr("sys.stdout", io.TextIOWrapper(written := io.BytesIO(), "cp1252", newline="\r\n"))
    run("gene,n\r\nTGF-β1,1\r\n")
    assert "reason\r\nTGF-β1,1,7040," in written.getvalue().decode()


def test_gzip(run):
    assert run(gzip.compress(CLEAN.encode()), name="in.csv.gz")[1] == run(CLEAN)[1]


def test_the_limit_on_unpacking(run, monkeypatch, workbook):
    monkeypatch.setattr(limits, "UNPACKED_BYTES", 100)
    monkeypatch.setattr(limits, "UNPACKED_RATIO", 2)
    for content in (gzip.compress(CLEAN.encode() * 100), workbook):
        status, _, err = run(content)
        assert status == 1
        assert "unpacks to more than 2 times its size" in err


def test_the_suggested_species_is_named(run):
    assert "Drosophila melanogaster (7227), gene data of 2016; suggested" in run("w\nSu(H)\ndpp\nwg\n")[2]


@pytest.mark.parametrize(
    ("content", "arguments", "cause"),
    [
        ("", [], "in.csv: the table is empty"),
        (CLEAN, ["--column", "name"], "it has 'gene', 'fold'"),
        ("gene,gene\nTP53,EGFR\n", ["--column", "gene"], "columns 1 and 2"),
        ("day,mean\n1,2.5\n2,3.5\n", [], "no column looks like genes"),
        ("day,mean\n2024-03-01,2.5\n2024-03-02,3.5\n", [], "no column looks like genes"),
        ('gene,note\nTP53,"open\nEGFR,x\n', [], "line 2: a quotation mark is never closed"),
        ("gene,note\nTP53,café\n".encode("cp1252"), [], "not UTF-8"),
        (b"PK\x03\x04broken", [], "not a whole XLSX"),
        (b"\xd0\xcf\x11\xe0old", [], "save it as XLSX"),
        (CLEAN, ["--encoding", "klingon"], "unknown encoding"),
        (CLEAN, ["--sheet", "one"], "only an XLSX file has sheets"),
        (CLEAN, ["-o", "in.csv"], "this is the input"),
        (CLEAN, ["-o", "out.pdf"], "must end in"),
        (CLEAN, ["-o", "nowhere/out.csv"], "no folder"),
    ],
)
def test_bad_input_is_one_line(run, content, arguments, cause):
    status, out, err = run(content, *arguments)
    assert (status, out, err.count("\n")) == (1, "", 1)
    assert cause in err


@pytest.fixture
def workbook():
    book = Workbook()
    book.active.append(["Notes on the tables that follow"])
    sheet = book.create_sheet("Results")
    for row in (["Table 1"], ["Gene", "fold", "twice"], [datetime(2020, 9, 9), 1.5, "=B3*2"], [], [44083], ["TP53", 2]):
        sheet.append(row)
    sheet["C6"].value, sheet["C6"].data_type, sheet["A2"].font = "=text", "s", Font(bold=True)
    book.create_sheet("Mouse").append(["Trp53"])
    return book


def test_a_workbook_keeps_its_sheets_formulas_and_styles(run, workbook):
    workbook["Results"]["K3"].font = Font(bold=True)
    assert "of the sheet 'Results', from row 3; not read: 'Sheet', 'Mouse'" in run(workbook, "-o", "out.xlsx")[2]
    book = load_workbook("out.xlsx")
    sheet = book["Results"]
    assert book.sheetnames == workbook.sheetnames
    assert load_workbook("out.xlsx", read_only=True)["Results"].calculate_dimension() == "A1:K6"
    assert [cell.value for cell in sheet["D"]] == [None, "gene_id", 10801, None, 10801, 7157]
    assert (sheet["A3"].value, sheet["C3"].value, sheet["A2"].font.bold) == (datetime(2020, 9, 9), "=B3*2", True)
    assert (sheet["C3"].data_type, sheet["C6"].data_type) == ("f", "s")


def test_a_workbook_of_another_program_keeps_its_saved_values_and_other_parts(run, workbook):
    """The sheet has a prefix for its namespace, and does not number its rows or cells."""
    text = '<x:c t="inlineStr"><x:is><x:t>{}</x:t></x:is></x:c>'.format
    rows = [text("gene") + text("sum"), text("TP53") + "<x:c><x:f>1+2</x:f><x:v>3</x:v></x:c><x:c/>"]
    data = "".join(f"<x:row>{row}</x:row>" for row in rows)
    sheet = f'<x:worksheet xmlns:x="{SHEET_MAIN_NS}"><x:sheetData>{data}</x:sheetData></x:worksheet>'
    workbook.save(plain := io.BytesIO())
    parts = {name: ZipFile(plain).read(name) for name in ZipFile(plain).namelist()} | {"xl/media/a.png": b"image"}
    with ZipFile(content := io.BytesIO(), "w") as archive:
        for name, part in (parts | {"xl/worksheets/sheet2.xml": sheet}).items():
            archive.writestr(name, part)
    run(content.getvalue(), "-o", "out.xlsx", name="in.xlsx")
    values = load_workbook("out.xlsx", data_only=True)["Results"].iter_rows(max_col=4, values_only=True)
    assert list(values) == [("gene", "sum", "gene_id", "symbol"), ("TP53", 3, 7157, "TP53")]
    with ZipFile("out.xlsx") as out:
        assert [name for name, part in parts.items() if out.read(name) != part] == ["xl/worksheets/sheet2.xml"]


@pytest.mark.parametrize(
    ("content", "cause"),
    [(f"gene,note\nTP53,{'A' * 40_000}\n", "cell B2"), (f"gene{',n' * 16_380}\nTP53{',1' * 16_380}\n", "columns")],
    ids=["long", "wide"],
)
def test_what_a_sheet_cannot_hold_is_refused(run, tmp_path, content, cause):
    status, _, err = run(content, "-o", "out.xlsx")
    assert (status, [path.name for path in tmp_path.iterdir()]) == (1, ["in.csv"])
    assert cause in err


@given(
    cells=st.lists(
        st.text(st.characters(exclude_categories=["Cc", "Cs", "Cn"]) | st.sampled_from("\r\n<&"), min_size=1)
    )
)
def test_any_text_reads_back_from_a_sheet(cells):
    Workbook().save(empty := io.BytesIO())
    add_cells(empty, "Sheet", {2: [*cells, 1.5]}, out := io.BytesIO())
    assert [cell.value for cell in load_workbook(out).active[2]] == [*cells, 1.5]


def test_a_sheet_by_title(run, workbook):
    assert symbols(run(workbook, "--sheet", "mouse")[1], "\t") == ["Trp53"]
    assert "it has Sheet, Results, Mouse" in run(workbook, "--sheet", "rat")[2]


def test_text_never_becomes_a_formula(run, workbook):
    assert "\t'=text\t" in run(workbook)[1]
    run("gene,a,b,c\nSEPT2,=1+1,007,2.5\n7157,\x07,2310009E13,-3\n", "-o", "out.xlsx")
    _, first, second = load_workbook("out.xlsx").active.iter_rows(max_col=5)
    assert [cell.value for cell in (*first, *second)] == [
        "SEPT2",
        "=1+1",
        "007",
        2.5,
        4735,
        "7157",
        " ",
        "2310009E13",
        -3,
        7157,
    ]
    assert first[1].data_type == "s"
    assert [csv_cell(text) for text in ("=A1", "@x", "-1+A1", "-", "-1.5")] == ["'=A1", "'@x", "'-1+A1", "-", "-1.5"]


def test_a_pandas_column(normaliser):
    frame = pd.DataFrame(
        {"gene": ["TP53", None, pd.Timestamp("2020-09-09"), "SIP1"], "chr": [17, None, 17, 2]}, [*"abad"]
    )
    mapped = normaliser.map_names(frame["gene"], species="human", chromosomes=frame["chr"])
    assert (list(mapped.index), list(mapped), mapped["gene_id"].dtype) == ([*"abad"], ADDED, "Int64")
    assert mapped["gene_id"].tolist() == [7157, pd.NA, 10801, 9839]
    assert normaliser.map_names(pd.Series([7157, None]))["status"].tolist() == ["matched", "empty"]
    assert normaliser.map_names(pd.Index(["EGFR"]), species=9606).loc["EGFR", "gene_id"] == 1956
    with pytest.raises(GenepinError, match="one column"):
        normaliser.map_names(frame)


def test_a_list_in_python_warns_of_the_species_it_assumed(normaliser, caplog):
    assert [row.gene_id for row in normaliser.map_names(["Trp53", float("nan"), "Pten"])] == [22059, None, 19211]
    assert "Mus musculus" in caplog.text


CELLS = st.text('ab1é=,;" \n', max_size=5).map(str.lstrip)


@given(st.lists(st.tuples(CELLS, CELLS, CELLS), min_size=1, max_size=6), st.sampled_from(",;\t"))
def test_any_table_reads_back_with_its_source(rows, separator):
    rows = [("gene", "a", "b"), *rows]
    text = io.StringIO()
    csv.writer(text, delimiter=separator, quoting=csv.QUOTE_ALL).writerows(rows)
    read = list(read_table(io.BytesIO(text.getvalue().encode()), "table").rows)
    assert [tuple(row.cells) for row in read] == rows
    assert "".join(row.source for row in read) == text.getvalue()
