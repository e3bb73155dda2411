"""Results as PubTator text."""

import re
from collections.abc import Iterable, Iterator
from typing import IO

from normaliser.documents import Annotation, Document
from normaliser.formats.exchange import is_replaced, mention_annotation, species_annotations
from normaliser.formats.pubtator import PubTatorSource
from normaliser.results import Result

# Whatever some reader takes for the end of a line or a column becomes one space, so that offsets hold.
_BREAKS = re.compile("[\0\t\n\v\f\r\x1c-\x1e\x85\u2028\u2029]")


def write_pubtator(results: Iterable[Result], out: IO[bytes]) -> None:
    for result in results:
        out.write("".join(f"{line}\n" for line in [*_lines(result), ""]).encode(errors="replace"))


def _lines(result: Result) -> Iterator[str]:
    document, source = result.document, result.document.source
    identifier = _BREAKS.sub(" ", document.id).replace("|", "_").strip() or "-"
    text = _BREAKS.sub(" ", document.text)

    def line(annotation: Annotation) -> str:
        start, end, kind, ids = annotation
        return "\t".join(
            [identifier, str(start), str(end), text[start:end], *(_BREAKS.sub(" ", s) for s in (kind, ids))]
        )

    if isinstance(source, PubTatorSource):
        yield from source.texts
        given = list(zip(document.annotations, source.annotations, strict=True))
    else:
        cut = _end_of_title(document)
        yield from (f"{identifier}|t|{text[:cut]}", f"{identifier}|a|{text[cut + 1 :]}")
        given = [(annotation, line(annotation)) for annotation in document.annotations]
    found = [*map(mention_annotation, result.mentions), *species_annotations(result)]
    rows = [(each, line(each)) for each in found] + [row for row in given if not is_replaced(row[0].type)]
    yield from (spelled for _, spelled in sorted(rows, key=lambda row: row[0][:2]))
    if isinstance(source, PubTatorSource):
        yield from source.relations


def _end_of_title(document: Document) -> int:
    """The abstract's line starts one character after the title's ends. A text with no such place is all title."""
    end = document.passages[0].end
    return end if document.text[end : end + 1].isspace() else len(document.text)
