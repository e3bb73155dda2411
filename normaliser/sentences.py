"""Sentences. A single line break ends none, since text is often hard-wrapped."""

import re
from collections.abc import Iterable

from normaliser.documents import Passage, Span

_ABBREVIATED = ("e.g", "i.e", "al", "vs", "Fig", "Figs", "cf", "ca", "sp", "spp", "St", "Dr", "No", "approx", "ref")
_NOT_ABBREVIATED = "".join(rf"(?<!\b{re.escape(word)}\.)" for word in _ABBREVIATED)
# Sentences may open with a gene such as p53 or mTOR, but "E. coli" and "e. g." must stay whole.
_BREAK = re.compile(
    rf"[.?!](?=[\s)\]\"”]){_NOT_ABBREVIATED}(?:(?<!\b[A-Za-z]\.)|(?=\s+[A-Z][a-z]))[)\]\"”]?(?=\s+(?![a-z]+[ ,.]))"
    r"|\n[ \t\r]*\n"
)


def split_sentences(text: str, passages: Iterable[Passage]) -> list[Span]:
    sentences = []
    for start, stop, _ in passages:
        for end in [*(found.end() for found in _BREAK.finditer(text, start, stop)), stop]:
            if rest := text[start:end].lstrip():
                sentences.append(Span(end - len(rest), end - len(rest) + len(rest.rstrip())))
            start = end
    return sentences
