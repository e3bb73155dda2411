"""Options that several commands share. Use one as `index: IndexOption = None`."""

from pathlib import Path
from typing import Annotated

import typer

IndexOption = Annotated[
    str | None,
    typer.Option(
        "--index",
        envvar="GENEPIN_INDEX",
        metavar="PATH_OR_URL",
        help="An index file, or http://host:9200/name on a search server. Default: the starter lexicon.",
    ),
]
SpeciesOption = Annotated[
    str | None, typer.Option("--species", metavar="NAME_OR_TAXID", help="Give every gene this species.")
]
PreferSpeciesOption = Annotated[
    str | None,
    typer.Option("--prefer-species", metavar="NAME_OR_TAXID", help="Lean toward this species where the text allows."),
]
MethodOption = Annotated[str, typer.Option("--method", metavar="METHOD", help="learned, kuo2011 or wang2008.")]
ModelsOption = Annotated[
    Path | None,
    typer.Option("--models", metavar="FOLDER", help="Models made by `genepin train`. Default: the shipped ones."),
]
MinConfidenceOption = Annotated[
    float | None,
    typer.Option("--min-confidence", metavar="0..1", help="Leave out less certain genes. Default: the method's own."),
]
GivenMentionsOption = Annotated[
    bool, typer.Option("--given-mentions", help="Link the input's own gene spans (never its IDs) and find no others.")
]
LogHitsOption = Annotated[
    bool, typer.Option("--log-hits", help="Write every candidate to the search server, to inspect in Kibana.")
]
