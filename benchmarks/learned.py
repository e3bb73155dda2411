"""The test-set figures and plots of the default method in docs/accuracy.md.

python -m benchmarks.learned ../shared/data/corpora [--index FILE]... [--plot docs/accuracy.png]
"""

import argparse
import logging
from pathlib import Path

import numpy as np

from benchmarks.kuo2011 import header, row
from indexer.opening import open_lexicon
from normaliser import Normaliser
from normaliser.evaluation import evaluate, read_gold
from normaliser.evaluation.counts import Counts
from normaliser.training.learned.corpus import craft_examples
from species.finder import SpeciesFinder

# The gold file, the file of its texts, the options, and the figures to show.
TESTS = {
    "tmVar3": ("tmvar3.pubtator", None, {}, ["document F"]),
    "BC2GN, human forced": ("bc2gn.genelist", "gnormplus.pubtator", {"species": "human"}, ["document F"]),
    "NLM-Gene": ("nlm_gene.pubtator", None, {}, ["document F", "calibration_error", "brier_skill"]),
    "GNormPlus corpus": ("gnormplus.pubtator", None, {}, ["document F"]),
    "NLM-Gene as first published": ("nlm_gene_original.pubtator", None, {"given_mentions": True}, ["mention R"]),
    "Species assignment": ("species_assignment.pubtator", None, {"given_mentions": True}, ["species_accuracy"]),
}
PLOTTED = ("NLM-Gene", "GNormPlus corpus", "tmVar3")


def gold_of(corpora, test):
    gold, texts, _, _ = TESTS[test]
    return read_gold(corpora / "test" / gold, texts and corpora / "test" / texts)


def shown(evaluation, system, figure):
    score, interval = evaluation.scores[system], evaluation.intervals[system]
    for key in figure.split():
        score, interval = score[key], interval[key]
    return f"{score} {interval}"


def table(corpora, indexes):
    normalisers = {Path(index).name if index else "starter": Normaliser(index) for index in indexes}
    header("Test", *normalisers)
    for test, (_, _, options, figures) in TESTS.items():
        gold = gold_of(corpora, test)
        results = {name: own.annotate_many(gold.documents, **options) for name, own in normalisers.items()}
        evaluation = evaluate(gold, results)
        for figure in figures:
            row(f"{test}, {figure}", *(shown(evaluation, name, figure) for name in normalisers))


def peers(corpora, normaliser):
    gold = gold_of(corpora, "tmVar3")
    stored = {path.suffixes[0][1:]: path for path in sorted((corpora / "peers").glob("tmvar3.*"))}
    evaluation = evaluate(gold, {"genepin": normaliser.annotate_many(gold.documents), **stored})
    gaps = {pair["second"]: pair for pair in evaluation.comparisons if pair["first"] == "genepin"}
    header("tmVar3", "P", "R", "F", "genepin's lead", "p")
    for system, scores in evaluation.scores.items():
        gap = gaps.get(system)
        lead = (f"{gap['difference']:+} {gap['interval']}", f"{gap['bootstrap_p']:.2g}") if gap else ("", "")
        row(system, *scores["document"].values(), *lead)


def full_text(corpora, normaliser):
    """CRAFT marks genes and families alike, and gives no IDs."""
    finder = SpeciesFinder(open_lexicon(None).taxonomy())
    articles = [example.document for example in craft_examples(corpora / "train", finder) if example.fold == 0]
    gold = {(d.id, a.start, a.end) for d in articles for a in d.annotations if a.is_gene}
    found = {(r.document.id, m.start, m.end) for r in normaliser.annotate_many(articles) for m in r.mentions}

    def touching(spans, others):
        covered = {(name, place) for name, start, end in others for place in range(start, end)}
        return 100 * np.mean([any((name, p) in covered for p in range(start, end)) for name, start, end in spans])

    precision, recall = touching(found, gold), touching(gold, found)
    header(f"CRAFT, {len(articles)} held-out articles, {len(gold)} spans", "P", "R", "F")
    row("exact", *Counts.of(found, gold).figures().values())
    row("overlapping", *np.round([precision, recall, 2 * precision * recall / (precision + recall)], 1))


def plot(corpora, normaliser, path):
    from matplotlib.figure import Figure

    figure = Figure(figsize=(10, 4.2), layout="constrained")
    curves, calibration = figure.subplots(1, 2)
    calibration.plot([0, 1], [0, 1], color="0.75", linestyle="--")
    for test in PLOTTED:
        gold = gold_of(corpora, test)
        wanted = {(name, gene) for name, genes in gold.genes.items() for gene in genes}
        points = []
        for least in (None, 0.05, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 0.95):
            results = normaliser.annotate_many(gold.documents, min_confidence=least)
            linked = [(result.document.id, m) for result in results for m in result.mentions if m.genes]
            counts = Counts.of({(name, gene.gene_id) for name, m in linked for gene in m.genes}, wanted)
            points.append((counts.recall, counts.precision))
            if least == 0.05:
                outcomes = sorted((m.confidence, all((n, g.gene_id) in wanted for g in m.genes)) for n, m in linked)
        [line] = curves.plot(*zip(*points[1:], strict=True), marker=".", label=test)
        curves.plot(*points[0], marker="o", color=line.get_color(), markersize=9, fillstyle="none")
        tenths = [part.mean(axis=0) for part in np.array_split(np.array(outcomes), 10)]
        calibration.plot(*zip(*tenths, strict=True), marker=".")
    curves.set(xlabel="Recall (%)", ylabel="Precision (%)", title="As --min-confidence varies (ring: the default)")
    calibration.set(
        xlabel="Confidence", ylabel="Share that curators listed", title="Calibration, by tenths of the mentions"
    )
    curves.legend(frameon=False)
    figure.savefig(path, dpi=90)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path, help="the folder with train/, test/ and peers/")
    parser.add_argument("--index", action="append", default=[None], help="another index to score beside the starter")
    parser.add_argument("--plot", type=Path)
    arguments = parser.parse_args()
    logging.disable(logging.WARNING)
    table(arguments.corpora, arguments.index)
    with Normaliser() as normaliser:
        peers(arguments.corpora, normaliser)
        full_text(arguments.corpora, normaliser)
        if arguments.plot:
            plot(arguments.corpora, normaliser, arguments.plot)


if __name__ == "__main__":
    main()
