"""Results as BioC, laid into the input's own passages where it was BioC too."""

import json
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from itertools import count
from typing import IO

from normaliser.documents import Annotation, Document
from normaliser.formats.bioc import BiocSource, Node, levels, span_of
from normaliser.formats.exchange import is_replaced, mention_annotation, species_annotations
from normaliser.formats.identifiers import spell_ids
from normaliser.formats.pubtator import PubTatorSource
from normaliser.results import Mention, Result

COLLECTION: Node = {"source": "genepin", "date": "", "key": "", "infons": {"offset_unit": "code point"}}
# The type of an input's gene that was not found again, and stays only because a relation points to it.
SUPERSEDED_TYPE = "SupersededGene"


def write_bioc_json(results: Iterable[Result], out: IO[bytes]) -> None:
    out.write(json.dumps(COLLECTION).removesuffix("}").encode() + b', "documents": [')
    for number, result in enumerate(results):
        out.write(b",\n" if number else b"\n")
        out.write(json.dumps(annotated_bioc(result), ensure_ascii=False).encode(errors="replace"))
    out.write(b"\n]}\n")


def annotated_bioc(result: Result) -> Node:
    """The input's genes and families give way to the result's. Its other annotations and its relations stay."""
    source, text = result.document.source, result.document.text
    document = _copy(source.document) if isinstance(source, BiocSource) else _bare_document(result.document)
    found = [_annotation(mention_annotation(mention), text, _infons(mention)) for mention in result.mentions]
    found += [_annotation(species, text, {}) for species in species_annotations(result)]
    if not isinstance(source, BiocSource):
        found += [_annotation(given, text, {}) for given in result.document.annotations if not is_replaced(given.type)]
    found.sort(key=span_of)
    _remove_replaced(document, found)
    taken = {each["id"] for level in levels(document) for each in level["annotations"] + level["relations"]}
    taken |= {annotation["id"] for annotation in found}
    free_ids = (str(number) for number in count(1) if str(number) not in taken)
    holders = [each for passage in document["passages"] for each in levels(passage) if each["text"]]
    starts = [holder["offset"] for holder in holders]
    for annotation in found:
        annotation["id"] = annotation["id"] or next(free_ids)
        place = bisect_right(starts, span_of(annotation)[0]) - 1
        (holders[place] if place >= 0 else document)["annotations"].append(annotation)
    return document


def _copy(level: Node) -> Node:
    """Only as deep as is changed, so that a result can be written again after a gene is rejected."""
    return level | {key: [_copy(part) for part in level[key]] for key in ("passages", "sentences") if key in level}


def _remove_replaced(document: Node, found: list[Node]) -> None:
    """A new gene at an old one's place takes its ID, so that relations still point to it."""
    relations = (relation for level in levels(document) for relation in level["relations"])
    related = {node["refid"] for relation in relations for node in relation["nodes"]}
    heirs = {span_of(annotation): annotation for annotation in found if is_replaced(annotation["infons"]["type"])}
    for level in levels(document):
        kept = []
        for old in level["annotations"]:
            if not is_replaced(old["infons"].get("type")):
                kept.append(old)
            elif heir := heirs.pop(span_of(old), None):
                heir["id"] = old["id"]
            elif old["id"] in related:
                kept.append(old | {"infons": old["infons"] | {"type": SUPERSEDED_TYPE}})
        level["annotations"] = kept


def _bare_document(document: Document) -> Node:
    passages = [
        {"offset": start, "infons": {"type": section}, "text": document.text[start:end]}
        | {"sentences": [], "annotations": [], "relations": []}
        for start, end, section in document.passages
    ]
    relations = list(_relations(document.source)) if isinstance(document.source, PubTatorSource) else []
    infons = dict(document.metadata)
    return {"id": document.id, "infons": infons, "passages": passages, "annotations": [], "relations": relations}


def _relations(source: PubTatorSource) -> Iterator[Node]:
    """As BioRED spells the same relations in BioC."""
    for number, line in enumerate(source.relations, 1):
        infons = dict(zip(("type", "entity1", "entity2", "novel"), line.split("\t")[1:], strict=False))
        yield {"id": f"R{number}", "infons": infons, "nodes": []}


def _annotation(annotation: Annotation, text: str, more: dict[str, str]) -> Node:
    start, end, kind, identifier = annotation
    infons = {"type": kind, "identifier": identifier} | more
    return {
        "id": "",
        "infons": infons,
        "text": text[start:end],
        "locations": [{"offset": start, "length": end - start}],
    }


def _infons(mention: Mention) -> dict[str, str]:
    symbols = ";".join(gene.symbol for gene in mention.genes or mention.members)
    return {"name": symbols, "tax_id": spell_ids(mention.tax_ids), "confidence": f"{mention.confidence:.3f}"}
