"""Every failure as a status and one line: {"error": "..."}."""

import json
import logging
from collections.abc import Mapping
from typing import Any

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException

from indexer.lexicon import LexiconError
from normaliser.errors import GenepinError
from normaliser.web.limits import TooLargeError
from species.taxonomy import UnknownSpeciesError

log = logging.getLogger(__name__)

LISTED_PROBLEMS = 3
LONGEST_MESSAGE = 600
_STATUSES = {GenepinError: 422, UnknownSpeciesError: 422, TooLargeError: 413}
# In place of pydantic's kinds of error, and of FastAPI's messages.
_WORDING = {
    "missing": "this is required",
    "extra_forbidden": "there is no such option",
    "Not Found": "there is no such route; /openapi.json lists them",
    "There was an error parsing the body": "the body is not JSON in UTF-8, or is nested too deeply",
}


def error_reply(status: int, message: str, headers: Mapping[str, str] | None = None) -> Response:
    # Escaped to ASCII, since a message may quote a lone surrogate.
    line = " ".join(message[:LONGEST_MESSAGE].splitlines())
    return Response(json.dumps({"error": line}), status, headers, "application/json")


def add_error_replies(app: FastAPI) -> None:
    for kind in (*_STATUSES, LexiconError, RequestValidationError, HTTPException, Exception):
        app.add_exception_handler(kind, _reply)


async def _reply(request: Request, error: Exception) -> Response:
    if isinstance(error, HTTPException):
        return error_reply(error.status_code, _WORDING.get(error.detail, error.detail), error.headers)
    if isinstance(error, RequestValidationError):
        problems = error.errors()
        too_large = any(problem["type"] in ("too_long", "string_too_long") for problem in problems)
        return error_reply(413 if too_large else 422, "; ".join(map(_described, problems[:LISTED_PROBLEMS])))
    if isinstance(error, LexiconError):
        log.warning("%s", error)
        # The health check needs no token, so it does not say where the index is.
        message = "the index cannot be used" if request.url.path == "/api/health" else str(error)
        return error_reply(503, message, {"Retry-After": "5"})
    for kind, status in _STATUSES.items():
        if isinstance(error, kind):
            return error_reply(status, str(error))
    return error_reply(500, "genepin failed on this request; the service's log has the cause")


def _described(problem: Mapping[str, Any]) -> str:
    where, *path = problem["loc"]
    if problem["type"] == "json_invalid":
        return f"the body is not JSON: {problem['ctx']['error']} at character {path[0]}"
    place = "".join(f"[{step}]" if isinstance(step, int) else f".{step}" for step in path).lstrip(".") or where
    message = _WORDING.get(problem["type"], problem["msg"].removeprefix("Value error, "))
    return f"{place}: {message[0].lower()}{message[1:]}"
