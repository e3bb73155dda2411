"""PubMed's XML: articles, books and deletions, as in the baseline and daily update files."""

from collections.abc import Iterator
from typing import IO

from normaliser.documents import Document
from normaliser.formats.records import Deletion, Record, citation, join_passages
from normaliser.formats.xml_records import Element, XmlFormat, all_text, parse_records, plain, text_at

_DELETIONS = ("DeleteCitation", "DeleteDocument")
_TITLES = ("Article/ArticleTitle", "ArticleTitle", "Book/BookTitle", "Article/VernacularTitle")
_RETRACTION = "CommentsCorrectionsList/CommentsCorrections[@RefType='RetractionIn']"


def parse_pubmed(stream: IO[bytes], source: str) -> Iterator[Record]:
    tags = ("PubmedArticle", "PubmedBookArticle", *_DELETIONS)
    return parse_records(stream, source, XmlFormat(tags, rb"<PMID[^<>]*>\s*(\w+)", _records))


def _records(element: Element, source: str) -> Iterator[Record]:
    if element.tag in _DELETIONS:
        yield from (Deletion(all_text(pmid), pmid.get("Version", "1")) for pmid in element.iterfind("PMID"))
        return
    entry = element.find("MedlineCitation" if element.tag == "PubmedArticle" else "BookDocument")
    if entry is None or (pmid := entry.find("PMID")) is None or not all_text(pmid):
        raise ValueError("the record has no PMID")
    title = next(filter(None, (text_at(entry, path) for path in _TITLES)), "")
    paragraphs = entry.findall("Article/Abstract/AbstractText") or entry.findall("Abstract/AbstractText")
    text, passages = join_passages([("title", title), ("abstract", " ".join(filter(None, map(_labelled, paragraphs))))])
    ids = {found.get("IdType"): all_text(found) for found in element.iterfind("*/ArticleIdList/ArticleId")}
    metadata = citation(
        pmid=all_text(pmid),
        version=pmid.get("Version", "1"),
        pmcid=ids.get("pmc", ""),
        doi=ids.get("doi", ""),
        retracted=entry.find(_RETRACTION) is not None,
    )
    yield Document(all_text(pmid), text, passages, metadata=metadata)


def _labelled(paragraph: Element) -> str:
    """As NCBI's corpora join a structured abstract, so that their offsets hold here."""
    label = plain(paragraph.get("Label", ""))
    return f"{label}: {all_text(paragraph)}".rstrip() if label and label != "UNLABELLED" else all_text(paragraph)
