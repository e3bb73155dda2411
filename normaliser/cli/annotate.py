"""`genepin annotate`."""

import sys
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, closing
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from normaliser.cli.options import (
    GivenMentionsOption,
    IndexOption,
    LogHitsOption,
    MethodOption,
    MinConfidenceOption,
    ModelsOption,
    PreferSpeciesOption,
    SpeciesOption,
)
from normaliser.errors import GenepinError
from normaliser.formats.labels import counted, printable

if TYPE_CHECKING:
    from normaliser.formats.tally import Tally
    from normaliser.results import Result
    from normaliser.runs.manifest import Manifest

SOME_RECORDS_FAILED = 3
LISTED_DELETIONS = 10


def _option(metavar: str, help: str, *names: str) -> Any:
    return typer.Option(*names, metavar=metavar, help=help, show_default=False)


def annotate(
    paths: Annotated[
        list[Path] | None,
        typer.Argument(metavar="INPUT", help="Files, folders or archives; - or nothing for standard input."),
    ] = None,
    text: Annotated[list[str] | None, _option("TEXT", "Annotate these words.", "--text")] = None,
    pmid: Annotated[list[str] | None, _option("IDS", "Fetch abstracts from PubMed: 1,2 or @FILE.", "--pmid")] = None,
    pmcid: Annotated[list[str] | None, _option("IDS", "Fetch full texts from PubMed Central.", "--pmcid")] = None,
    input_format: Annotated[
        str | None,
        _option("FORMAT", "text, pubtator, medline, pubmed-xml, jats, bioc-xml, bioc-json, jsonl or table."),
    ] = None,
    text_column: Annotated[
        list[str] | None, _option("NAME", "A table's column, or a JSON key, that holds text. May be repeated.")
    ] = None,
    id_column: Annotated[str | None, _option("NAME", "The column or key that holds each document's ID.")] = None,
    output: Annotated[
        Path | None, _option("FILE", "Write here, in the format of the extension.", "--output", "-o")
    ] = None,
    output_dir: Annotated[
        Path | None, _option("FOLDER", "Write a part for each input file here. The same command goes on after a stop.")
    ] = None,
    format: Annotated[
        str | None,
        _option("FORMAT", "table, jsonl, parquet, pubtator, bioc-xml, bioc-json, tsv, csv, xlsx or html.", "--format"),
    ] = None,
    rows: Annotated[str, _option("KIND", "A table's rows: mentions (the default), or genes.")] = "mentions",
    include_text: Annotated[
        bool, typer.Option("--include-text", help="Add the text that offsets count in to JSON Lines.")
    ] = False,
    species: SpeciesOption = None,
    prefer_species: PreferSpeciesOption = None,
    min_confidence: MinConfidenceOption = None,
    sections: Annotated[
        list[str] | None, _option("NAMES", "Read only these, such as title,abstract,results,figure,table.")
    ] = None,
    allow: Annotated[Path | None, _option("FILE", "Names to tag always, one a line.")] = None,
    block: Annotated[Path | None, _option("FILE", "Names to tag never, one a line.")] = None,
    given_mentions: GivenMentionsOption = False,
    method: MethodOption = "learned",
    models: ModelsOption = None,
    index: IndexOption = None,
    log_hits: LogHitsOption = False,
    workers: Annotated[int, _option("N", "Work in this many processes. Default: 1.")] = 1,
    scheduler: Annotated[str | None, _option("ADDRESS", "Work on a Dask cluster, such as tcp://host:8786.")] = None,
) -> None:
    """Find the genes in documents and link them to NCBI Gene IDs.

    Each file's format is recognised. A record that cannot be read is named, the rest are done, and the exit status
    is 3.
    """
    from normaliser.formats.inputs import STDIN, Inputs, read_list
    from normaliser.formats.reading import ReadOptions
    from normaliser.formats.tally import Tally
    from normaliser.formats.writing import WriteOptions, format_of, write_file, write_stream

    if workers < 1:
        raise GenepinError(f"--workers must be 1 or more, not {workers}")
    if workers > 1 and scheduler:
        raise GenepinError("--workers starts processes here, and --scheduler uses a cluster's; give one of them")
    if output_dir and (text or pmid or pmcid or not paths or STDIN in paths):
        raise GenepinError("--output-dir writes a part for each input file, so it takes only files and folders")
    if output_dir and (output or log_hits):
        raise GenepinError(f"--output-dir cannot be used with {'--output' if output else '--log-hits'}")
    if not (paths or text or pmid or pmcid):
        if sys.stdin.isatty():
            raise GenepinError("nothing to annotate: give a file, --text or --pmid, or pipe text in")
        paths = [STDIN]
    output = None if output == STDIN else output
    if output and output.is_dir():
        raise GenepinError(f"{output}: this is a folder; name a file, or use --output-dir for a part for each input")
    if output and output.exists() and any(names and output.samefile(names) for names in (allow, block)):
        raise GenepinError(f"{output}: the output would replace a list of names; choose another name")
    reading = ReadOptions(input_format, tuple(text_column or ()), id_column)
    inputs = Inputs(text or (), paths or (), pmid or (), pmcid or (), reading)
    inputs.check(output)
    format = format or (format_of(output) if output else "jsonl" if output_dir else "table")
    writing = WriteOptions(format, rows, include_text)
    if format in ("xlsx", "parquet") and not (output or output_dir) and sys.stdout.isatty():
        raise GenepinError(f"{format} cannot be shown in a terminal; name a file with -o")
    choices: dict[str, Any] = {
        "species": species,
        "prefer_species": prefer_species,
        "min_confidence": min_confidence,
        "given_mentions": given_mentions,
        "sections": " ".join(sections or ()).replace(",", " ").lower().split(),
        "allow": read_list(allow) if allow else (),
        "block": read_list(block) if block else (),
        "keep_hits": log_hits,
    }

    if output_dir:
        from normaliser.runs.corpus import run_corpus
        from normaliser.runs.job import Job

        job = Job.prepare(index, method, models, choices)
        _conclude_run(run_corpus(job, inputs.paths, output_dir, reading, writing, workers, scheduler), output_dir)
        return

    tally = Tally(lambda failure: _say(f"error: {failure}"))
    with ExitStack() as opened:
        if workers > 1 or scheduler:
            from normaliser.runs.batches import annotate_records
            from normaliser.runs.job import Job
            from normaliser.runs.workers import start_workers

            job = Job.prepare(index, method, models, choices)
            started = opened.enter_context(closing(start_workers(workers, scheduler)))
            results = annotate_records(job, inputs.records(output), tally, started)
        else:
            from normaliser.api import Normaliser

            normaliser = opened.enter_context(Normaliser(index, method=method, models=models))
            results = normaliser.annotate_many(tally.sift(inputs.records(output)), **choices)
        results = _logged(results, index) if log_hits else results
        results = _begun(_with_progress(results) if output and sys.stderr.isatty() else results, tally)
        if output:
            write_file(results, output, writing)
        else:
            write_stream(results, sys.stdout.buffer, writing)
    _conclude(tally, output, given_mentions)


def _begun(results: Iterator["Result"], tally: "Tally") -> Iterator["Result"]:
    """Waits for the first result, so that a run with none writes nothing and replaces no file."""
    from itertools import chain, islice

    first = list(islice(results, 1))
    if tally.failures and not first:
        raise typer.Exit(1)
    if not (first or tally.deletions):
        raise GenepinError("the input holds no documents")
    return chain(first, results)


def _logged(results: Iterable["Result"], index: str | None) -> Iterator["Result"]:
    from normaliser.hit_log import HitLog

    with HitLog(index) as log:
        _say(f"logging hits as run {log.run}")
        for result in results:
            log.add_result(result)
            yield result


def _with_progress(results: Iterable["Result"]) -> Iterator["Result"]:
    from rich.console import Console
    from rich.progress import Progress, SpinnerColumn, TimeElapsedColumn

    columns = SpinnerColumn(), "{task.completed:,.0f} documents", TimeElapsedColumn()
    with Progress(*columns, console=Console(stderr=True), transient=True) as progress:
        yield from progress.track(results)


def _conclude(tally: "Tally", output: Path | None, given_mentions: bool) -> None:
    if given_mentions and tally.documents and not tally.given_genes:
        _say("warning: --given-mentions links the input's gene annotations, and it has none")
    if tally.deletions:
        listed = ", ".join(deletion.id for deletion in tally.deletions[:LISTED_DELETIONS])
        more = ", ..." if tally.deletions[LISTED_DELETIONS:] else ""
        _say(f"{counted(len(tally.deletions), 'deletion')} from PubMed: PMID {listed}{more}")
    if output or tally.failures:
        failed = f"; {tally.failures:,} could not be read" if tally.failures else ""
        _say(f"{counted(tally.documents, 'document')} written{f' to {output}' if output else ''}{failed}")
    if tally.failures:
        raise typer.Exit(SOME_RECORDS_FAILED)


def _conclude_run(manifest: "Manifest", folder: Path) -> None:
    totals = manifest.totals()
    if not (totals["parts"] or manifest.unfinished):
        raise GenepinError("the input holds no documents")
    others = "".join(f", {counted(totals[f'{noun}s'], noun)}" for noun in ("deletion", "failure") if totals[f"{noun}s"])
    _say(f"{folder} holds {counted(totals['documents_out'], 'document')} in {counted(totals['parts'], 'part')}{others}")
    if manifest.unfinished:
        raise GenepinError(f"{counted(len(manifest.unfinished), 'input')} not done; the same command tries again")
    if totals["failures"]:
        raise typer.Exit(SOME_RECORDS_FAILED)


def _say(message: str) -> None:
    print("genepin:", printable(message), file=sys.stderr)
