"""The public JSON API. Each route only hands a request to the library."""

import asyncio
from collections.abc import Sequence
from importlib.metadata import version
from typing import Annotated, Any

from fastapi import APIRouter, HTTPException, Path, Query
from fastapi.responses import JSONResponse

from normaliser.errors import GenepinError
from normaliser.web import limits, replies, requests
from normaliser.web.service import Service

_ERRORS = {
    400: "The body cannot be decoded",
    401: "The token is missing or wrong",
    403: "The service has no token, and was not addressed as localhost",
    404: "No such gene",
    413: "A limit is exceeded",
    415: "The body is not sent as JSON",
    422: "An option is wrong, or the species is unknown",
    503: "The index or its search server cannot be used",
}


def api_routes(service: Service) -> APIRouter:
    errors: dict[int | str, Any] = {
        status: {"model": replies.Error, "description": meaning} for status, meaning in _ERRORS.items()
    }
    router = APIRouter(prefix="/api", responses=errors, generate_unique_id_function=lambda route: route.name)
    health_record = {"status": "ok", "version": version("genepin")}

    def records(texts: Sequence[requests.Text], options: requests.AnnotateOptions) -> list[dict[str, Any]]:
        limits.check_characters(sum(len(text.text) for text in texts))
        if not options.given_mentions and any(text.mentions for text in texts):
            raise GenepinError("mentions are linked only with given_mentions set to true")
        documents = [text.document(number) for number, text in enumerate(texts, 1)]
        with service.annotator(options.method) as normaliser:
            results = normaliser.annotate_many(documents, **options.choices())
            return [result.to_dict(include_text=options.include_text) for result in results]

    def answers(names: Sequence[str], options: requests.QueryOptions) -> list[dict[str, Any]]:
        with service.normaliser(options.method) as normaliser:
            return [answer.to_dict() for answer in normaliser.query_many(names, **options.choices())]

    def ask_index() -> None:
        with service.normaliser() as normaliser:
            normaliser.gene(1)

    @router.post("/annotate", response_model=replies.Record)
    def annotate(request: requests.AnnotateRequest) -> JSONResponse:
        """Find the genes of one text and link them to NCBI Gene IDs."""
        return JSONResponse(records([request], request)[0])

    @router.post("/annotate/batch", response_model=replies.Records)
    def annotate_batch(request: requests.AnnotateBatchRequest) -> JSONResponse:
        """Annotate many texts with the same options. The records are in the order of the documents."""
        return JSONResponse({"results": records(request.documents, request)})

    @router.get("/query", response_model=replies.Answer)
    def query(request: Annotated[requests.QueryRequest, Query()]) -> JSONResponse:
        """Look up one name or identifier."""
        return JSONResponse(answers([request.name], request)[0])

    @router.post("/query/batch", response_model=replies.Answers)
    def query_batch(request: requests.QueryBatchRequest) -> JSONResponse:
        """Look up many names with the same options. The answers are in the order of the names."""
        return JSONResponse({"results": answers(request.names, request)})

    @router.get("/genes/{gene_id}", response_model=replies.Gene)
    def gene(gene_id: Annotated[int, Path(ge=1, examples=[3552])]) -> JSONResponse:
        """A gene with its names and orthologues. A retired ID gives its successor."""
        with service.normaliser() as normaliser:
            if record := normaliser.gene(gene_id):
                return JSONResponse(record.to_dict())
        raise HTTPException(404, f"the index has no gene {gene_id}")

    @router.get("/health", response_model=replies.Health, openapi_extra={"security": []})
    async def health() -> JSONResponse:
        """Whether the index answers. This needs no token."""
        # Not on the routes' own threads, which may all be waiting for their turn to annotate.
        await asyncio.to_thread(ask_index)
        return JSONResponse(health_record)

    return router
