"""The BioCreative II gene mention corpus, and its scoring with alternative spans (Smith et al. 2008)."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from pathlib import Path

from normaliser.documents import Annotation, Document, Span
from normaliser.errors import GenepinError
from normaliser.evaluation.counts import Counts

ALTERNATIVE = "Alternative"
_FILES = {"GENE.eval": "Gene", "ALTGENE.eval": ALTERNATIVE}


def read_bc2gm(folder: Path) -> list[Document]:
    """A document for each sentence, with annotations of the types `Gene` and `Alternative`."""
    sources = sorted(folder.glob("*.in"))
    if len(sources) != 1:
        raise GenepinError(f"{folder}: a BC2GM folder holds one *.in file of sentences, GENE.eval and ALTGENE.eval")
    texts = {line.partition(" ")[0]: line.partition(" ")[2] for _, line in _lines(sources[0])}
    annotations = defaultdict(list)
    for name, kind in _FILES.items():
        for number, line in _lines(folder / name):
            try:
                sentence, offsets, *_ = line.split("|")
                first, last = map(int, offsets.split())
                # The corpus does not count white space, and its ends are inclusive.
                places = [place for place, character in enumerate(texts[sentence]) if not character.isspace()]
                annotations[sentence].append(Annotation(places[first], places[last] + 1, kind))
            except (ValueError, LookupError) as error:
                raise GenepinError(f"{folder / name}: line {number} is no span of a sentence (ID|start end)") from error
    return [Document(sentence, text, annotations=tuple(annotations[sentence])) for sentence, text in texts.items()]


def score_bc2gm(gold: Iterable[Document], predicted: Mapping[str, Collection[tuple[int, int]]]) -> Counts:
    """A gene is found by its own span or by an alternative that overlaps it. Only other spans are false."""
    right = false = genes = 0
    for document in gold:
        spans = set(predicted.get(document.id, ()))
        missed, wrong = bc2gm_errors(document, spans)
        own = sum(annotation.is_gene for annotation in document.annotations)
        right, false, genes = right + own - len(missed), false + len(wrong), genes + own
    return Counts(right, right + false, genes)


def bc2gm_errors(document: Document, spans: Collection[tuple[int, int]]) -> tuple[list[Span], list[Span]]:
    """The genes that were missed, and the spans that are false."""
    accepted = [given for given in document.annotations if (given.start, given.end) in spans]
    missed = [
        Span(gene.start, gene.end)
        for gene in document.annotations
        if gene.is_gene
        and gene not in accepted
        and not any(not other.is_gene and other.start < gene.end and gene.start < other.end for other in accepted)
    ]
    return missed, sorted(Span(*span) for span in set(spans) - {(given.start, given.end) for given in accepted})


def _lines(path: Path) -> Iterator[tuple[int, str]]:
    with path.open(encoding="utf-8-sig", errors="replace") as lines:
        yield from ((number, line.rstrip("\n")) for number, line in enumerate(lines, 1) if line.strip())
