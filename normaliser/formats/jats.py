"""JATS, the XML of PubMed Central and of most publishers. Each paragraph, caption and table row is a passage."""

import logging
from collections.abc import Iterator
from typing import IO

from normaliser.documents import Document
from normaliser.formats.records import Record, citation, file_id, join_passages
from normaliser.formats.sections import section_of_heading
from normaliser.formats.xml_records import Element, XmlFormat, all_text, parse_records, plain, text_at

log = logging.getLogger(__name__)

_SKIPPED = {"tex-math", "annotation", "annotation-xml", "object-id", "sub-article", "response", "permissions"}
# Lifted out of the paragraph that holds them, which reads on after them.
_FLOATS = {
    "fig": "figure",
    "fig-group": "figure",
    "table-wrap": "table",
    "table-wrap-group": "table",
    "array": "table",
    "supplementary-material": "back",
    "boxed-text": None,
    "fn": None,
}
_SECTIONS = {"ref-list": "references", "ack": "back", "glossary": "back", "table": "table"}
_BLOCKS = {
    *("article-title", "subtitle", "abstract", "sec", "app", "title", "p", "caption", "attrib", "alt-text"),
    *("long-desc", "list", "list-item", "def-list", "disp-quote", "statement", "speech", "verse-line", "preformat"),
    *("code", "table-wrap-foot", "notes", *_FLOATS, *_SECTIONS),
}
# One passage each, with a mark between their parts so that KRAS beside 12 is not KRAS12, nor KRAS 12.
_ROWS = {"tr": " | ", "row": " | ", "def-item": ": ", "kwd-group": "; ", "ref": " "}
_SPACED = {"break", "disp-formula", "label", "td", "th", "entry", "term", "mtd", "hr"}
_FIELDED = {"element-citation", "nlm-citation", "citation", "mixed-citation", "person-group", "name", "compound-kwd"}
_NAMED_IN_TEXT = {"fig", "table", "supplementary-material", "sec", "app", "media"}


def parse_jats(stream: IO[bytes], source: str) -> Iterator[Record]:
    identifier = rb"<article-id[^<>]*[\"'](?:pmc|pmcid|pmid|doi)[\"'][^<>]*>\s*([^<\s]+)"
    return parse_records(stream, source, XmlFormat(("article",), identifier, _article))


def _article(article: Element, source: str) -> Iterator[Document]:
    ids = {found.get("pub-id-type"): all_text(found) for found in article.iterfind("{*}front/{*}*/{*}article-id")}
    metadata = citation(pmid=ids.get("pmid", ""), pmcid=ids.get("pmcid") or ids.get("pmc", ""), doi=ids.get("doi", ""))
    identifier = metadata.get("pmcid") or metadata.get("pmid") or metadata.get("doi") or file_id(source)
    reader = _PassageReader()
    for path, section in (
        ("front/article-meta/title-group/article-title", "title"),
        ("front/article-meta/title-group/subtitle", "title"),
        ("front/article-meta/abstract", "abstract"),
        ("front/article-meta/kwd-group", "abstract"),
        ("body", "body"),
        ("floats-group", "body"),
        ("floats-wrap", "body"),
        ("back", "back"),
    ):
        for element in article.iterfind("{*}" + path.replace("/", "/{*}")):
            reader.read(element, section)
            reader.end_passage(section)
    if not reader.parts:
        raise ValueError("the article has no title, abstract or body where JATS puts them")
    if article.find("{*}body") is None:
        log.warning("%s: document %s has no body, so only its title and abstract were read", source, identifier)
    yield Document(identifier, *join_passages(reader.parts, "\n"), metadata=metadata)


class _PassageReader:
    """Walks the tree once. An element that is in no table above is inline, so that no text is lost."""

    def __init__(self) -> None:
        self.parts: list[tuple[str, str]] = []
        self._pieces: list[str] = []
        self._lifted: list[tuple[Element, str]] = []
        self._only_label = False
        self._in_row = False

    def read(self, element: Element, outer: str) -> None:
        tag = _tag(element)
        if tag in _SKIPPED:
            return
        section = _section(element, tag, outer)
        if tag in _FLOATS and (self._in_row or (self._pieces and not self._only_label)):
            self._lifted.append((element, outer))
        elif tag in _ROWS and not self._in_row:
            self.end_passage(outer)
            self._row(element, section, _ROWS[tag])
            self.end_passage(section)
        elif tag in _BLOCKS and not self._in_row:
            if not self._only_label:
                self.end_passage(outer)
            self._content(element, section)
            self.end_passage(section)
        elif tag in _BLOCKS or tag in _SPACED or tag in _ROWS:
            opens_passage = tag == "label" and not self._pieces
            self._add(" ")
            self._content(element, section)
            self._add(" ")
            self._only_label = opens_passage and bool(self._pieces)
        elif tag == "xref" and element.get("ref-type") not in _NAMED_IN_TEXT and self._follows_word(element):
            self._add(f" [{all_text(element)}]")
        else:
            self._content(element, section, " " if tag in _FIELDED else "")

    def end_passage(self, section: str) -> None:
        if (text := plain("".join(self._pieces))).strip():
            self.parts.append((section, text))
        lifted = self._lifted
        self._pieces, self._lifted, self._only_label = [], [], False
        for element, outer in lifted:
            self.read(element, outer)

    def _content(self, element: Element, section: str, between: str = "") -> None:
        self._add(element.text)
        for child in element:
            self.read(child, section)
            self._add(child.tail or between)

    def _row(self, element: Element, section: str, separator: str) -> None:
        self._in_row = True
        self._add(element.text)
        for cell in element:
            if self._pieces and all_text(cell):
                self._pieces += [self._pieces.pop().rstrip(), separator]
            self.read(cell, section)
            self._add(cell.tail)
        self._in_row = False

    def _add(self, text: str | None) -> None:
        if text and not text.isspace():
            self._pieces.append(text)
            self._only_label = False
        elif text and self._pieces:
            self._pieces.append(text)

    def _follows_word(self, citation: Element) -> bool:
        before = self._pieces[-1][-1] if self._pieces else ""
        return (before.isalnum() or before == ".") and all_text(citation)[:1].isalnum()


def _tag(element: Element) -> str:
    return element.tag.rpartition("}")[2]


def _section(element: Element, tag: str, outer: str) -> str:
    if tag in ("sec", "app") and outer in ("body", "back"):
        named = section_of_heading(text_at(element, "{*}title")) or section_of_heading(element.get("sec-type", ""))
        return named or outer
    if tag == "supplementary-material" and outer in ("figure", "table"):
        return outer
    return _FLOATS.get(tag) or _SECTIONS.get(tag) or outer
