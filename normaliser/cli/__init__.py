"""The `genepin` command. Each command imports the library inside its function, so that `--help` is instant."""

import io
import logging
import os
import sys
from typing import Annotated

import typer

from normaliser.cli import annotate, evaluate, index, kibana, query, serve, train
from normaliser.cli.map import map_table
from normaliser.errors import GenepinError

# Plain help, because importing rich would take most of the time that `--help` is allowed.
app = typer.Typer(add_completion=False, no_args_is_help=True, pretty_exceptions_enable=False, rich_markup_mode=None)

app.command("annotate")(annotate.annotate)
app.command("query")(query.query)
app.command("map")(map_table)
app.add_typer(index.app, name="index")
app.command("evaluate")(evaluate.evaluate)
app.command("train")(train.train)
app.command("serve")(serve.serve)
app.command("kibana")(kibana.kibana)


def _print_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(f"genepin {version('genepin')}")
        raise typer.Exit


@app.callback(context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 120})
def genepin(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Show the version and exit.")
    ] = False,
) -> None:
    """Find the genes in biomedical text, decide their species and link them to NCBI Gene IDs."""


def main(arguments: list[str] | None = None) -> None:
    """Run a command and exit. What the user can mend is one line on stderr; only our own bugs show a traceback."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        # Windows would write a redirected β in cp1252, which has none, and turn CRLF into CR CRLF.
        sys.stdout.reconfigure(encoding="utf-8", errors="replace", newline="")
    warnings = logging.StreamHandler()
    warnings.setFormatter(logging.Formatter("genepin: warning: %(message)s"))
    warnings.addFilter(lambda record: record.name.startswith(("normaliser", "indexer", "species", "es_mappings")))
    logging.getLogger().addHandler(warnings)
    try:
        try:
            app(arguments, prog_name="genepin")
        finally:
            sys.stdout.flush()
    except BrokenPipeError:
        # `head` has seen enough. Python flushes once more at exit, which must not fail again.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(1)
    except Exception as error:
        if not isinstance(error, _user_errors()):
            raise
        print(f"genepin: error: {_one_line(error)}", file=sys.stderr)
        sys.exit(1)
    finally:
        logging.getLogger().removeHandler(warnings)


def _user_errors() -> tuple[type[Exception], ...]:
    from indexer.lexicon import LexiconError
    from species.taxonomy import UnknownSpeciesError

    return GenepinError, LexiconError, UnknownSpeciesError, OSError


def _one_line(error: Exception) -> str:
    if isinstance(error, OSError) and error.strerror:
        return f"{error.filename}: {error.strerror}" if error.filename else error.strerror
    return " ".join(str(error).splitlines())
