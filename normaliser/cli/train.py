"""`genepin train`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from normaliser.cli.options import IndexOption


def train(
    corpora: Annotated[Path, typer.Argument(metavar="CORPORA", help="The folder of training corpora.")],
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="FOLDER", help="Write the models here; use them with --models.")
    ],
    method: Annotated[
        list[str] | None,
        typer.Option("--method", metavar="METHOD", help="learned, kuo2011 or wang2008. May be repeated. Default: all."),
    ] = None,
    extra: Annotated[
        list[Path] | None,
        typer.Option(metavar="FILE", help="Also learn from this annotated BioC or PubTator file. May be repeated."),
    ] = None,
    seed: Annotated[
        int, typer.Option(min=0, max=2**31 - 1, metavar="N", help="The same seed and inputs give the same models.")
    ] = 0,
    index: IndexOption = None,
) -> None:
    """Rebuild the models from annotated corpora, and from your own annotations."""
    from normaliser.training import train_models

    def announce(name: str) -> None:
        print(f"genepin: training {name}", file=sys.stderr)

    train_models(corpora, output, methods=method or (), extra=extra or (), index=index, seed=seed, on_start=announce)
    print(f"genepin: models written to {output}", file=sys.stderr)
