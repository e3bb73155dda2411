"""PubTator text: `ID|t|title`, `ID|a|abstract`, then annotations and relations in tab-separated columns."""

import logging
import os
import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from normaliser.documents import Annotation, Document
from normaliser.formats.records import Failure, join_passages, only_documents
from normaliser.formats.sections import section_of_label

log = logging.getLogger(__name__)

TEXT_LINE = re.compile(r"([^|\t]+)\|([^|\t]+)\|(.*)", re.DOTALL)


class PubTatorSource(NamedTuple):
    """The lines as they came: the text's, one for each of the document's annotations, and its relations."""

    texts: tuple[str, ...]
    annotations: tuple[str, ...]
    relations: tuple[str, ...]


def read_pubtator(path: str | os.PathLike[str]) -> Iterator[Document]:
    """Stream a corpus with its annotations, and raise `GenepinError` at a bad record."""
    with open(path, encoding="utf-8-sig") as lines:
        yield from only_documents(parse_pubtator(lines, str(path)))


def parse_pubtator(lines: Iterable[str], source: str) -> Iterator[Document | Failure]:
    misquoted: list[str] = []
    for identifier, block in _blocks(lines):
        try:
            document = _document(identifier, block)
            if _misquoted(document):
                document = _without_stray_spaces(document, block)
            misquoted += [identifier] * _misquoted(document)
            yield document
        except ValueError as error:
            yield Failure(source, identifier[:40], str(error))
    if misquoted:
        message = "%s: %d annotations differ from the text at their offsets, which are kept (first in document %s)"
        log.warning(message, source, len(misquoted), misquoted[0])


def _blocks(lines: Iterable[str]) -> Iterator[tuple[str, list[tuple[int, str]]]]:
    """A record ends where another ID or a second title begins: files are often joined with no blank line."""
    current, after_blank = "", True
    block: list[tuple[int, str]] = []
    for number, line in enumerate(lines, 1):
        line = line.rstrip("\r\n").lstrip("\ufeff")
        if not line.strip():
            after_blank = True
            continue
        identifier = line.partition("\t")[0].partition("|")[0].strip()
        text = TEXT_LINE.match(line)
        if (text and text[2] == "t") or (identifier != current and (text or after_blank)):
            if block:
                yield current, block
            current, block = identifier, []
        block.append((number, line))
        after_blank = False
    if block:
        yield current, block


def _misquoted(document: Document) -> int:
    lines = zip(document.annotations, document.source.annotations, strict=True)
    return sum(document.text[given.start : given.end] != line.split("\t")[3] for given, line in lines)


def _without_stray_spaces(document: Document, block: list[tuple[int, str]]) -> Document:
    """Spaces that an editor left after the title shift the abstract. They go only if every annotation then fits."""
    try:
        trimmed = _document(document.id, [(number, line.rstrip(" \t")) for number, line in block])
    except ValueError:
        return document
    return document if _misquoted(trimmed) else trimmed


def _document(identifier: str, block: list[tuple[int, str]]) -> Document:
    parts, texts, rows = [], [], []
    for number, line in block:
        if found := TEXT_LINE.match(line):
            parts.append((section_of_label(found[2]) or "body", found[3]))
            texts.append(line)
        elif line.count("\t") >= 3 and line.partition("\t")[0].strip() == identifier:
            rows.append((number, line))
        else:
            raise ValueError(f"line {number} is not this document's text (ID|t|...), annotation or relation")
    if not parts:
        raise ValueError(f"line {block[0][0]} has an annotation, but no title or abstract comes before it")
    text, passages = join_passages(parts)
    annotations, annotation_lines, relations = [], [], []
    for number, line in rows:
        _, start, end, _, kind, gene_ids, *_ = [*line.split("\t"), "", ""]
        if not start.strip().lstrip("-").isdecimal():
            relations.append(line)
            continue
        if not (end.strip().isdecimal() and 0 <= int(start) <= int(end) <= len(text)):
            raise ValueError(f"line {number}: {start} to {end} is no span of a text of {len(text)} characters")
        annotations.append(Annotation(int(start), int(end), kind.strip(), gene_ids.strip()))
        annotation_lines.append(line)
    source = PubTatorSource(tuple(texts), tuple(annotation_lines), tuple(relations))
    return Document(identifier, text, passages, tuple(annotations), source=source)
