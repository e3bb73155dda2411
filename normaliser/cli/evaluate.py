"""`genepin evaluate`."""

import json
from contextlib import ExitStack, closing
from pathlib import Path
from typing import Annotated

import typer

from normaliser.cli.options import (
    GivenMentionsOption,
    IndexOption,
    MinConfidenceOption,
    ModelsOption,
    PreferSpeciesOption,
    SpeciesOption,
)
from normaliser.errors import GenepinError


def evaluate(
    gold: Annotated[
        Path, typer.Argument(metavar="GOLD", help="A PubTator or BioC file, a *.genelist, or a BC2GM folder.")
    ],
    predictions: Annotated[
        list[Path] | None, typer.Argument(metavar="PREDICTIONS", help="JSON Lines, PubTator or BioC files.")
    ] = None,
    method: Annotated[
        list[str] | None,
        typer.Option("--method", metavar="METHOD", help="Run and score learned, kuo2011 or wang2008. May be repeated."),
    ] = None,
    texts: Annotated[Path | None, typer.Option(metavar="FILE", help="The documents of a gene list.")] = None,
    errors: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write every mistake here, as TSV or CSV.")
    ] = None,
    ambiguity: Annotated[
        bool, typer.Option("--ambiguity", help="Also count the index's genes for each gold name.")
    ] = False,
    format: Annotated[str, typer.Option("--format", metavar="FORMAT", help="table or json.")] = "table",
    seed: Annotated[int, typer.Option(min=0, metavar="N", help="Seeds the bootstrap.")] = 0,
    species: SpeciesOption = None,
    prefer_species: PreferSpeciesOption = None,
    min_confidence: MinConfidenceOption = None,
    given_mentions: GivenMentionsOption = False,
    models: ModelsOption = None,
    index: IndexOption = None,
) -> None:
    """Score predictions or methods against a gold corpus, and test their differences.

    With neither predictions nor --method, the default method is run on the gold's texts.
    """
    from indexer.opening import open_lexicon
    from normaliser import evaluation
    from normaliser.api import Normaliser
    from normaliser.evaluation import mistakes, ranking, report, table

    methods = method or ([] if predictions else ["learned"])
    if format not in ("table", "json"):
        raise GenepinError(f"unknown format {format!r}; choose from table, json")
    if not methods and (species or prefer_species or given_mentions or models or min_confidence is not None):
        raise GenepinError("files of predictions are scored as they are; options for annotating need a --method")
    if errors and errors.resolve() in {path.resolve() for path in (gold, texts, *(predictions or ())) if path}:
        raise GenepinError(f"{errors}: the error list would replace an input")
    standard = evaluation.read_gold(gold, texts)
    if methods and not standard.documents:
        raise GenepinError(f"{gold}: a gene list has no texts to annotate; name their file with --texts")
    if ambiguity and standard.kind != "mentions":
        raise GenepinError(f"{gold}: --ambiguity needs gold mentions with Gene IDs or species")

    with ExitStack() as stack:
        systems: dict[str, report.Predictions] = {
            name: stack.enter_context(Normaliser(index, method=name, models=models)).annotate_many(
                standard.documents,
                species=species,
                prefer_species=prefer_species,
                min_confidence=min_confidence,
                given_mentions=given_mentions,
            )
            for name in methods
        }
        names = [*methods, *(path.name for path in predictions or ())]
        systems |= {path.name if names.count(path.name) == 1 else str(path): path for path in predictions or ()}
        result = evaluation.evaluate(standard, systems, seed=seed)
        rates = ranking.ambiguity(standard, stack.enter_context(closing(open_lexicon(index)))) if ambiguity else None
    if format == "json":
        print(json.dumps(result.to_dict() | ({"ambiguity": rates} if rates else {})))
    else:
        print(table.format_evaluation(result, rates))
    if errors:
        mistakes.write_mistakes(result.mistakes, errors)
