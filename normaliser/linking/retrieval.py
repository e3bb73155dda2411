"""Kuo et al.'s gene normalisation module: retrieve a name's entries, post-filter them, and resolve one gene."""

import re
from collections import defaultdict
from collections.abc import Iterable
from typing import Literal, NamedTuple

from es_mappings.keys import FILLER_WORDS, name_key, name_tokens, plain_key
from es_mappings.rules import GREEK, ROMAN
from indexer.lexicon import COLUMNS, Entry, Lexicon

TOP_HITS = 50
PRIMARY_COLUMNS = frozenset({"authority_symbol", "symbol", "authority_name", "user"})

_SPELLINGS = {
    **{greek.letter: (greek.word, greek.characters[0]) for greek in GREEK},
    **{str(number): (roman,) for number, roman in enumerate(ROMAN, 1)},
}
_WORD = re.compile(r"[^\W_]+")
_ASIDE = re.compile(r" \([^()]*\)$")


class Query(NamedTuple):
    name: str
    tax_id: int


class Retrieved(NamedTuple):
    """`score` is the share of the entry's tokens that the query holds, and 1 for an entry with the query's key."""

    entry: Entry
    score: float
    exact: bool
    kept: bool


class Resolution(NamedTuple):
    """`candidates` has the best entry of each gene in the running, the most authoritative first."""

    winner: Entry | None
    reason: Literal["no match", "only gene", "primary name", "primary name as spelled", "ambiguous"]
    candidates: tuple[Entry, ...] = ()


def name_pattern(name: str) -> str:
    """The post-filter's pattern: IL-1 alpha gives `il ?(?:1|i) ?(?:a|alpha|α)`."""
    pattern, previous = "", ""
    for token in name_tokens(name.replace(".", " ")):
        gap = "" if not previous else " " if previous.isdigit() and token.isdigit() else " ?"
        pattern += gap + (f"(?:{'|'.join((token, *_SPELLINGS[token]))})" if token in _SPELLINGS else re.escape(token))
        previous = token
    return pattern


def retrieve(
    lexicon: Lexicon, queries: Iterable[Query], *, always_search: bool = False
) -> dict[Query, list[Retrieved]]:
    """The entries with each name's key or, failing any, the top 50 by tokens, marked by the post-filter.

    `always_search` adds the token hits to exact ones too, for inspection. It changes no resolution.
    """
    found = _by_key(lexicon, list(dict.fromkeys(queries)))
    searched = [query for query, hits in found.items() if always_search or not hits]
    for query, entries in zip(searched, lexicon.search(searched, TOP_HITS), strict=True):
        exact = {hit.entry for hit in found[query]}
        found[query] += _post_filter(query.name, [entry for entry in entries if entry not in exact])
    return found


def resolve(name: str, hits: Iterable[Retrieved]) -> Resolution:
    """The only gene that the post-filter left, or else the only one that has the name as a primary name."""
    kept = [hit for hit in hits if hit.kept]
    entries = [hit.entry for hit in kept if hit.exact] or [hit.entry for hit in kept]
    entries.sort(key=lambda entry: (entry.column not in PRIMARY_COLUMNS, entry.name != name, _authority(entry)))
    best: dict[int, Entry] = {}
    for entry in entries:
        best.setdefault(entry.gene_id, entry)
    candidates = tuple(best.values())
    primary = [entry for entry in candidates if entry.column in PRIMARY_COLUMNS]
    if not candidates:
        return Resolution(None, "no match")
    if len(candidates) == 1:
        return Resolution(candidates[0], "only gene", candidates)
    if len(primary) == 1:
        return Resolution(primary[0], "primary name", candidates)
    # Some species tell symbols apart by case alone, as the fly's dl and Dl.
    if sum(entry.name == name for entry in primary) == 1:
        return Resolution(primary[0], "primary name as spelled", candidates)
    return Resolution(None, "ambiguous", candidates)


def _authority(entry: Entry) -> tuple[int, int, str]:
    return COLUMNS.index(entry.column), entry.gene_id, entry.name


def _by_key(lexicon: Lexicon, queries: list[Query]) -> dict[Query, list[Retrieved]]:
    """A Roman numeral is read as a number only if no name spells it in letters, so Bcl-x is not BCL10."""
    keys = {name: (plain_key(name), name_key(name)) for name in {query.name for query in queries}}
    wanted: dict[int, set[str]] = defaultdict(set)
    for name, tax_id in queries:
        wanted[tax_id].update(keys[name])
    entries = {tax_id: lexicon.lookup(sorted(taxon_keys), [tax_id]) for tax_id, taxon_keys in wanted.items()}
    found = {}
    for query in queries:
        plain, numbered = (entries[query.tax_id].get(key, []) for key in keys[query.name])
        found[query] = [Retrieved(entry, 1.0, exact=True, kept=True) for entry in plain or numbered]
    return found


def _post_filter(name: str, entries: list[Entry]) -> list[Retrieved]:
    """The pattern must match an entry whole, but for filler words ("subunit") and a closing aside in brackets."""
    if not entries:
        return []
    pattern, tokens = re.compile(name_pattern(name)), name_tokens(name)
    fillers = FILLER_WORDS.difference(tokens)
    hits = []
    for entry in entries:
        words = _WORD.findall(_ASIDE.sub("", entry.name).lower())
        kept = pattern.fullmatch(" ".join(word for word in words if word not in fillers)) is not None
        score = len(tokens) / max(len(name_tokens(entry.name)), len(tokens), 1)
        hits.append(Retrieved(entry, round(score, 4), exact=False, kept=kept))
    return hits
