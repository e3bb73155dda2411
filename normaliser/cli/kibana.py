"""`genepin kibana`"""

import sys
from pathlib import Path
from typing import Annotated

import typer


def kibana(
    url: Annotated[
        str, typer.Argument(metavar="URL", help="Kibana's address; end it in /s/SPACE for a space.")
    ] = "http://127.0.0.1:5601",
    index: Annotated[
        str | None,
        typer.Option(envvar="GENEPIN_INDEX", metavar="URL", help="The index to show. Default: the one named genepin."),
    ] = None,
    output: Annotated[
        Path | None, typer.Option("-o", "--output", metavar="FILE", help="Only write them, as NDJSON; - is stdout.")
    ] = None,
) -> None:
    """Import data views, saved searches and a dashboard of the logged hits into Kibana."""
    from es_mappings.kibana import as_ndjson, saved_objects
    from indexer.server.address import DEFAULT_NAME, Address
    from indexer.server.kibana import import_objects

    name = Address.parse(index).name if index else DEFAULT_NAME
    if output is None:
        print(import_objects(url, name))
    elif output == Path("-"):
        sys.stdout.write(as_ndjson(saved_objects(name)))
    else:
        output.write_text(as_ndjson(saved_objects(name)), encoding="utf-8")
