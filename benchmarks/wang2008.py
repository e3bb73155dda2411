"""Wang and Matthews' experiments, and the species finder's accuracy and speed: python benchmarks/wang2008.py CORPORA

CORPORA is a folder of PubTator files: nlm_gene, species_assignment, s800 and linnaeus. Tables come out as Markdown.
"""

import argparse
import os
import time
from collections.abc import Iterable, Mapping, Sequence
from itertools import combinations
from pathlib import Path
from statistics import fmean

from indexer.opening import open_lexicon
from normaliser import Normaliser
from normaliser.documents import SECTIONS
from normaliser.evaluation import evaluate, read_gold
from normaliser.evaluation.counts import Counts
from normaliser.evaluation.ranking import ambiguity, average_rank, precision_at, rank_of
from normaliser.evaluation.report import TOP_N
from normaliser.evaluation.significance import friedman, wilcoxon
from normaliser.formats.pubtator import read_pubtator
from normaliser.linking.wang2008 import load_linker
from normaliser.linking.wang2008.linker import WangLinker
from normaliser.linking.wang2008.species_tagger import OVERRIDING_RULES, Tagged
from normaliser.methods import SHIPPED_MODELS
from normaliser.pipeline import read
from normaliser.stages import Options
from normaliser.training.wang2008 import gold_species
from species.assignment import Assignment, SpeciesContext, assign_by_wang_rules
from species.finder import SpeciesFinder
from species.mentions import HUMAN

RULE_SETS = (
    "PreWd",
    "PreWd + Spread",
    "PreWdSent",
    "PreWdSent + Spread",
    "Prefix",
    "PreWd + Prefix",
    "PreWd + Prefix + Spread",
    "MajorityVote",
)


def table(title: str, header: Sequence[object], rows: Iterable[Sequence[object]]) -> None:
    print(f"\n{title}\n")
    for row in (header, ["---"] * len(header), *rows):
        print("|", " | ".join(f"{cell:.1f}" if isinstance(cell, float) else str(cell) for cell in row), "|")


def significance(by_document: Mapping[str, Sequence[float]]) -> None:
    print(f"\nOver documents, Friedman p = {friedman(list(by_document.values())):.1g}. Wilcoxon:")
    for first, second in combinations(by_document, 2):
        print(f"  {first} and {second}: p = {wilcoxon(by_document[first], by_document[second]):.1g}")


def whole_method(path: Path, index: str | None, models: Path) -> None:
    gold = read_gold(path)
    with Normaliser(index, method="wang2008", models=models) as normaliser:
        evaluation = evaluate(gold, {"wang2008": normaliser.annotate_many(gold.documents)})
    scores, interval = evaluation.scores["wang2008"]["document"], evaluation.intervals["wang2008"]["document"]["F"]
    table(f"Genes of each document, {path.stem}", ["P", "R", "F", "95% interval"], [[*scores.values(), interval]])


def linking(path: Path, linker: WangLinker, finder: SpeciesFinder) -> None:
    """The paper's Tables 1, 4 and 5: gold spans, with each source of species."""
    gold = read_gold(path)
    answers = [(document, gold.mentions[document.id]) for document in gold.documents]
    names = {document.text[start:end] for document, spans in answers for start, end in spans}
    rank = linker.ranking(names, list(linker.lexicon.info().genes))
    ranks: dict[str, list[list[int | None]]] = {}
    for document, answer in answers:
        if not (spans := [span for span in answer if answer[span].genes]):
            continue
        context = linker.context(read(document, finder, SECTIONS), Options())
        taxa = gold_species(document, linker.lexicon)
        ruled = assign_by_wang_rules(context, spans, OVERRIDING_RULES)
        sources = {
            "Majority Vote": [None] * len(spans),
            "PreWd + Prefix": [rule and Tagged(rule, 1.0) for rule in ruled],
            "Always human": [Tagged(Assignment(HUMAN, "default"), 1.0)] * len(spans),
            "Tagger": linker.species_tagger.tag(context, spans),
            "Hybrid": linker.species_tagger.tag_with_rules(context, spans),
            "Gold species": [Tagged(Assignment(taxa[s][0], "gold"), 1.0) if s in taxa else None for s in spans],
        }
        weights = {"No species": [dict.fromkeys(linker.lexicon.taxonomy().genes, 1.0)] * len(spans)}
        weights |= {source: [linker.weights(context, tag) for tag in tags] for source, tags in sources.items()}
        for source, species in weights.items():
            ranked = (rank(document.text[start:end], each) for (start, end), each in zip(spans, species, strict=True))
            found = [rank_of((c.gene.gene_id for c in r), answer[s].genes) for r, s in zip(ranked, spans, strict=True)]
            ranks.setdefault(source, []).append(found)
    pooled = {source: [place for found in documents for place in found] for source, documents in ranks.items()}
    rows = ([source, *(precision_at(r, n) for n in TOP_N), f"{average_rank(r):.2f}"] for source, r in pooled.items())
    table(f"Linking gold spans, {path.stem}", ["Species", *(f"P@{n}" for n in TOP_N), "Average rank"], rows)
    significance({source: [precision_at(found, 1) for found in documents] for source, documents in ranks.items()})
    print("\nGenes to a name:", ambiguity(gold, linker.lexicon))


def species_assignment(path: Path, linker: WangLinker, finder: SpeciesFinder) -> None:
    """The paper's Tables 2 and 3. One species for a mention that has two counts as wrong."""
    outcomes: dict[str, list[list[bool | None]]] = {}
    for document in read_pubtator(path):
        if not (gold := gold_species(document, linker.lexicon)):
            continue
        reading, spans = read(document, finder, SECTIONS), list(gold)
        context = SpeciesContext(reading.text, reading.sentences, reading.species, linker.lexicon.taxonomy())
        systems = {rules: assign_by_wang_rules(context, spans, rules.split(" + ")) for rules in RULE_SETS}
        systems["Always human"] = [Assignment(HUMAN, "default")] * len(spans)
        systems["Tagger"] = [tag.assignment for tag in linker.species_tagger.tag(context, spans)]
        systems["Hybrid"] = [tag.assignment for tag in linker.species_tagger.tag_with_rules(context, spans)]
        for system, assigned in systems.items():
            right = [found and [found.tax_id] == gold[span] for span, found in zip(spans, assigned, strict=True)]
            outcomes.setdefault(system, []).append(right)
    rows = []
    for system, documents in outcomes.items():
        pooled = [right for document in documents for right in document]
        counts = Counts(pooled.count(True), len(pooled) - pooled.count(None), len(pooled))
        rows.append([system, *counts.figures().values()])
    table(f"Species of gold spans, {path.stem}", ["Method", "P", "R", "F"], rows)
    complete = ("Always human", "MajorityVote", "Tagger", "Hybrid")
    significance({system: [fmean(map(bool, document)) for document in outcomes[system]] for system in complete})


def species_mentions(paths: Sequence[Path], finder: SpeciesFinder) -> None:
    """These corpora mark names, reagents among them, but neither cell lines nor words such as "patients"."""
    rows = []
    for path in paths:
        gold, found = set(), set()
        for document in read_pubtator(path):
            gold |= {(document.id, given.start, given.end, given.identifier) for given in document.annotations}
            mentions = (
                mention for mention in finder.find(document.text) if mention.kind not in ("implied", "cell_line")
            )
            found |= {(document.id, mention.start, mention.end, str(mention.tax_id)) for mention in mentions}
        by_document = Counts.of(*({(row[0], row[3]) for row in side} for side in (found, gold)))
        spans = Counts.of(*({row[:3] for row in side} for side in (found, gold)))
        rows.append([path.stem, *Counts.of(found, gold).figures().values(), spans.f, by_document.f])
    table("Species mentions: span and TaxID", ["Corpus", "P", "R", "F", "Span F", "Document F"], rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("--index")
    parser.add_argument("--models", type=Path, default=SHIPPED_MODELS)
    arguments = parser.parse_args()
    genes, assignment, *mentions = (
        arguments.corpora / f"{name}.pubtator" for name in ("nlm_gene", "species_assignment", "s800", "linnaeus")
    )
    lexicon = open_lexicon(arguments.index)
    linker, taxonomy = load_linker(lexicon, arguments.models / "wang2008"), lexicon.taxonomy()
    began = time.process_time()
    finder = SpeciesFinder(taxonomy)
    built = time.process_time() - began
    species_mentions(mentions, finder)

    texts = {document.text for path in (genes, assignment) for document in read_pubtator(path)}
    began = time.process_time()
    for text in texts:
        finder.find(text)
    each = 1000 * (time.process_time() - began) / len(texts)
    print(f"\nFinder, CPU time at load {os.getloadavg()[0]:.1f}: {built:.2f} s to build, {each:.2f} ms a new abstract")

    species_assignment(assignment, linker, finder)
    linking(genes, linker, finder)
    whole_method(genes, arguments.index, arguments.models)


if __name__ == "__main__":
    main()
