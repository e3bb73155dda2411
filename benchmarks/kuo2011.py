"""The figures of the method kuo2011 in docs/accuracy.md.

python benchmarks/kuo2011.py ../shared/data/corpora/test [--models FOLDER] [--index FILE] [--only PART]
"""

import argparse
import re
import time
from collections.abc import Iterator
from itertools import compress
from pathlib import Path

from indexer.opening import open_lexicon
from normaliser import pipeline
from normaliser.abbreviations import find_abbreviations
from normaliser.documents import Document, Span
from normaliser.evaluation import evaluate, read_gold
from normaliser.evaluation.bc2gm import read_bc2gm, score_bc2gm
from normaliser.evaluation.counts import Counts
from normaliser.formats.records import join_passages
from normaliser.linking.kuo2011 import KuoLinker, load_method
from normaliser.methods import SHIPPED_MODELS
from normaliser.sentences import split_sentences
from normaliser.stages import Options
from normaliser.tagging.kuo2011 import LINKING_THRESHOLD, SoftTagger, best_variants
from species.finder import SpeciesFinder

ABLATIONS = {
    "kuo2011": {},
    "no abbreviation filter": {"abbreviation_filter": False},
    "species rule 1": {"species_rules": (1,)},
    "species rules 1 and 2": {"species_rules": (1, 2)},
    "species rule 3": {"species_rules": (3,)},
}


def row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|")


def header(*cells: str) -> None:
    print()
    row(*cells)
    print("|---" * len(cells) + "|")


def tagging(arguments: argparse.Namespace) -> None:
    sentences = read_bc2gm(arguments.corpora / "bc2gm")
    texts = [sentence.text for sentence in sentences]
    union = SoftTagger.load(arguments.models / "kuo2011").variants(texts, [[Span(0, len(text))] for text in texts])
    selections = {
        "union of the 40 labellings": lambda variants: variants,
        "variants from 0.2": lambda variants: [variant for variant in variants if variant.score >= LINKING_THRESHOLD],
        "best variants from 0.5": best_variants,
    }
    header("BC2GM", "P", "R", "F")
    for name, select in selections.items():
        spans = {s.id: [variant[:2] for variant in select(found)] for s, found in zip(sentences, union, strict=True)}
        row(name, *score_bc2gm(sentences, spans).figures(2).values())


def read_ab3p(path: Path) -> Iterator[tuple[Document, set[tuple[str, ...]]]]:
    """Records of a PMID, a title, an abstract, and `short|long` lines. `//` opens a comment."""
    _, *fields = re.split(r"(?m)^(\d+) *$", path.read_text(encoding="utf-8", errors="replace"))
    for pmid, record in zip(fields[::2], fields[1::2], strict=True):
        lines = [line for line in record.split("\n") if line.strip() and not line.lstrip().startswith("//")]
        is_pair = [line.startswith(" ") and "|" in line for line in lines]
        passages = [("abstract", line) for line, pair in zip(lines, is_pair, strict=True) if not pair]
        pairs = {tuple(line.strip().split("|")[:2]) for line in compress(lines, is_pair)}
        yield Document(pmid, *join_passages(passages)), pairs


def abbreviations(arguments: argparse.Namespace) -> None:
    records = list(read_ab3p(arguments.corpora / "ab3p.txt"))
    prepared = [(document.text, split_sentences(document.text, document.passages)) for document, _ in records]
    began = time.process_time()
    found = [find_abbreviations(text, sentences) for text, sentences in prepared]
    milliseconds = 1000 * (time.process_time() - began) / len(records)
    gold = {(document.id, *pair) for document, pairs in records for pair in pairs}
    predicted = {
        (document.id, document.text[slice(*short)], document.text[slice(*long)])
        for (document, _), pairs in zip(records, found, strict=True)
        for short, long in pairs
    }
    header("Ab3P", "P", "R", "F", "ms of CPU an abstract")
    row(
        f"{len({document.id for document, _ in records})} abstracts, {len(gold)} pairs",
        *Counts.of(predicted, gold).figures().values(),
        f"{milliseconds:.3f}",
    )


def linking(arguments: argparse.Namespace) -> None:
    gold, lexicon = read_gold(arguments.corpora / "nlm_gene.pubtator"), open_lexicon(arguments.index)
    method, finder = load_method(lexicon, arguments.models / "kuo2011"), SpeciesFinder(lexicon.taxonomy())
    systems = {
        name: pipeline.annotate(
            gold.documents, method._replace(linker=KuoLinker(lexicon, **changes)), finder, Options()
        )
        for name, changes in ABLATIONS.items()
    }
    evaluation = evaluate(gold, systems)
    p_values = {pair["second"]: pair["bootstrap_p"] for pair in evaluation.comparisons if pair["first"] == "kuo2011"}
    header(
        "NLM-Gene, by document", "P", "R", "F", "95% interval of F", "TAP-5", "TAP-10", "TAP-20", "p against kuo2011"
    )
    for name, scores in evaluation.scores.items():
        interval, p = evaluation.intervals[name]["document"]["F"], f"{p_values[name]:.2g}" if name in p_values else ""
        row(name, *scores["document"].values(), interval, *scores["tap"].values(), p)


def main() -> None:
    parts = {part.__name__: part for part in (tagging, abbreviations, linking)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path, help="the folder with bc2gm/, ab3p.txt and nlm_gene.pubtator")
    parser.add_argument("--models", type=Path, default=SHIPPED_MODELS)
    parser.add_argument("--index")
    parser.add_argument("--only", choices=parts)
    arguments = parser.parse_args()
    for name, part in parts.items():
        if arguments.only in (None, name):
            part(arguments)


if __name__ == "__main__":
    main()
