"""PubMed XML, MEDLINE and PubTator."""

import pytest

from normaliser import GenepinError
from normaliser.documents import Annotation
from normaliser.formats.pubtator import read_pubtator
from normaliser.formats.records import Deletion, Failure


def article(pmid, inside="<ArticleTitle>T.</ArticleTitle>"):
    citation = f'<MedlineCitation><PMID Version="1">{pmid}</PMID><Article>{inside}</Article></MedlineCitation>'
    return f"<PubmedArticle>{citation}</PubmedArticle>\n"


def pubmed(*records):
    return f"<PubmedArticleSet>\n{''.join(records)}</PubmedArticleSet>"


def outcome(records):
    return [f"failed {record.id}" if isinstance(record, Failure) else record.id for record in records]


def test_a_structured_abstract_is_joined_as_in_ncbis_corpora(read, parts):
    inside = (
        '<ArticleTitle>T.</ArticleTitle><Abstract><AbstractText Label="AIM">A <i>b</i>.</AbstractText>'
        '<AbstractText Label="">C.</AbstractText><CopyrightInformation>©</CopyrightInformation></Abstract>'
    )
    assert parts(read(pubmed(article(1, inside)))[0]) == [("title", "T."), ("abstract", "AIM: A b. C.")]


def test_books_deletions_and_retractions(read):
    book = "<BookDocument><PMID>2</PMID><Book><BookTitle>B</BookTitle></Book></BookDocument>"
    retraction = '<CommentsCorrections RefType="RetractionIn"><PMID>99</PMID></CommentsCorrections>'
    retracted = article(1).replace(
        "</Article>", f"</Article><CommentsCorrectionsList>{retraction}</CommentsCorrectionsList>"
    )
    deleted = '<DeleteCitation><PMID Version="2">3</PMID><PMID>4</PMID></DeleteCitation>'
    first, second, *rest = read(pubmed(retracted, f"<PubmedBookArticle>{book}</PubmedBookArticle>", deleted))
    assert first.metadata == {"pmid": "1", "version": "1", "retracted": "true"}
    assert (second.id, second.text) == ("2", "B ")
    assert rest == [Deletion("3", "2"), Deletion("4", "1")]


@pytest.mark.parametrize(
    "bad",
    [
        article(2, "<ArticleTitle>A & B</ArticleTitle>"),
        article(2, "<ArticleTitle><i>A</ArticleTitle>"),
        article(2, "<ArticleTitle>\x0b</ArticleTitle>"),
        article(2).replace("</PubmedArticle>", ""),
        article(2).replace("<PubmedArticle>", ""),
        article(2, "<i>" * 300 + "</i>" * 300),
    ],
)
def test_a_malformed_record_costs_no_other(read, bad):
    records = read(pubmed(article(1), bad, article(3)))
    assert outcome(records) == ["1", "failed 2", "3"]
    assert records[1].reason.startswith("line ")


def test_a_fault_is_placed_by_the_files_own_lines(read):
    records = read(pubmed(*map(article, range(1, 2001)), article(0, "\n<a></b>")))
    assert len(records) == 2001
    assert records[-1].reason.startswith("line 2003: malformed XML")


@pytest.mark.parametrize(("cut", "expected"), [(19, ["1", "2", "failed "]), (60, ["1", "failed 2", "failed "])])
def test_a_file_that_is_cut_off_says_so(read, cut, expected):
    records = read(pubmed(article(1), article(2))[:-cut])
    assert outcome(records) == expected
    assert "cut off" in records[-1].reason


def test_a_record_in_a_comment_is_not_read_wherever_the_chunks_end(read):
    for padding in range((1 << 17) - 260, (1 << 17) + 5, 1):
        assert outcome(read(pubmed(" " * padding, f"<!--{article(1)}-->", article(2)))) == ["2"]


def test_medline_continuations_and_record_ends(read):
    text = "\nPMID- 1\nTI  - A\n      \n      KRAS- b\nAB  - \nLID - 10.1/x [doi]\n\nPMC - PMC7\nPMID- 2\nBTI - Book"
    first, second = read(text)
    assert (first.text, first.metadata["doi"]) == ("A KRAS- b ", "10.1/x")
    assert (second.id, second.text, second.metadata["pmcid"]) == ("2", "Book ", "PMC7")


def test_medline_with_a_blank_line_too_many_or_too_few(read):
    assert [d.text for d in read("PMID- 1\nTI  - A\n\nAB  - B\nPMID- 2\nTI  - C\n")] == ["A B", "C "]


def test_medline_names_a_bad_record(read):
    records = read("PMID- 1\nTI  - A\nbroken line\n\nPMID- 2\nTI  - B\n\nTI  - no ID\n")
    assert outcome(records) == ["failed 1", "2", "failed "]
    assert "line 3" in records[0].reason


def test_pubtator_keeps_text_and_annotations(read):
    [document] = read("1|t|A|B \n1|a| KRAS\n1\t6\t10\tKRAS\tGene\t3845\n1\t0\t1\tA\tFamilyName\n1\tBind\t1\t2\n")
    assert document.text == "A|B   KRAS"
    assert document.annotations == (Annotation(6, 10, "Gene", "3845"), Annotation(0, 1, "FamilyName", ""))


@pytest.mark.parametrize(
    "bad",
    ["2|t|T\nnonsense\n", "2|t|T\n2\t0\t9\tT\tGene\n", "2|t|T\n2\t0\tx\tT\tGene\n", "2\t0\t1\tT\tGene\n", "2|t T\n"],
)
def test_pubtator_names_a_bad_record(read, bad):
    assert outcome(read(f"1|t|T\n1|a|A\n\n{bad}\n3|t|T\n3|a|A\n")) == ["1", "failed 2", "3"]


def test_stray_spaces_after_a_title_do_not_shift_the_annotations(read, caplog):
    [document] = read("1|t|On it.  \n1|a|KRAS \n1\t7\t11\tKRAS\tGene\t3845 \n")
    assert (document.text, document.annotations) == ("On it. KRAS", (Annotation(7, 11, "Gene", "3845"),))
    assert not caplog.text


def test_a_misquoted_annotation_is_kept_with_a_warning(read, caplog):
    assert len(read("1|t|KRAS\n1\t0\t4\tHRAS\tGene\n")[0].annotations) == 1
    assert "differ from the text" in caplog.text


def test_a_corpus_with_a_bad_record_raises(tmp_path):
    (tmp_path / "c").write_text("1|t|T\nnonsense\n")
    with pytest.raises(GenepinError, match="document 1: line 2"):
        list(read_pubtator(tmp_path / "c"))
