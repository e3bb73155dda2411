"""Words that a tagger doubts, but that the text treats as genes.

It may call one so ("the WAS gene", "a white allele"), give its mutation (BRAFV600E) or its tag, or list it among genes.
"""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from itertools import accumulate

from normaliser.linking.learned.candidates import CandidateFinder, Name
from normaliser.linking.learned.forms import Change
from normaliser.linking.learned.matches import AS_WRITTEN, Effort, Request
from normaliser.name_lists import is_blocked
from normaliser.results import CERTAIN, Variant
from normaliser.tagging.learned import HIGHEST_CHANCE

DECLARED = 0.95
BELIEVED = 0.5
_NOUN = re.compile(
    r" (?:gene|allele|locus)\b(?![ -](?:famil|superfamil|cluster|expression|therap|regulat|transcription|frequenc|set))"
)
_NOUN_PHRASE = re.compile(r"(?i)\b(?:the|an?|its) (?:[\w-]+ ){0,2}(\w[\w-]+)\Z")
_MUTANT = re.compile(r"[A-Z]\d{2,4}[A-Z]\b(?<=\w{7})")
_MUTATED = re.compile(r"\b[A-Z]\w{2,7}\Z")
_TAGGED = re.compile(r"-tagged (\w+)")
_NEXT_IN_LIST = re.compile(r"(?:, (?:and )?| and |-|/)([A-Z]\w{2,7})(?=[ ,.;)])")
_SEPARATORS = (", ", ", and ", " and ", " or ", ", or ")
_REACH = 50
_OWN_NAMES = ("authority_symbol", "symbol", "authority_name", "description")
# The fly has genes called for, in, if and an.
_FUNCTION_WORD = re.compile("(?i)an|and|as|at|but|by|for|from|if|in|into|is|no|not|of|on|one|or|per|that|the|this|to")


def with_declarations(
    texts: Sequence[str],
    taxa: Sequence[tuple[int, ...]],
    tagged: Sequence[Sequence[Variant]],
    finder: CandidateFinder,
    block: frozenset[str],
) -> list[Sequence[Variant]]:
    """`taxa` are those that each text names. The word must be spelled as a gene's own symbol or name is."""
    variants = [_as_called(text, own) for text, own in zip(texts, tagged, strict=True)]
    doubted = [
        (d, span, Request(text[slice(*span)], taxa[d], Effort.EXACT))
        for d, text in enumerate(texts)
        for span in _doubted(text, variants[d])
    ]
    names = finder.find(request for _, _, request in doubted)
    declared: dict[int, list[Variant]] = {}
    for d, span, request in doubted:
        if _is_own_name(names[request], request) and not is_blocked(request.name, block):
            declared.setdefault(d, []).append(Variant(*span, DECLARED))
    for d, own in declared.items():
        # Elsewhere the same word is likely to be prose, and must not be linked for this one's sake.
        words = {texts[d][v.start : v.end] for v in own}
        kept = [v for v in variants[d] if v.score >= BELIEVED or texts[d][v.start : v.end] not in words]
        variants[d] = sorted(kept + own)
    return variants


def _as_called(text: str, variants: Sequence[Variant]) -> Sequence[Variant]:
    """The Myc of "Myc-tagged" is an epitope, and "the mineralocorticoid receptor gene" is no family."""
    return [
        v._replace(score=min(v.score + v.family_score, HIGHEST_CHANCE), family_score=0.0)
        if v.family_score > v.score and _NOUN.match(text, v.end)
        else v
        for v in variants
        if v.score == CERTAIN or not text.startswith("-tag", v.end)
    ]


def _doubted(text: str, variants: Sequence[Variant]) -> list[tuple[int, int]]:
    believed = [variant for variant in variants if variant.score + variant.family_score >= BELIEVED]
    called = (_before(_NOUN_PHRASE, text, noun.start()) for noun in _NOUN.finditer(text))
    spans = {found.span(1) for found in called if found and not _FUNCTION_WORD.fullmatch(found[1])}
    spans.update(found.span() for m in _MUTANT.finditer(text) if (found := _before(_MUTATED, text, m.start())))
    spans.update(found.span(1) for found in _TAGGED.finditer(text))
    spans.update(_listed(text, [variant for variant in believed if variant.score >= BELIEVED]))
    starts, reaches = [v.start for v in believed], list(accumulate((v.end for v in believed), max, initial=0))
    return sorted((start, end) for start, end in spans if reaches[bisect_left(starts, end)] <= start)


def _before(pattern: re.Pattern[str], text: str, end: int) -> re.Match[str] | None:
    return pattern.search(text, max(end - _REACH, 0), end)


def _listed(text: str, genes: Sequence[Variant]) -> Iterator[tuple[int, int]]:
    """Words that are fused to a gene, or stand in a list between two genes or after two."""
    starts, ends = {gene.start for gene in genes}, {gene.end for gene in genes}
    for gene in genes:
        if (found := _NEXT_IN_LIST.match(text, gene.end)) and found.start(1) not in starts:
            between = any(text.startswith(s, found.end()) and found.end() + len(s) in starts for s in _SEPARATORS)
            if between or text[gene.end] in "-/" or (gene.start - 2 in ends and text[gene.start - 2] == ","):
                yield found.span(1)


def _is_own_name(name: Name, request: Request) -> bool:
    """A word in lower case counts only for a species that the text names, since mammals' symbols have capitals."""
    return any(
        (match.change, match.closeness) == (Change.NONE, AS_WRITTEN)
        and match.entry.column in _OWN_NAMES
        and (tax_id in request.taxa or not request.name.islower())
        for candidate in name.candidates
        for tax_id, match in candidate.matches.items()
    )
