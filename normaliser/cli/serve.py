"""`genepin serve`."""

import os
import sys
from importlib.util import find_spec
from typing import Annotated

import typer

from normaliser.cli.options import IndexOption, MethodOption, ModelsOption
from normaliser.errors import GenepinError


def serve(
    host: Annotated[
        str, typer.Option(metavar="ADDRESS", help="Where to listen. Beyond loopback, set GENEPIN_TOKEN.")
    ] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535, metavar="N", help="0 takes any free port.")] = 8000,
    method: MethodOption = "learned",
    models: ModelsOption = None,
    index: IndexOption = None,
) -> None:
    """Serve the review page and the JSON API.

    If GENEPIN_TOKEN is set, requests must carry it as a bearer token.
    """
    if not (find_spec("fastapi") and find_spec("uvicorn")):
        raise GenepinError('the service needs FastAPI and Uvicorn: pip install ".[serve]" in the clone of genepin')
    from normaliser.web.listening import listen
    from normaliser.web.service import Service

    def announce(url: str) -> None:
        print(f"genepin: serving on {url} (open it in a browser; Ctrl+C stops it)", file=sys.stderr, flush=True)

    listen(Service(index, method, models), host, port, os.environ.get("GENEPIN_TOKEN", "").strip(), announce)
