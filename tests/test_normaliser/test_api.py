import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pandas as pd
import pytest
from lxml import html

from normaliser import Annotation, Document, GeneMatch, GenepinError, Mention, Passage, Result, pipeline

ERK = (
    GeneMatch(5595, "MAPK3", 9606, 0.9, "ERK1", "synonym"),
    GeneMatch(5594, "MAPK1", 9606, 0.8, "ERK2", "synonym"),
)


def test_threads_take_turns_at_the_pipeline(normaliser, monkeypatch):
    annotate, inside, seen = pipeline.annotate, set(), []

    def watched(*arguments):
        inside.add(threading.get_ident())
        time.sleep(0.01)
        seen.append(len(inside))
        results = annotate(*arguments)
        inside.remove(threading.get_ident())
        return results

    monkeypatch.setattr(pipeline, "annotate", watched)
    with ThreadPoolExecutor(8) as threads:
        results = list(threads.map(normaliser.annotate, ["Human IL-6 rose."] * 16))
    assert seen == [1] * 16
    assert {result.genes[0].gene_id for result in results} == {3569}


def test_a_stream_that_is_half_read_blocks_nothing(normaliser):
    stream = normaliser.annotate_many(["Human IL-6 rose.", "Mouse Trp53 fell."])
    next(stream)
    assert normaliser.annotate("Mouse Trp53 fell.").mentions == next(stream).mentions


@pytest.mark.parametrize(
    ("text", "message"),
    [(float("nan"), "text 2 is a float; give a str"), (b"p53", "a bytes"), (Path("a.xml"), "read_documents")],
)
def test_what_is_not_text_is_named(normaliser, text, message):
    with pytest.raises(GenepinError, match=message):
        list(normaliser.annotate_many(["p53", text]))


def test_given_mentions_are_linked(normaliser):
    document = Document("1", "Human IL-6 and STAT3.", annotations=(Annotation(6, 10, "Gene"),))
    assert [gene.gene_id for gene in normaliser.annotate(document, given_mentions=True).genes] == [3569]


@pytest.mark.parametrize(("text", "span"), [("", (0, 0)), (" ", (0, 1)), ("Human IL-6.", (5, 6)), ("IL-6", (4, 4))])
def test_a_given_span_that_holds_no_name_is_no_mention(normaliser, text, span):
    document = Document("1", text, annotations=(Annotation(*span, "Gene"),))
    assert normaliser.annotate(document, given_mentions=True).mentions == ()


@pytest.mark.parametrize(("sections", "found"), [(["title"], ["IL-6"]), (["abstract"], ["STAT3"]), (["table"], [])])
def test_given_mentions_are_taken_only_from_the_sections_that_are_read(normaliser, sections, found):
    passages = Passage(0, 11, "title"), Passage(12, 18, "abstract")
    document = Document("1", "Human IL-6. STAT3.", passages, (Annotation(6, 10, "Gene"), Annotation(12, 17, "Gene")))
    assert [m.text for m in normaliser.annotate(document, given_mentions=True, sections=sections).mentions] == found


def test_given_mentions_may_overlap(normaliser):
    spans = [(0, 10), (6, 8), (6, 10)]
    document = Document("1", "Human IL-6 rose.", annotations=tuple(Annotation(*span, "Gene") for span in spans))
    assert [(m.start, m.end) for m in normaliser.annotate(document, given_mentions=True).mentions] == spans


@pytest.mark.parametrize(("start", "end"), [(-1, 2), (3, 1), (0, 5)])
def test_a_given_span_outside_the_text_is_refused(normaliser, start, end):
    with pytest.raises(GenepinError, match=f"document d: {start} to {end} is no span of 4 characters"):
        normaliser.annotate(Document("d", "IL-6", annotations=(Annotation(start, end, "Gene"),)), given_mentions=True)


@pytest.mark.parametrize(
    "text", ["!?()[]/-", "\0", "A" * 20_000, "SMAD1-" + "9" * 5000, "TP\ud8003 (A\udfffB)"], ids=len
)
def test_odd_text_does_not_disturb_the_gene_after_it(normaliser, text):
    result = normaliser.annotate(f"{text}\n\nHuman IL-6 rose.", min_confidence=0, allow=[text, "", "-"])
    assert (result.mentions[-1].text, result.mentions[-1].genes[0].gene_id) == ("IL-6", 3569)


def test_a_document_takes_a_number_for_its_id():
    assert Document(7, "p53").id == "7"


def test_a_document_refuses_a_missing_text_and_a_section_that_would_never_be_read():
    with pytest.raises(GenepinError, match="document 7: its text is a float, not a str"):
        Document("7", float("nan"))
    with pytest.raises(GenepinError, match="unknown section 'Title'; choose from title"):
        Document("7", "p53", (Passage(0, 3, "Title"),))


def test_a_frame_has_a_row_for_each_gene_of_each_mention():
    mentions = Mention(0, 6, "ERK1/2", "gene", 0.8, (9606,), ERK), Mention(7, 10, "Zor", "gene", 0.1, (9606, 10090))
    frame = Result(Document("d", "ERK1/2 Zor"), mentions).to_frame()
    assert frame[["text", "gene_id", "tax_id", "confidence"]].to_numpy().tolist() == [
        ["ERK1/2", 5595, 9606, 0.9],
        ["ERK1/2", 5594, 9606, 0.8],
        ["Zor", pd.NA, 9606, 0.1],
    ]


@pytest.mark.parametrize("rows", ["mentions", "genes"])
def test_frames_join_without_changing_their_types(normaliser, rows):
    frames = [result.to_frame(rows) for result in normaliser.annotate_many(["", "Human IL-6 rose."])]
    joined = pd.concat(frames)
    assert joined[["document", "gene_id", "symbol"]].to_numpy().tolist() == [["2", 3569, "IL6"]]
    assert joined.dtypes.equals(frames[0].dtypes) and joined["gene_id"].dtype == "Int64"


def test_a_notebook_shows_highlighted_text_and_runs_none_of_it(normaliser):
    shown = html.fromstring(f"<div>{normaliser.annotate('<script>x()</script> Human IL-6 rose.')._repr_html_()}</div>")
    assert "IL-6" in shown.xpath("//mark/text()")
    assert not shown.xpath("//script") and "<script>x()</script>" in shown.text_content()
