import json

import pytest
from bioc import biocjson, biocxml

from normaliser.documents import Annotation
from normaliser.formats.records import Failure

LOADERS = {"bioc-xml": biocxml.loads, "bioc-json": biocjson.loads}


def annotation(identifier, kind, text, offset, length=None):
    location = {"offset": offset, "length": length or len(text)}
    return {"id": identifier, "infons": {"type": kind, "identifier": "99"}, "text": text, "locations": [location]}


def collection(*passages, **more):
    return json.dumps({"documents": [{"id": "1", "passages": list(passages)} | more]})


def test_passages_keep_their_offsets_and_sections(read, parts):
    [document] = read(
        collection(
            {"offset": 2, "text": "T", "infons": {"type": "front", "article-id_pmc": 5}},
            {"offset": 6, "text": "M", "infons": {"type": "title", "section_type": "METHODS"}},
            {"offset": 8, "sentences": [{"offset": 8, "text": "A."}, {"offset": 11, "text": "B."}]},
        )
    )
    assert (document.text, document.metadata) == ("  T   M A. B.", {"pmcid": "PMC5"})
    assert parts(document) == [("title", "T"), ("methods", "M"), ("body", "A. B.")]


@pytest.mark.parametrize(("offset", "warned"), [(46, False), (51, True)])
def test_offsets_in_bytes_are_told_from_those_in_characters(read, caplog, offset, warned):
    text = "At 37 °C, 5 µM of the 𝛽-blocker lowered human EGFR levels."
    [document] = read(collection({"offset": 0, "text": text, "annotations": [annotation("1", "Gene", "EGFR", offset)]}))
    assert document.annotations == (Annotation(46, 50, "Gene", "99"),)
    assert ("counts offsets in bytes" in caplog.text) == warned


def test_passages_that_all_start_at_zero_are_moved_apart(read, caplog):
    second = {"offset": 0, "text": "KRAS", "annotations": [annotation("1", "Gene", "KRAS", 0)]}
    [document] = read(collection({"offset": 0, "text": "Title"}, second))
    assert (document.text, document.annotations[0][:2]) == ("Title KRAS", (6, 10))
    assert "overlap" in caplog.text


@pytest.mark.parametrize("passage", [{"text": "A"}, {"offset": "x"}, {"offset": 0, "text": 5}, "A", None])
def test_a_bad_document_costs_no_other(read, passage):
    bad, good = read(json.dumps({"documents": [{"id": "1", "passages": [passage]}, {"id": "2", "passages": []}]}))
    assert (type(bad), bad.id, good.id, good.text) == (Failure, "1", "2", "")


@pytest.mark.parametrize("format", LOADERS)
def test_genes_are_replaced_and_all_else_is_kept(read, marked, written, format):
    given = [
        annotation("1", "Disease", "cancer", 0),
        annotation("g", "Gene", "KRAS", 7),
        annotation("h", "Gene", "foo", 12),
        annotation("i", "Gene", "bar", 16),
    ]
    relation = {"id": "2", "infons": {"valid": True}, "nodes": [{"refid": each, "role": ""} for each in "1gh"]}
    passage = {"offset": 0, "text": "cancer KRAS foo bar EGFR", "annotations": given, "infons": {"year": "2020"}}
    result = marked(read(collection(passage, relations=[relation]))[0])
    content = written(result, format)
    [document] = LOADERS[format](content.decode()).documents
    found = {a.id: (a.text, a.infons["type"], a.infons["identifier"]) for a in document.passages[0].annotations}
    assert found == {
        "1": ("cancer", "Disease", "99"),
        "g": ("KRAS", "Gene", "3845"),
        "h": ("foo", "SupersededGene", "99"),
        "3": ("EGFR", "Gene", "1956"),
    }
    assert [node.refid for node in document.relations[0].nodes] == ["1", "g", "h"]
    assert document.passages[0].infons == {"year": "2020"}
    assert written(result, format) == content


@pytest.mark.parametrize("format", LOADERS)
def test_pubtators_annotations_and_relations_are_carried_over(read, marked, written, format):
    [source] = read("1|t|KRAS cancer\n1\t5\t11\tcancer\tDisease\tD1\n1\tCause\t3845\tD1\n")
    [document] = LOADERS[format](written(marked(source), format).decode()).documents
    assert [annotation.text for annotation in document.passages[0].annotations] == ["KRAS", "cancer"]
    assert document.relations[0].infons == {"type": "Cause", "entity1": "3845", "entity2": "D1"}


@pytest.mark.parametrize("format", LOADERS)
def test_no_results_are_an_empty_collection(written, format):
    assert LOADERS[format](written([], format).decode()).documents == []
