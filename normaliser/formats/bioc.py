"""BioC's data model, held as its JSON form is, whichever form the file had."""

import logging
from collections.abc import Iterator
from typing import Any, NamedTuple

from normaliser.documents import Annotation, Document, Passage
from normaliser.formats import limits
from normaliser.formats.records import citation
from normaliser.formats.sections import section_of_heading, section_of_label

log = logging.getLogger(__name__)

Node = dict[str, Any]

_IDENTIFIER_KEYS = (
    "identifier",
    "Identifier",
    "NCBI Gene",
    "NCBI Gene identifier",
    "NCBI_Gene",
    "NCBI Taxonomy",
    "cui",
)


class BiocSource(NamedTuple):
    """The whole input document, with every list present and every location in code points of `Document.text`."""

    document: Node


def bioc_document(document: Node, source: str) -> Document:
    """Passages keep their offsets, and the gaps between them are spaces. `document` is changed and kept."""
    _complete(document)
    if _counts_bytes(document):
        log.warning("%s: document %s counts offsets in bytes; the output counts characters", source, document["id"])
        for holder, annotation in _annotations_in_text(document):
            annotation["locations"] = [_in_characters(holder, location) for location in annotation["locations"]]
    pieces, passages, end, moved = [], [], 0, False
    for passage in document["passages"]:
        moved |= _move_after(passage, end)
        for holder in [passage] if passage["text"] or not passage["sentences"] else passage["sentences"]:
            moved |= _move_after(holder, max(end, passage["offset"]))
            limits.check_length(holder["offset"] + len(holder["text"]))
            pieces += [" " * (holder["offset"] - end), holder["text"]]
            end = holder["offset"] + len(holder["text"])
        passages.append(Passage(passage["offset"], end, _section(passage["infons"])))
    if moved:
        log.warning("%s: document %s has passages that overlap; they were moved apart", source, document["id"])
    text = "".join(pieces)
    annotations = _annotations(document, text, source)
    return Document(document["id"], text, tuple(passages), annotations, _metadata(document), BiocSource(document))


def levels(node: Node) -> Iterator[Node]:
    """A document or passage, and everything in it that can hold annotations and relations."""
    yield node
    for part in node.get("passages") or node.get("sentences") or ():
        yield from levels(part)


def span_of(annotation: Node) -> tuple[int, int]:
    """A mention in several pieces spans them all."""
    locations = annotation["locations"]
    start = min((location["offset"] for location in locations), default=0)
    return start, max((location["offset"] + location["length"] for location in locations), default=0)


def _complete(document: Node) -> None:
    document.pop("sentences", None)
    for passage in document["passages"]:
        passage["sentences"] = passage.get("sentences") or []
        for holder in (passage, *passage["sentences"]):
            holder["offset"], holder["text"] = _number(holder, "offset"), "".join([holder.get("text") or ""])
    for level in levels(document):
        level["infons"] = dict(level.get("infons") or {})
        level["annotations"] = [_with_defaults(each, text="", locations=[]) for each in level.get("annotations") or ()]
        level["relations"] = [_with_defaults(each, nodes=[]) for each in level.get("relations") or ()]
        for annotation in level["annotations"]:
            annotation["text"] = str(annotation["text"])
            annotation["locations"] = [
                {key: _number(at, key) for key in ("offset", "length")} for at in annotation["locations"]
            ]
        for relation in level["relations"]:
            relation["nodes"] = [
                {key: str(node.get(key, "")) for key in ("refid", "role")} for node in relation["nodes"]
            ]


def _number(node: Node, key: str) -> int:
    try:
        return int(node[key])
    except (TypeError, ValueError):
        raise ValueError(f"the {key} {node[key]!r} is not a whole number") from None


def _with_defaults(node: Node, **defaults: object) -> Node:
    filled = {key: node.get(key) or value for key, value in defaults.items()}
    return node | filled | {"id": str(node.get("id", "")), "infons": dict(node.get("infons") or {})}


def _annotations_in_text(document: Node) -> Iterator[tuple[Node, Node]]:
    """Each annotation that lies in a passage or sentence with other characters than ASCII, and that holder."""
    for passage in document["passages"]:
        for holder in levels(passage):
            if not holder["text"].isascii():
                yield from ((holder, annotation) for annotation in holder["annotations"])


def _counts_bytes(document: Node) -> bool:
    """BioC's DTD asks for bytes and most files count characters: the annotations' own text tells which."""
    lead = 0
    for holder, annotation in _annotations_in_text(document):
        if len(annotation["locations"]) == 1:
            [location] = annotation["locations"]
            if _slice(holder, location) == annotation["text"]:
                lead -= _in_characters(holder, location) != location
            else:
                lead += _slice(holder, _in_characters(holder, location)) == annotation["text"]
    return lead > 0


def _slice(holder: Node, location: Node) -> str:
    start = location["offset"] - holder["offset"]
    return str(holder["text"][start : start + location["length"]])


def _in_characters(holder: Node, location: Node) -> Node:
    start = location["offset"] - holder["offset"]
    encoded = holder["text"][: start + location["length"]].encode(errors="replace")
    before, inside = encoded[:start], encoded[start : start + location["length"]]
    return {
        "offset": holder["offset"] + len(before.decode(errors="ignore")),
        "length": len(inside.decode(errors="ignore")),
    }


def _move_after(holder: Node, end: int) -> bool:
    if holder["offset"] >= end:
        return False
    distance = end + (end > 0) - holder["offset"]
    for level in levels(holder):
        level["offset"] += distance
        for annotation in level["annotations"]:
            for location in annotation["locations"]:
                location["offset"] += distance
    return True


def _annotations(document: Node, text: str, source: str) -> tuple[Annotation, ...]:
    annotations, outside = [], 0
    for annotation in (each for level in levels(document) for each in level["annotations"] if each["locations"]):
        start, end = span_of(annotation)
        infons = annotation["infons"]
        identifier = next((str(infons[key]) for key in _IDENTIFIER_KEYS if infons.get(key)), "")
        if 0 <= start <= end <= len(text):
            annotations.append(Annotation(start, end, str(infons.get("type", "")), identifier))
        else:
            outside += 1
    if outside:
        log.warning("%s: document %s has %d annotations outside its text", source, document["id"], outside)
    return tuple(annotations)


def _section(infons: Node) -> str:
    """PubTator's full texts call every heading `title`, so the section's own label goes first."""
    labels = [str(infons.get(key, "")) for key in ("section_type", "section", "type")]
    return next(filter(None, (section_of_label(label) or section_of_heading(label) for label in labels)), "body")


def _metadata(document: Node) -> dict[str, str]:
    front = document["passages"][0]["infons"] if document["passages"] else {}

    def find(*keys: str) -> str:
        return next((str(at[key]) for at in (document, document["infons"], front) for key in keys if at.get(key)), "")

    return citation(
        pmid=find("pmid", "article-id_pmid"), pmcid=find("pmcid", "article-id_pmc"), doi=find("doi", "article-id_doi")
    )
