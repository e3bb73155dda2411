"""A result's text as HTML, with its mentions marked and their evidence on hover. It needs no script."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from html import escape
from importlib.resources import files
from typing import NamedTuple

from normaliser.formats.labels import column_label, reason_label, species_label
from normaliser.results import GeneMatch, Mention, RankedGene, Result
from species.mentions import HUMAN, MOUSE, RAT

UNSURE_BELOW = 0.6
LISTED_GENES = 8
_HUES = {HUMAN: 210, MOUSE: 35, RAT: 140, 7227: 320, 7955: 180, 6239: 0, 4932: 270, 559292: 270, 3702: 90}
_HEADING = re.compile(r"[^.|\n]{0,8}(?:\.\d+)*\.?[^.|\n]{1,140}[^.|:;,\s]")


class _Mark(NamedTuple):
    """Mentions that overlap share one mark."""

    start: int
    end: int
    mentions: list[Mention]


@cache
def style_sheet() -> str:
    return files("normaliser.formats").joinpath("report.css").read_text(encoding="utf-8")


def highlighted_text(result: Result) -> str:
    """Every character of the document, in a paragraph for each passage. The references are folded away."""
    document, marks = result.document, _marks(result.mentions)
    mark_starts = [mark.start for mark in marks]
    sections = {0: document.passages[0].section}
    for start, _, section in document.passages[1:]:
        place = bisect_right(mark_starts, start - 1) - 1
        if place < 0 or marks[place].end <= start:
            sections[start] = section
    html, shown = [], ""
    is_article = len(set(sections.values())) > 2
    for (start, section), end in zip(sections.items(), [*list(sections)[1:], len(document.text)], strict=True):
        text = document.text[start:end].strip()
        if not text:
            continue
        if section != shown and "references" in (section, shown):
            html.append("</details>" if shown == "references" else "<details><summary>References</summary>")
        inside = marks[bisect_right(mark_starts, start - 1) : bisect_right(mark_starts, end - 1)]
        heading = " heading" if is_article and section not in ("title", "table") and _HEADING.fullmatch(text) else ""
        label = f' data-section="{escape(section)}"' if is_article and section != shown else ""
        html.append(f'<p class="in-{escape(section)}{heading}"{label}>{_marked(document.text, start, end, inside)}</p>')
        shown = section
    return "\n".join([*html, "</details>"] if shown == "references" else html)


def gene_link(gene: GeneMatch | RankedGene) -> str:
    return link(f"https://www.ncbi.nlm.nih.gov/gene/{gene.gene_id:d}", escape(gene.symbol))


def link(address: str, html: str) -> str:
    return f'<a href="{escape(address)}" target="_blank" rel="noreferrer">{html}</a>'


def species_chip(tax_id: int) -> str:
    return f'<span class="species"{_colour([tax_id])}>{escape(species_label(tax_id))}</span>'


def _marks(mentions: Iterable[Mention]) -> list[_Mark]:
    marks: list[_Mark] = []
    for mention in sorted(mentions, key=lambda mention: (mention.start, -mention.end)):
        if marks and mention.start < marks[-1].end:
            marks[-1].mentions.append(mention)
            marks[-1] = marks[-1]._replace(end=max(marks[-1].end, mention.end))
        else:
            marks.append(_Mark(mention.start, mention.end, [mention]))
    return marks


def _marked(text: str, start: int, end: int, marks: Sequence[_Mark]) -> str:
    html = []
    for mark in marks:
        first = mark.mentions[0]
        kind = "family" if first.type == "family" else "gene" if first.genes else "unlinked"
        kind += " unsure" if first.genes and first.confidence < UNSURE_BELOW else ""
        card = "".join(line for mention in mark.mentions for line in _evidence(mention))
        html += [
            escape(text[start : mark.start]),
            f'<span class="mention {kind}" tabindex="0"{_colour(first.tax_ids)}>',
            f'<mark>{escape(text[mark.start : mark.end])}</mark><span class="card" role="tooltip">{card}</span></span>',
        ]
        start = mark.end
    return "".join([*html, escape(text[start:end])]).strip()


def _evidence(mention: Mention) -> Iterator[str]:
    for gene in mention.genes:
        yield _line(f"<b>{gene_link(gene)}</b> {species_chip(gene.tax_id)} <small>Gene {gene.gene_id}</small>", "head")
        lender = f" of its orthologue, Gene {gene.via}" if gene.via else ""
        if gene.name:
            yield _fact("Matched", f"“{escape(gene.name)}”, {escape(column_label(gene.column))}{lender}")
    if not mention.genes:
        yield _line(f"<b>{'Family or complex' if mention.type == 'family' else 'No gene matched'}</b>", "head")
    for why in mention.species_evidence:
        words = f"“{escape(why.text)}”, " if why.text else ""
        yield _fact("Species", f"{escape(species_label(why.tax_id))}: {words}{escape(reason_label(why.reason))}")
    if mention.members:
        more = f" and {len(mention.members) - LISTED_GENES} more" if mention.members[LISTED_GENES:] else ""
        yield _fact("Members", ", ".join(map(gene_link, mention.members[:LISTED_GENES])) + more)
    yield _fact("Confidence", f"{mention.confidence:.0%}")
    if mention.alternatives:
        others = (f"{gene_link(g)} {escape(species_label(g.tax_id))}, {g.confidence:.0%}" for g in mention.alternatives)
        yield _fact("Or", "<br>".join(others))


def _fact(name: str, html: str) -> str:
    return _line(f"<small>{name}</small><span>{html}</span>", "fact")


def _line(html: str, kind: str) -> str:
    return f'<span class="{kind}">{html}</span>'


def _colour(tax_ids: Sequence[int]) -> str:
    return f' style="--hue:{_HUES.get(tax_ids[0], tax_ids[0] * 47 % 360):d}"' if tax_ids else ""
