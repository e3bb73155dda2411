"""Cross-validates the default method on the training files, and fails if a score has dropped by more than a point.

python -m benchmarks.learned_folds ../shared/data/corpora/train [--record]

Every model is trained again for every fold, which takes a few minutes. `--record` stores a new baseline.
"""

import argparse
import json
import logging
import sys
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from indexer.opening import open_lexicon
from normaliser import pipeline
from normaliser.documents import SECTIONS, Document
from normaliser.evaluation.answers import Answers, add_record, answers_of_documents
from normaliser.evaluation.gold import Gold
from normaliser.evaluation.scores import figure, tally
from normaliser.formats.identifiers import gene_ids
from normaliser.formats.pubtator import read_pubtator
from normaliser.linking.learned.linker import LearnedLinker, Rankers
from normaliser.results import Result, Variant
from normaliser.stages import Options
from normaliser.training.learned import Training
from normaliser.training.learned.corpus import FOLDS, LINKED_CORPORA, Example, is_family
from species.mentions import HUMAN

BASELINE = Path(__file__).with_suffix(".json")
ALLOWED_DROP = 1.0


class Folds:
    """Links each document with models that have not seen it."""

    def __init__(self, training: Training, variants: Sequence[Sequence[Variant]], rankers: Sequence[Rankers]) -> None:
        self.training = training
        self._variants = {e.document.id: own for e, own in zip(training.examples, variants, strict=True)}
        self._linkers = [LearnedLinker(training.catalogue, own) for own in rankers[:FOLDS]]

    def results(self, examples: Sequence[Example], options: Options) -> Iterator[Result]:
        for fold, linker in enumerate(self._linkers):
            own = [example for example in examples if example.fold == fold]
            given = options.given_mentions
            variants = [pipeline.given_variants(e.reading) if given else self._variants[e.document.id] for e in own]
            for example, links in zip(own, linker.link([e.reading for e in own], variants, options), strict=True):
                yield Result(example.document, tuple(links.mentions))

    def scores(self, examples: Sequence[Example], options: Options, kept: Callable[[int], bool] = bool) -> dict:
        documents = [example.document for example in examples]
        mentions, predicted = answers_of_documents(documents), Answers()
        genes = {d: frozenset(g for a in spans.values() for g in a.genes if kept(g)) for d, spans in mentions.items()}
        for result in self.results(examples, options):
            add_record(predicted, result.to_dict())
        tallies = tally(Gold("mentions", tuple(documents), mentions, genes), predicted, list(mentions))
        return {measure: figure(measure, rows.sum(axis=0)) for measure, rows in tallies.items()}


def development_scores(folds: Folds, corpora: Path) -> dict[str, float]:
    training = folds.training
    of = {corpus: [e for e in training.examples if e.corpus == corpus] for corpus in LINKED_CORPORA}
    plain = {corpus: folds.scores(examples, Options()) for corpus, examples in of.items()}

    listed = {
        e.document.id: {g for a in e.document.annotations if a.is_gene for g in gene_ids(a.identifier)}
        for e in of["gnormplus"]
    }
    human = {g.gene_id for g in training.catalogue.genes(set().union(*listed.values())).values() if g.tax_id == HUMAN}
    about_humans = [e for e in of["gnormplus"] if human & listed[e.document.id]]
    forced = folds.scores(about_humans, Options(species=HUMAN), human.__contains__)

    def read(documents: Iterator[Document]) -> list[Example]:
        return [Example(pipeline.read(document, training.finder, SECTIONS), "") for document in documents]

    given = Options(given_mentions=True)
    spans = folds.scores(read(families_as_genes(e.document) for e in of["nlm_gene"]), given)
    species = folds.scores(read(read_pubtator(corpora / "species_assignment.pubtator")), given)
    scores = {f"{corpus}, document F": plain[corpus]["document"]["F"] for corpus in LINKED_CORPORA} | {
        "gnormplus, human forced, document F": forced["document"]["F"],
        "nlm_gene, span F": plain["nlm_gene"]["span"]["F"],
        "nlm_gene, given mentions, mention R": spans["mention"]["R"],
        "species_assignment, given mentions, accuracy": species["species_accuracy"],
        "nlm_gene, 100 less the calibration error": 100 - plain["nlm_gene"]["calibration_error"],
    }
    return {name: round(score, 1) for name, score in scores.items()}


def families_as_genes(document: Document) -> Document:
    """As NLM-Gene was first published."""
    return replace(
        document, annotations=tuple(a._replace(type="Gene") if is_family(a) else a for a in document.annotations)
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("--record", action="store_true")
    arguments = parser.parse_args()
    logging.disable(logging.WARNING)
    training = Training(arguments.corpora, open_lexicon(None))
    variants = training.variants()
    scores = development_scores(Folds(training, variants, training.rankers(variants)), arguments.corpora)
    if arguments.record:
        BASELINE.write_text(json.dumps(scores, indent=2) + "\n")
    baseline = json.loads(BASELINE.read_text())
    for name, before in baseline.items():
        print(f"| {name} | {scores[name]} | {scores[name] - before:+.1f} |")
    if dropped := [name for name, before in baseline.items() if round(before - scores[name], 1) > ALLOWED_DROP]:
        sys.exit(f"dropped by more than a point: {'; '.join(dropped)}")


if __name__ == "__main__":
    main()
