"""Plain text: a file is one document, untouched."""

import logging
import re
from collections.abc import Iterator
from typing import IO

from normaliser.documents import Document, Passage
from normaliser.formats.records import file_id
from normaliser.formats.sections import section_of_heading

log = logging.getLogger(__name__)

# Shorter texts are abstracts, whose "Methods" is no section to skip.
ARTICLE_CHARACTERS = 6000
_SHORT_LINE = re.compile(r"^[ \t#*=\d.]{0,12}([A-Z][A-Za-z &/'’]{3,40})[:*]{0,3}[ \t]*\r?$", re.MULTILINE)
_HEADING_WORDS = 4
_LIST_OF_NAMES = re.compile(r"\s*(?:\S{1,30}+[ \t]*+(?:[\r\n]\s*+|\Z)){3,}+")


def parse_text(text: IO[str], source: str) -> Iterator[Document]:
    content = text.read()
    if _LIST_OF_NAMES.fullmatch(content):
        log.warning("%s: a list of names is read as prose here; `genepin map` looks each one up", source)
    yield text_document(file_id(source), content)


def text_document(identifier: str, text: str) -> Document:
    """An article's sections are told by headings on lines of their own, if at least three kinds occur."""
    starts = {0: "body"}
    if len(text) >= ARTICLE_CHARACTERS:
        starts |= {line.start(): section for line in _SHORT_LINE.finditer(text) if (section := _section(line[1]))}
    if len(set(starts.values()) - {"body"}) < 3:
        return Document(identifier, text)
    ends = [*list(starts)[1:], len(text)]
    passages = (Passage(start, end, section) for (start, section), end in zip(starts.items(), ends, strict=True))
    return Document(identifier, text, tuple(passages))


def _section(line: str) -> str | None:
    return section_of_heading(line) if len(line.split()) <= _HEADING_WORDS else None
