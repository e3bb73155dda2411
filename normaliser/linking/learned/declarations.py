"""Words that a tagger takes for prose, but that the text calls genes: "the WAS gene", "a white allele"."""

import re
from collections.abc import Sequence

from normaliser.linking.learned.candidates import CandidateFinder, Name
from normaliser.linking.learned.forms import Change
from normaliser.linking.learned.matches import AS_WRITTEN, Effort, Request
from normaliser.name_lists import is_blocked
from normaliser.results import Variant

DECLARED = 0.95
BELIEVED = 0.5
_NOUN = re.compile(r" (?:gene|allele|locus)\b(?![ -](?:famil|expression|therap|regulat|transcription|frequenc|set))")
_NOUN_PHRASE = re.compile(r"(?i)\b(?:the|an?|its) (?:[\w-]+ ){0,2}(\w[\w-]+)\Z")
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
    doubted = [
        (d, span, Request(text[slice(*span)], taxa[d], Effort.EXACT))
        for d, text in enumerate(texts)
        for span in _doubted(text, tagged[d])
    ]
    names = finder.find(request for _, _, request in doubted)
    variants = list(tagged)
    for d, span, request in doubted:
        if _is_own_name(names[request], request) and not is_blocked(request.name, block):
            # Elsewhere the same word is likely to be prose, and must not be linked for this one's sake.
            kept = [v for v in variants[d] if v.score >= BELIEVED or texts[d][v.start : v.end] != request.name]
            variants[d] = sorted([*kept, Variant(*span, DECLARED)])
    return variants


def _doubted(text: str, variants: Sequence[Variant]) -> list[tuple[int, int]]:
    if not (ends := [noun.start() for noun in _NOUN.finditer(text)]):
        return []
    believed = {variant.end for variant in variants if variant.score + variant.family_score >= BELIEVED}
    phrases = (_NOUN_PHRASE.search(text, max(end - _REACH, 0), end) for end in ends if end not in believed)
    return [phrase.span(1) for phrase in phrases if phrase and not _FUNCTION_WORD.fullmatch(phrase[1])]


def _is_own_name(name: Name, request: Request) -> bool:
    """A word in lower case counts only for a species that the text names, since mammals' symbols have capitals."""
    return any(
        (match.change, match.closeness) == (Change.NONE, AS_WRITTEN)
        and match.entry.column in _OWN_NAMES
        and (tax_id in request.taxa or not request.name.islower())
        for candidate in name.candidates
        for tax_id, match in candidate.matches.items()
    )
