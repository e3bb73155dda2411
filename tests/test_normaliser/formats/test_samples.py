"""Real files, against readers that share no code with ours."""

import gzip
import json
import re
from collections import Counter
from html import unescape
from xml.etree import ElementTree

import pytest
from bioc import biocjson, biocxml

from normaliser.formats.reading import read_documents


@pytest.fixture(scope="module")
def samples(shared):
    paths = sorted(path for path in (shared / "data/formats").glob("*/*") if path.suffix != ".dtd")
    assert len(paths) > 60
    return {path: list(read_documents(path)) for path in paths}


def of_kind(samples, *folders):
    chosen = {path: documents for path, documents in samples.items() if path.parent.name in folders}
    assert chosen
    return chosen.items()


def tree(path):
    xml = (gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()).decode()
    xml = re.sub(r"&(?!lt;|gt;|amp;|quot;)[A-Za-z]+;", lambda found: unescape(found[0]), xml.replace("&Thetas;", "Θ"))
    return ElementTree.fromstring(xml)


def squeezed(text):
    return "".join(text.split())


def pieces(element):
    if element.tag not in ("tex-math", "object-id", "permissions") and not element.tag.endswith("}annotation"):
        yield element.text or ""
        for child in element:
            yield from pieces(child)
            yield child.tail or ""


def test_jats_loses_and_doubles_no_text(samples):
    paths = ("front/article-meta/title-group/article-title", "front/article-meta/title-group/subtitle")
    paths += ("front/article-meta/abstract", "front/article-meta/kwd-group", "body", "floats-group", "back")
    for path, [document] in of_kind(samples, "jats"):
        article = next(tree(path).iter("article"))
        wanted = [squeezed(piece) for at in paths for element in article.findall(at) for piece in pieces(element)]
        text = squeezed(document.text)
        assert [piece for piece in set(wanted) if piece not in text] == [], path.name
        assert Counter(filter(str.isalnum, text)) == Counter(filter(str.isalnum, "".join(wanted))), path.name


def test_pubmed_xml_loses_no_text(samples):
    for path, documents in of_kind(samples, "pubmed-xml"):
        for record, document in zip(tree(path), documents, strict=True):
            assert document.id == record.findtext("*/PMID")
            for element in [*record.findall(".//ArticleTitle"), *record.findall(".//Abstract/AbstractText")]:
                assert squeezed("".join(element.itertext())) in squeezed(document.text), path.name


def test_medline_loses_no_text(samples):
    for path, documents in of_kind(samples, "medline"):
        content = path.read_text(encoding="utf-8-sig")
        assert [document.id for document in documents] == re.findall(r"^PMID- (\d+)", content, re.MULTILINE)
        fields = re.findall(r"^(?:TI|AB)  - (.*(?:\n {6}.*)*)", content, re.MULTILINE)
        assert squeezed("".join(fields)) == squeezed("".join(document.text for document in documents)), path.name


def holders(document):
    return [each for passage in document.passages for each in (passage, *passage.sentences)]


def described(document, keep):
    annotations = [a for holder in (document, *holders(document)) for a in holder.annotations]
    return sorted((a.id, a.text, [(at.offset, at.length) for at in a.locations]) for a in annotations if keep(a))


def loaded(path):
    if path.suffix == ".xml":
        return biocxml.loads(path.read_text(encoding="utf-8")).documents
    content = json.loads(path.read_bytes())
    return [biocjson.decoder.parse_doc(d) for d in content.get("documents") or content.get("PubTator3") or [content]]


@pytest.mark.parametrize(("format", "load"), [("bioc-xml", biocxml.loads), ("bioc-json", biocjson.loads)])
def test_bioc_keeps_its_text_and_other_annotations(samples, marked, written, format, load):
    for path, documents in of_kind(samples, "bioc-xml", "bioc-json", "pubtator3"):
        if path.suffix == ".pubtator":
            continue
        output = load(written([marked(document) for document in documents], format).decode()).documents
        for ours, before, after in zip(documents, loaded(path), output, strict=True):
            for holder in holders(before):
                assert ours.text.startswith(holder.text or "", holder.offset), path.name
            assert [(h.offset, h.text or "") for h in holders(after)] == [
                (h.offset, h.text or "") for h in holders(before)
            ]

            def other(annotation):
                return annotation.infons.get("type") not in ("Gene", "FamilyName", "SupersededGene")

            assert described(after, other) == described(before, other), path.name
            assert len(after.relations) == len(before.relations)


def test_the_same_abstract_reads_alike_from_pubtator_and_bioc(samples):
    by_name = {path.name: documents for path, documents in samples.items()}
    [text], [bioc] = (by_name[f"pubtator3.37026113_240614.{suffix}"] for suffix in ("pubtator", "json"))
    assert (text.text, text.passages) == (bioc.text, bioc.passages)


def test_every_mention_of_every_sample_slices_and_none_is_in_the_references(samples, normaliser):
    mentions = 0
    for result in normaliser.annotate_many(document for documents in samples.values() for document in documents):
        references = [passage for passage in result.document.passages if passage.section == "references"]
        for mention in result.mentions:
            mentions += 1
            assert result.document.text[mention.start : mention.end] == mention.text
            assert not any(start <= mention.start < end for start, end, _ in references)
    assert mentions > 1000
