"""MEDLINE's tagged lines, as in the `.nbib` files that PubMed saves."""

import re
from collections.abc import Iterable, Iterator

from normaliser.documents import Document
from normaliser.formats.records import Failure, citation, join_passages

_FIELD = re.compile(r"([A-Z][A-Z0-9]{1,3}) {0,2}-(?: |$)")
_CONTINUATION = " " * 6


def parse_medline(lines: Iterable[str], source: str) -> Iterator[Document | Failure]:
    fields: dict[str, list[list[str]]] = {}
    value: list[str] = []
    fault, start, after_blank = "", 0, False
    for number, line in enumerate(lines, 1):
        line = line.rstrip("\n").lstrip("\ufeff")
        if line.startswith(_CONTINUATION) or (line[:1].isspace() and line.strip()):
            value.append(line.strip())
            continue
        if not line.strip():
            after_blank = True
            continue
        tag = _FIELD.match(line)
        # An empty line inside a record must not cut it in two, and a missing one must not join two.
        opens = tag and (tag[1] in ("PMID", "PMC") if after_blank else tag[1] == "PMID" and "PMID" in fields)
        repeats = tag and after_blank and tag[1] == "TI" and "TI" in fields
        if fields and (opens or repeats):
            yield _record(fields, fault, source, start)
            fields, fault = {}, ""
        start, after_blank = start if fields else number, False
        if tag:
            value = [line[tag.end() :].strip()]
            fields.setdefault(tag[1], []).append(value)
        else:
            fault = fault or f"line {number} has no tag, and is not indented as a continuation"
    if fields or fault:
        yield _record(fields, fault, source, start)


def _record(fields: dict[str, list[list[str]]], fault: str, source: str, line: int) -> Document | Failure:
    def values(tag: str) -> list[str]:
        return [text for lines in fields.get(tag, ()) if (text := " ".join(filter(None, lines)))]

    def first(*tags: str) -> str:
        return next((text for tag in tags for text in values(tag)), "")

    identifier = first("PMID", "PMC")
    if fault or not identifier:
        return Failure(source, identifier, fault or f"the record at line {line} has no PMID")
    doi = next((text.removesuffix(" [doi]") for text in values("LID") + values("AID") if text.endswith("[doi]")), "")
    text, passages = join_passages([("title", first("TI", "BTI", "TT")), ("abstract", " ".join(values("AB")))])
    metadata = citation(pmid=first("PMID"), pmcid=first("PMC"), doi=doi, retracted=bool(first("RIN")))
    return Document(identifier, text, passages, metadata=metadata)
