import pytest

from normaliser.formats.sections import section_of_heading

FRONT = (
    '<front><article-meta><article-id pub-id-type="pmc">12</article-id><article-id pub-id-type="pmid">34</article-id>'
    "<title-group><article-title>T</article-title></title-group></article-meta></front>"
)


@pytest.fixture
def body(read, parts):
    return lambda xml, rest="": parts(read(f"<article>{FRONT}<body>{xml}</body>{rest}</article>")[0])[1:]


def test_an_article_is_called_by_its_pmc_id(read):
    [document] = read(f"<article>{FRONT}<body/></article>")
    assert (document.id, document.metadata) == ("PMC12", {"pmid": "34", "pmcid": "PMC12"})


@pytest.mark.parametrize(
    ("xml", "text"),
    [
        ("TGF-<italic>β</italic><sub>1</sub> and\n   <sc>il</sc>6", "TGF-β1 and il6"),
        ('KRAS<sup><xref ref-type="bibr">12</xref></sup> acts', "KRAS [12] acts"),
        ('KRAS [<xref ref-type="bibr">12</xref>] acts', "KRAS [12] acts"),
        ('Figure 1<xref ref-type="fig">B</xref>', "Figure 1B"),
        (
            "a <inline-formula><tex-math>\\rm x</tex-math><mml:math><mml:mi>y</mml:mi></mml:math></inline-formula>",
            "a y",
        ),
        ("KRAS<break/>12<!-- note --><?page 3?>3", "KRAS 123"),
        ("<unheard-of>KRAS</unheard-of>", "KRAS"),
        ("&beta; &bgr; &b.beta; &Dgr; &ohgr; &eeacgr; &lt; &amp;beta;", "β β β Δ ω ή < &beta;"),
        ("<![CDATA[&beta; </article> x]]>", "&beta; </article> x"),
    ],
)
def test_inline_markup(body, xml, text):
    assert body(f"<p>{xml}</p>") == [("body", text)]


def test_a_float_is_lifted_out_of_its_paragraph(body):
    figure = "<fig><label>Figure 1</label><caption><title>KRAS.</title><p>Blots.</p></caption></fig>"
    assert body(f"<p>Before {figure}and after.</p>") == [
        ("body", "Before and after."),
        ("figure", "Figure 1 KRAS."),
        ("figure", "Blots."),
    ]


def test_each_table_row_is_a_passage_with_its_cells_apart(body):
    nested = "<table><tr><td>EGFR</td><td>7</td></tr></table>"
    rows = f"<tr><td/><td><p>KRAS</p></td><td>12</td></tr><tr><td/></tr><tr><td>{nested}</td></tr>"
    foot = "<table-wrap-foot><fn><p>Note.</p></fn></table-wrap-foot>"
    texts = [" ".join(text.split()) for _, text in body(f"<table-wrap><table>{rows}</table>{foot}</table-wrap>")]
    assert texts == ["KRAS | 12", "EGFR 7", "Note."]


def test_sections_come_from_headings_or_types_and_are_inherited(body):
    xml = (
        "<sec><title>2. Materials and Methods</title><sec><title>Background removal</title></sec></sec>"
        '<sec sec-type="results"><p>R</p></sec><sec><title>A story</title></sec>'
    )
    rest = (
        "<back><ack><p>Thanks</p></ack><ref-list><ref><citation><source>J</source><year>2001</year></citation></ref>"
        "</ref-list></back><sub-article><body><p>Review</p></body></sub-article>"
    )
    assert body(xml, rest) == [
        ("methods", "2. Materials and Methods"),
        ("methods", "Background removal"),
        ("results", "R"),
        ("body", "A story"),
        ("back", "Thanks"),
        ("references", "J 2001"),
    ]


@pytest.mark.parametrize(
    ("heading", "section"),
    [
        ("Results and Discussion", "results"),
        ("STAR★Methods", "methods"),
        ("Patients and methods", "methods"),
        ("materials|methods", "methods"),
        ("IV. Experimental Procedures", "methods"),
        ("Authors' contributions", "back"),
        ("A method to map enhancers", None),
        ("Patients with KRAS mutations relapse", None),
        ("Reference genes vary", None),
    ],
)
def test_headings(heading, section):
    assert section_of_heading(heading) == section


def test_a_missing_body_is_said(read, caplog):
    [document] = read(f"<pmc-articleset><article>{FRONT}</article></pmc-articleset>")
    assert document.text == "T"
    assert "PMC12 has no body" in caplog.text


def test_a_default_namespace_changes_nothing(read):
    xml = f"<article>{FRONT}<body><sec><title>Results</title></sec></body></article>"
    assert read(xml.replace("<article>", '<article xmlns="https://jats.nlm.nih.gov/ns/archiving/1.3/">')) == read(xml)


def test_the_declared_encoding_is_used(read):
    xml = f'<?xml version="1.0" encoding="ISO-8859-1"?><article>{FRONT}<body><p>5 µM</p></body></article>'
    assert read(xml.encode("latin-1"))[0].text == "T\n5 µM"


def test_no_dtd_or_entity_is_loaded(read, tmp_path, caplog):
    (tmp_path / "own.dtd").write_text('<!ENTITY fromdtd "LOADED">')
    (tmp_path / "own.txt").write_text("LOADED")
    doctype = (
        f'<!DOCTYPE article SYSTEM "{tmp_path}/own.dtd" '
        f'[<!ENTITY outside SYSTEM "{tmp_path}/own.txt"><!ENTITY inside "LOADED">]>'
    )
    [document] = read(f"{doctype}<article>{FRONT}<body><p>&fromdtd; &outside; &inside; &beta;</p></body></article>")
    assert document.text == "T\n&fromdtd; &outside; &inside; β"
    assert "&fromdtd; is no standard character" in caplog.text
