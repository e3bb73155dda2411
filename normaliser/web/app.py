"""The service put together: guards, the API, the review page's own routes and its files."""

import mimetypes
from importlib.metadata import version
from pathlib import Path

from fastapi import FastAPI
from fastapi.responses import FileResponse
from fastapi.staticfiles import StaticFiles

from normaliser.web.errors import add_error_replies
from normaliser.web.guards import Guard
from normaliser.web.review import review_routes
from normaliser.web.routes import api_routes
from normaliser.web.service import Service

PAGE = Path(__file__).parent / "static"


def create_app(service: Service, token: str = "") -> FastAPI:
    # FastAPI's own documentation pages load their scripts from another site, so they are left out.
    app = FastAPI(
        title="genepin",
        summary="Find the genes in biomedical text, decide their species and link them to NCBI Gene IDs.",
        version=version("genepin"),
        docs_url=None,
        redoc_url=None,
        redirect_slashes=False,
    )
    app.add_middleware(Guard, token=token)
    add_error_replies(app)
    app.include_router(api_routes(service))
    app.include_router(review_routes(service), include_in_schema=False)
    app.add_api_route("/", lambda: FileResponse(PAGE / "index.html"), include_in_schema=False)
    mimetypes.add_type("text/javascript", ".js")  # Windows may call it plain text, which browsers will not run.
    app.mount("/static", StaticFiles(directory=PAGE))
    if token:
        document = app.openapi()
        document["components"]["securitySchemes"] = {"token": {"type": "http", "scheme": "bearer"}}
        document["security"] = [{"token": []}]
    return app
