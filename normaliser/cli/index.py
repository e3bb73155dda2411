"""`genepin index`: make, change and inspect an index of gene names."""

import sys
from contextlib import closing
from pathlib import Path
from typing import Annotated

import typer

from normaliser.cli.options import IndexOption
from normaliser.errors import GenepinError

app = typer.Typer(help="Make, change and inspect an index of gene names.", no_args_is_help=True, rich_markup_mode=None)

NEW_INDEX = "genepin.sqlite"
FILES = "gene_info, gene2pubmed, gene_history, gene_orthologs, taxonomy, Cellosaurus or your own synonyms."
TargetOption = Annotated[
    str | None,
    typer.Option(
        "--index",
        envvar="GENEPIN_INDEX",
        metavar="PATH_OR_URL",
        help=f"The file to write, or http://host:9200/name on a search server. Default: {NEW_INDEX}.",
    ),
]


@app.command()
def build(
    files: Annotated[list[Path] | None, typer.Argument(metavar="FILE", help=FILES)] = None,
    starter: Annotated[bool, typer.Option("--starter", help="Begin with the starter lexicon.")] = False,
    index: TargetOption = None,
) -> None:
    """Make an index. A later gene_info file replaces the genes of the taxa that it holds."""
    from indexer import building
    from indexer.description import size_of
    from indexer.progress import progress_bar

    with progress_bar() as progress:
        made = building.build(index or NEW_INDEX, files or [], starter=starter, progress=progress)
    _report(size_of(made), index)


@app.command()
def update(
    files: Annotated[list[Path], typer.Argument(metavar="FILE", help=FILES)], index: TargetOption = None
) -> None:
    """Replace the taxa that the files hold, and keep the rest.

    With no --index, and no genepin.sqlite in this folder yet, that file is made from the starter lexicon and the files.
    """
    from indexer import building
    from indexer.description import size_of
    from indexer.progress import progress_bar

    with progress_bar() as progress:
        if index or Path(NEW_INDEX).exists():
            made = building.update(index or NEW_INDEX, files, progress=progress)
        else:
            made = building.build(NEW_INDEX, files, starter=True, progress=progress)
    _report(size_of(made), index)


@app.command()
def download(
    species: Annotated[
        list[str] | None, typer.Option("--species", metavar="NAME_OR_TAXID", help="Repeat it for several.")
    ] = None,
    everything: Annotated[bool, typer.Option("--all", help="Every species: about 2 GB.")] = False,
    folder: Annotated[Path, typer.Option("--output-dir", metavar="FOLDER", help="Where the files go.")] = Path("ncbi"),
    mirror: Annotated[str | None, typer.Option("--mirror", metavar="URL", help="A copy of NCBI's FTP site.")] = None,
) -> None:
    """Fetch NCBI's current files, and print their paths. Run it again to resume."""
    import shlex

    from indexer.download import NCBI, download
    from indexer.progress import progress_bar

    if bool(species) == everything:
        raise GenepinError("give either --species NAME (repeat it for several) or --all")
    with progress_bar() as progress:
        paths = download(folder, species or [], mirror or NCBI, progress)
    print(*paths, sep="\n")
    print(f"Index them with: genepin index build --starter {shlex.join(map(str, paths))}", file=sys.stderr)


@app.command()
def info(
    index: IndexOption = None,
    output_format: Annotated[str, typer.Option("--format", metavar="FORMAT", help="table or json.")] = "table",
) -> None:
    """Show the format version, the taxa, the counts and the dates of the data."""
    from indexer.description import describe
    from indexer.opening import open_lexicon

    if output_format not in ("table", "json"):
        raise GenepinError(f"unknown format {output_format!r}; choose from table, json")
    with closing(open_lexicon(index)) as lexicon:
        print(lexicon.info().to_json() if output_format == "json" else "\n".join(describe(lexicon)))


@app.command()
def mappings() -> None:
    """Print the search server's analysers and mappings as JSON."""
    import json

    from es_mappings.mappings import index_body

    print(json.dumps(index_body(), indent=2))


def _report(size: str, index: str | None) -> None:
    print(f"The index holds {size}.", file=sys.stderr)
    if not index:
        print(f"Use it with --index {NEW_INDEX}, or set GENEPIN_INDEX={Path(NEW_INDEX).resolve()}", file=sys.stderr)
