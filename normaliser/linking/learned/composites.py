"""Names that stand for several genes: SMAD1/5/8, IL-4 and -13, NPHP1-9, E- and P-selectin."""

import re
from bisect import bisect_left
from collections.abc import Sequence

from normaliser.results import CERTAIN, Variant
from normaliser.tagging.learned import HIGHEST_CHANCE

LONGEST_RANGE = 15
_GREEK = "alpha|beta|gamma|delta|epsilon|zeta|theta|eta|iota|lambda|kappa|[α-ω]"
_INDEX = (
    rf"(?:\d{{1,3}}(?:\.\d)?(?:[a-zA-Z]|[ -]?(?:{_GREEK}))?|(?:{_GREEK})[ -]?(?:\d|I{{1,2}})?"
    r"|[IVX]{1,4}[a-c]?|[A-Za-z]\d{0,2})"
)
_DASH = "[-‐‑–−]"
_SEPARATOR = re.compile(r"\s*(?:,\s*(?:and/or|and|or)\b|,|\band/or\b|\band\b|\bor\b|/|&)\s*")
_ONLY_INDEX = re.compile(rf"{_DASH}?({_INDEX})")
_INDEX_THEN_WORDS = re.compile(rf"(?:types? )?{_DASH}?({_INDEX})((?:[ -]|(?<=\d))[A-Za-z].+)")
_TO = f" ?(?:{_DASH}|to|through) ?"
_RANGE = re.compile(rf"(.*?[A-Za-z][ -]?(\d\.)?)(\d{{1,2}}){_TO}(?:\1|\2|{_DASH})?(\d{{1,2}})")
_LETTER_RANGE = re.compile(rf"(\w*[a-z\d]-?)([A-C]){_TO}(?:\1)?([C-H])")
_CLASS_WORD = re.compile(r" (?:isoforms|types|subtypes|subunits|isozymes)\b|[()]|(?<=[a-z]{3})s(?=[ ,-])")
# The kinds of index that can take each other's place, the more particular first.
_KINDS = [
    (re.compile(kind), re.compile(rf"(.*?[^\s-][ -]?)(?:{ending})"))
    for kind, ending in (
        (r"\d.*", rf"\d+(?:\.\d)?(?:[a-zA-Z]|[ -]?(?:{_GREEK}))?"),
        (rf"(?:{_GREEK})[ -]?\d", rf"(?:{_GREEK})[ -]?\d"),
        (rf"(?:{_GREEK})I*", rf"(?:{_GREEK}|(?<![a-z])[a-g])\d?"),
        (r"[IVX]+[a-c]?", r"[IVX]+[a-c]?"),
        (r"[A-Za-z]\d+", r"[A-Za-z]\d+"),
        (r"[A-Za-z]", r"[A-Za-z]"),
    )
]
_SPELLED_RANGE = re.compile(rf"(\w{{2,12}}?-?)\d\d?(?: to | through |{_DASH})\1\d\d?\b")
_CONTINUATION = re.compile(
    rf"(?:/{_DASH}?{_INDEX}(?![\w+])|(?:,? (?:and|or|&)|,) {_DASH}{_INDEX}(?!\w))+"
    r"|(?<= ([A-Z])\d)(?:, \1\d)*,? (?:and|or) \1\d(?![\w-])"
    rf"|(?<=\d)(?:, \d\d?)*,? (?:and|or) \d\d?(?=[,.;)](?!\d)| (?:in|are|were|and|genes|expression)\b)"
)


def members(name: str) -> list[str]:
    """The names of a composite's members, or none if the name does not look like one."""
    if found := _RANGE.fullmatch(name):
        stem, low, high = found[1], int(found[3]), int(found[4])
        return [f"{stem}{number}" for number in range(low, high + 1)] if 0 < high - low < LONGEST_RANGE else []
    if found := _LETTER_RANGE.fullmatch(name):
        return [found[1] + chr(letter) for letter in range(ord(found[2]), ord(found[3]) + 1)]
    if not _SEPARATOR.search(name):
        return []
    parts = [part for part in _SEPARATOR.split(_CLASS_WORD.sub("", name).strip()) if part]
    if not 1 < len(parts) <= LONGEST_RANGE:
        return []
    return _sharing_a_stem(parts) or _sharing_an_ending(parts) or [part for part in parts if len(part) > 2]


def with_composites(text: str, variants: Sequence[Variant]) -> list[Variant]:
    """Where the tagger stopped after a composite's first member, its belief passes to the whole."""
    spans = {(variant.start, variant.end): variant for variant in variants}
    ordered = sorted(variants)
    for variant in variants:
        if variant.score < CERTAIN and (end := _end_of_composite(text, variant)) and not _is_cut(variant, end, ordered):
            whole = spans.get((variant.start, end), Variant(variant.start, end, 0.0))
            spans[variant.start, end] = whole._replace(score=min(whole.score + variant.score, HIGHEST_CHANCE))
            spans[variant.start, variant.end] = variant._replace(score=round(variant.score / 4, 4))
    return sorted(spans.values())


def _is_cut(first: Variant, end: int, ordered: Sequence[Variant]) -> bool:
    """Whether what looks like a last index opens the next name, as the second c of c-jun/c-fos does."""
    later = ordered[bisect_left(ordered, (first.end,)) : bisect_left(ordered, (end,))]
    return sum(variant.score + variant.family_score for variant in later if variant.end > end) > 0.5


def _end_of_composite(text: str, first: Variant) -> int | None:
    if more := _CONTINUATION.match(text, first.end):
        return more.end() if _sharing_a_stem(_SEPARATOR.split(text[first.start : more.end()])) else None
    whole = _SPELLED_RANGE.match(text, first.start)
    return whole.end() if whole and whole.end() > first.end and members(whole[0]) else None


def _sharing_a_stem(parts: Sequence[str]) -> list[str]:
    """SMAD1, 5, 8 and also M1, M2 receptors: later parts are indexes that take the place of the first one's."""
    names, ending = [parts[0]], ""
    for place, part in enumerate(parts[1:], 2):
        index = _ONLY_INDEX.fullmatch(part)
        if not index and place == len(parts) and (index := _INDEX_THEN_WORDS.fullmatch(part)):
            ending = index[2]
        if not index:
            return []
        stems = (stem.fullmatch(parts[0]) for kind, stem in _KINDS if kind.fullmatch(index[1]))
        if not (stem := next(filter(None, stems), None)):
            return []
        names.append(stem[1] + index[1])
    return [name + ending for name in names] if len(names) > 1 else []


def _sharing_an_ending(parts: Sequence[str]) -> list[str]:
    """E- and P-selectin, or type I and type II collagen: earlier parts borrow the last one's closing words."""
    lead = parts[0].rstrip("-")
    pieces = re.split(r"([ -])", parts[-1])
    taken = 2 * len(re.split("[ -]", lead)) - 1
    if taken >= len(pieces) and lead.startswith("type"):
        taken = 1
        parts = [*parts[:-1], f"type {parts[-1]}"]
    ending = "".join(pieces[taken:])
    if not re.search("[A-Za-z]{3}", ending):
        return []
    return [part.rstrip("-") + ending for part in parts[:-1]] + [parts[-1]]
