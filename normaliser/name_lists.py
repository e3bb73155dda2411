"""The user's own lists of names to tag always and to tag never."""

import re
from collections.abc import Sequence
from functools import lru_cache

from es_mappings.keys import plain_key
from normaliser.results import CERTAIN, Variant
from normaliser.stages import Options

_WORD = re.compile(r"[^\W_]+")


def apply_name_lists(text: str, variants: Sequence[Variant], options: Options) -> list[Variant]:
    """Allowed names match whole words as spelled. Blocked names match in any case and punctuation, and win."""
    kept = list(variants)
    if options.allow:
        found = _find(text, options.allow)
        kept = sorted(_outside(kept, found) + found)
    if options.block:
        blocked = [variant for variant in kept if is_blocked(text[variant.start : variant.end], options.block)]
        inside = {place for variant in blocked for place in range(variant.start, variant.end)}
        kept = [variant for variant in kept if not inside.issuperset(range(variant.start, variant.end))]
    return kept


def is_blocked(name: str, block: frozenset[str]) -> bool:
    return bool(block) and plain_key(name) in _keys(block)


def _outside(variants: Sequence[Variant], others: Sequence[Variant]) -> list[Variant]:
    taken = {place for other in others for place in range(other.start, other.end)}
    return [variant for variant in variants if taken.isdisjoint(range(variant.start, variant.end))]


def _find(text: str, names: frozenset[str]) -> list[Variant]:
    by_first_word = _by_first_word(names)
    found: list[Variant] = []
    for word in _WORD.finditer(text):
        for lead, name in by_first_word.get(word[0], ()):
            start = word.start() - lead
            end = start + len(name)
            free = start >= (found[-1].end if found else 0)
            if free and text.startswith(name, start) and not text[end : end + 1].isalnum():
                found.append(Variant(start, end, CERTAIN))
    return found


@lru_cache(maxsize=8)
def _by_first_word(names: frozenset[str]) -> dict[str, list[tuple[int, str]]]:
    table: dict[str, list[tuple[int, str]]] = {}
    for name in sorted(names, key=lambda name: (-len(name), name)):
        if word := _WORD.search(name):
            table.setdefault(word[0], []).append((word.start(), name))
    return table


@lru_cache(maxsize=8)
def _keys(names: frozenset[str]) -> frozenset[str]:
    return frozenset(map(plain_key, names))
