"""BioC's XML form, to and from the JSON form in which it is held."""

import json
import re
from collections.abc import Iterable, Iterator
from typing import IO

from lxml import etree

from normaliser.documents import Document
from normaliser.formats.bioc import Node, bioc_document
from normaliser.formats.bioc_output import COLLECTION, annotated_bioc
from normaliser.formats.records import Record
from normaliser.formats.xml_records import Element, XmlFormat, parse_records, text_at
from normaliser.results import Result

# For each element: its attributes, then its children in the DTD's order. A plural is a list of elements.
_LAYOUT = {
    "collection": ((), ("source", "date", "key", "infons")),
    "document": ((), ("id", "infons", "passages", "annotations", "relations")),
    "passage": ((), ("infons", "offset", "text", "sentences", "annotations", "relations")),
    "sentence": ((), ("infons", "offset", "text", "annotations", "relations")),
    "annotation": (("id",), ("infons", "locations", "text")),
    "relation": (("id",), ("infons", "nodes")),
    "location": (("offset", "length"), ()),
    "node": (("refid", "role"), ()),
}
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def parse_bioc_xml(stream: IO[bytes], source: str) -> Iterator[Record]:
    return parse_records(stream, source, XmlFormat(("document",), rb"<id>\s*([^<\s]+)", _document))


def write_bioc_xml(results: Iterable[Result], out: IO[bytes]) -> None:
    """A character that XML cannot hold becomes a space, so that offsets hold."""
    header = etree.tostring(_element("collection", COLLECTION)).removesuffix(b"</collection>")
    out.write(b'<?xml version="1.0" encoding="UTF-8"?>\n<!DOCTYPE collection SYSTEM "BioC.dtd">\n' + header + b"\n")
    for result in results:
        out.write(etree.tostring(_element("document", annotated_bioc(result)), encoding="utf-8", pretty_print=True))
    out.write(b"</collection>\n")


def _document(element: Element, source: str) -> Iterator[Document]:
    try:
        yield bioc_document(_node(element) | {"id": text_at(element, "id")}, source)
    except KeyError as error:
        raise ValueError(f"a passage, sentence or location has no {error.args[0]}") from error


def _node(element: Element) -> Node:
    attributes, children = _LAYOUT[element.tag]
    node: Node = {name: element.get(name) for name in attributes if name in element.attrib}
    node |= {name: {} if name == "infons" else [] for name in children if name.endswith("s")}
    for child in element:
        if child.tag == "infon" and "infons" in node:
            node["infons"][child.get("key", "")] = child.text or ""
        elif f"{child.tag}s" in children:
            node[f"{child.tag}s"].append(_node(child))
        elif child.tag in children and not child.tag.endswith("s"):
            node[child.tag] = etree.tostring(child, method="text", encoding=str, with_tail=False)
    return node


def _element(tag: str, node: Node) -> Element:
    attributes, children = _LAYOUT[tag]
    element = etree.Element(tag, {name: _xml_text(node[name]) for name in attributes})
    for name in children:
        if name == "infons":
            for key, value in node[name].items():
                etree.SubElement(element, "infon", key=_xml_text(key)).text = _xml_text(value)
        elif name.endswith("s"):
            element.extend([_element(name[:-1], child) for child in node[name]])
        elif node[name] != "" or not node.get("sentences"):
            etree.SubElement(element, name).text = _xml_text(node[name])
    return element


def _xml_text(value: object) -> str:
    """PubTator3's infons hold numbers, lists and objects as well."""
    return _NOT_XML.sub(" ", value if isinstance(value, str) else json.dumps(value, ensure_ascii=False))
