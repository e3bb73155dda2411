"""The routes behind the review page. They are the page's own, and may change between releases.

The service keeps nothing. For an export the page sends its files again, so that their other annotations are kept.
"""

import io
from collections.abc import Iterator
from typing import Any, Literal

from fastapi import APIRouter, Response
from fastapi.responses import JSONResponse
from pydantic import Base64Bytes, BaseModel, Field

from indexer.lexicon import COLUMNS
from normaliser.centrality import SECTION_WEIGHTS
from normaliser.documents import Document
from normaliser.errors import GenepinError
from normaliser.formats.highlighting import UNSURE_BELOW
from normaliser.formats.labels import column_label, reason_label, species_label
from normaliser.formats.reading import ReadOptions, read_stream
from normaliser.formats.records import Failure
from normaliser.formats.writing import write_results
from normaliser.results import Mention, Result
from normaliser.web import limits
from normaliser.web.curation import curated_result, own_mentions
from normaliser.web.requests import Name
from normaliser.web.service import Service
from species.mentions import SpeciesMention
from species.taxonomy import Taxonomy


class Source(BaseModel):
    """A dropped file, or pasted text under a name of the page's making."""

    name: Name
    content: Base64Bytes
    format: Literal["text"] | None = None

    def read(self) -> tuple[list[Document], list[str]]:
        """The documents, and a line for each record that failed."""
        documents, failures, characters = [], [], 0
        for record in read_stream(io.BytesIO(self.content), self.name, ReadOptions(self.format)):
            if isinstance(record, Failure):
                failures.append(str(record))
            elif isinstance(record, Document) and record.text.strip():
                documents.append(record)
                characters += len(record.text)
            if characters > limits.CHARACTERS or len(documents) + len(failures) > limits.DOCUMENTS:
                raise limits.TooLargeError(
                    f"{self.name}: the page takes files of up to {limits.DOCUMENTS:,} documents and "
                    f"{limits.CHARACTERS:,} characters; use `genepin annotate` for this one"
                )
        if not documents:
            raise GenepinError(failures[0] if failures else f"{self.name}: there is no text in it")
        return documents, failures


class Opening(Source):
    species: Name | None = None
    prefer_species: Name | None = None
    keep_annotations: bool = True


class Reviewed(BaseModel):
    """`number` is the document's place in its file, from 0."""

    number: int = Field(ge=0)
    mentions: list[Mention]
    species: list[SpeciesMention]


class ReviewedSource(Source):
    documents: list[Reviewed]

    def results(self) -> Iterator[Result]:
        documents, _ = self.read()
        for reviewed in self.documents:
            if reviewed.number >= len(documents):
                raise GenepinError(f"{self.name}: it has only {len(documents)} documents")
            yield curated_result(documents[reviewed.number], reviewed.mentions, reviewed.species)


class Export(BaseModel):
    format: Literal["bioc-xml", "bioc-json", "pubtator", "tsv", "csv", "xlsx"]
    rows: Literal["mentions", "genes"] = "mentions"
    sources: list[ReviewedSource] = Field(max_length=limits.DOCUMENTS)


def review_routes(service: Service) -> APIRouter:
    router = APIRouter(prefix="/review")

    @router.get("/settings")
    def settings() -> JSONResponse:
        with service.normaliser() as normaliser:
            taxonomy = normaliser._lexicon.taxonomy()
        largest_first = sorted(taxonomy.genes, key=lambda tax_id: -taxonomy.genes[tax_id])
        return JSONResponse(
            {
                "species": [[tax_id, _species_name(tax_id, taxonomy)] for tax_id in largest_first],
                "columns": {column: column_label(column) for column in COLUMNS},
                "section_weights": SECTION_WEIGHTS,
                "unsure_below": UNSURE_BELOW,
                "most_bytes": limits.OPEN_FILE_BYTES,
                "most_characters": limits.OPEN_CHARACTERS,
                "most_documents": limits.DOCUMENTS,
            }
        )

    @router.post("/open")
    def open_source(request: Opening) -> JSONResponse:
        documents, failures = request.read()
        with service.annotator() as normaliser:
            lexicon, records = normaliser._lexicon, []
            choices = request.model_dump(include={"species", "prefer_species"})
            for result in normaliser.annotate_many(documents, **choices):
                if own := request.keep_annotations and own_mentions(result.document, lexicon):
                    result = curated_result(result.document, own, result.species)
                records.append(_record(result, lexicon.taxonomy()) | {"from_file": bool(own)})
        return JSONResponse({"documents": records, "failures": failures})

    @router.post("/export")
    def export(request: Export) -> Response:
        results = (result for source in request.sources for result in source.results())
        write_results(results, out := io.BytesIO(), format=request.format, rows=request.rows)
        return Response(out.getvalue(), media_type="application/octet-stream")

    return router


def _record(result: Result, taxonomy: Taxonomy) -> dict[str, Any]:
    evidence = [why for mention in result.mentions for why in mention.species_evidence]
    taxa = {why.tax_id for why in evidence} | {tax_id for mention in result.mentions for tax_id in mention.tax_ids}
    return result.to_dict(include_text=True) | {
        "reasons": {why.reason: reason_label(why.reason) for why in evidence},
        "taxa": [[tax_id, _species_name(tax_id, taxonomy)] for tax_id in taxa],
    }


def _species_name(tax_id: int, taxonomy: Taxonomy) -> str:
    label = species_label(tax_id)
    return taxonomy.name(tax_id) if label.startswith("taxon ") else label
