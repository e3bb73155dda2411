"""Records out of a large XML file, each parsed alone so that a malformed one costs no other.

The parser never sees the file's DOCTYPE, so there is no DTD or entity for it to load or expand.
"""

import logging
import re
from codecs import BOM_UTF8
from collections.abc import Callable, Iterable, Iterator
from typing import IO, NamedTuple, TypeAlias

from lxml import etree

from normaliser.formats import limits
from normaliser.formats.entities import entity_text
from normaliser.formats.records import Failure, Record

log = logging.getLogger(__name__)

Element: TypeAlias = etree._Element

_CHUNK_BYTES = 1 << 16
_OPAQUE = rb"<(?:!--.*?(?:-->|\Z)|!\[CDATA\[.*?(?:\]\]>|\Z))"
_ENTITY = re.compile(rb"&(?!(?:lt|gt|amp|quot|apos);)([A-Za-z][\w.-]{0,40});")
_ENTITY_IN_TEXT = re.compile(_OPAQUE + b"|" + _ENTITY.pattern, re.DOTALL)
_ENCODING = re.compile(rb"<\?xml[^>]{0,100}?(encoding\s*=\s*[\"'][\w.-]+[\"'])")
_PREFIX = re.compile(rb"xmlns:([A-Za-z][\w.-]*)")
_ROOT = re.compile(rb"<([A-Za-z][\w:.-]*)(?:\s[^<>]*)?(?<!/)>")
_COMMENT = re.compile(_OPAQUE, re.DOTALL)
_SPACES = re.compile(r"[ \t\r\n]{2,}|[\t\r\n]")


class XmlFormat(NamedTuple):
    """`tags` are the records' elements. `identifier` finds a record's ID in its bytes, for when it is malformed."""

    tags: tuple[str, ...]
    identifier: bytes
    convert: Callable[[Element, str], Iterable[Record]]


def parse_records(stream: IO[bytes], source: str, format: XmlFormat) -> Iterator[Record]:
    parser = etree.XMLParser(resolve_entities=False, no_network=True, remove_comments=True, remove_pis=True)
    head = stream.read(_CHUNK_BYTES)
    if not head.lstrip(BOM_UTF8 + b" \t\r\n").startswith(b"<"):
        raise ValueError("it does not begin as XML does" if head else "the file is empty")
    declared = _ENCODING.search(head[:200])
    prefixes = sorted({b"mml", b"xlink", *_PREFIX.findall(head)} - {b"xml"})
    opening = b'<?xml version="1.0" %s?><r %s>' % (
        declared[1] if declared else b"",
        b" ".join(b'xmlns:%s="%s"' % (prefix, prefix) for prefix in prefixes),
    )
    unknown: set[str] = set()
    for line, record in _split(head, stream, format.tags):
        try:
            element = etree.fromstring(opening + _spell_entities(record, unknown) + b"</r>", parser)[0]
            yield from format.convert(element, source)
        except (etree.XMLSyntaxError, ValueError) as error:
            found = re.search(format.identifier, record)
            yield Failure(source, found[1].decode(errors="replace") if found else "", _reason(error, line))
    if unknown:
        log.warning("%s: &%s; is no standard character, and is left as it is spelled", source, min(unknown))


def plain(text: str) -> str:
    """XML's own white space, as one space. No-break and thin spaces are the author's, and stay."""
    return _SPACES.sub(" ", text).strip(" ")


def text_at(element: Element, path: str) -> str:
    return "" if (found := element.find(path)) is None else all_text(found)


def all_text(element: Element) -> str:
    return plain(etree.tostring(element, method="text", encoding=str, with_tail=False))


def _split(head: bytes, stream: IO[bytes], tags: tuple[str, ...]) -> Iterator[tuple[int, bytes]]:
    """Each record's line and bytes. A record that lacks one of its own two tags is given as it is, to fail."""
    names = "|".join(tags).encode()
    boundary = re.compile(_OPAQUE + rb"|<(/?)(?:%s)(?:\s[^<>]*)?>" % names, re.DOTALL)
    buffer, start, searched, line, inside, more = head, 0, 0, 1, False, True
    while more:
        # Reading as much again as is held keeps a huge record linear.
        chunk = stream.read(max(_CHUNK_BYTES, min(len(buffer) - start, limits.RECORD_BYTES // 8)))
        buffer, searched, start, more = buffer[start:] + chunk, searched - start, 0, bool(chunk)
        for found in boundary.finditer(buffer, searched):
            if found[1] is None and found.end() == len(buffer) and more:
                break
            searched = found.end()
            if found[1] is not None:
                end = found.end() if found[1] else found.start()
                if inside or found[1]:
                    yield line, buffer[start:end]
                line += buffer.count(b"\n", start, end)
                start, inside = end, not found[1]
        else:
            searched = max(searched, buffer.rfind(b"<"))
    root = _ROOT.search(_COMMENT.sub(b"", head))
    if inside:
        yield line, buffer[start:]
    if inside or (root and root[1].decode() not in tags and b"</" + root[1] not in buffer[start:]):
        raise EOFError


def _spell_entities(record: bytes, unknown: set[str]) -> bytes:
    def spell(found: re.Match[bytes]) -> bytes:
        if found[1] is None:
            return found[0]
        if text := entity_text(found[1].decode()):
            return b"".join(b"&#%d;" % ord(character) for character in text)
        unknown.add(found[1].decode())
        return b"&amp;" + found[0][1:]

    return _ENTITY_IN_TEXT.sub(spell, record) if _ENTITY.search(record) else record


def _reason(error: Exception, line: int) -> str:
    if not isinstance(error, etree.XMLSyntaxError):
        return f"line {line}: {error}"
    if "depth" in error.msg:
        return f"line {line}: elements are nested deeper than the limit of {limits.NESTING}"
    # The parser counts lines from the record's start, and advises options that a user cannot set.
    cause = re.sub(r",? line \d+(, column \d+)?|,? (try|use) XML_PARSE_HUGE.*", "", " ".join(error.msg.split()))
    return f"line {line + (error.lineno or 1) - 1}: malformed XML ({cause})"
