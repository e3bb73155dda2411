"""Wang and Matthews' matcher: rules from a TOML file turn a mention into candidate genes, each with a confidence."""

import re
import tomllib
from collections.abc import Callable, Collection, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import Stemmer

from es_mappings.keys import name_key, name_tokens, plain_key, word_key
from indexer.lexicon import Entry, Lexicon
from normaliser.errors import GenepinError

FORMAT_VERSION = 1
SHIPPED_RULES = Path(__file__).with_name("matcher.toml")
SHORTEST_REMAINDER = 3
SHORTEST_STEMMED_WORD = 5
LONGEST_NAME = 200


class Rule(NamedTuple):
    kind: str
    confidence: float
    remove: Sequence[str] = ()
    add: Sequence[str] = ()
    series: Sequence[Sequence[str]] = ()
    endings: Sequence[str] = ()


class Match(NamedTuple):
    entry: Entry
    rule: str
    confidence: float


def read_rules(path: Path) -> list[Rule]:
    try:
        settings = tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except (OSError, ValueError) as error:
        raise GenepinError(f"{path}: cannot read the matcher's rules ({error})") from error
    if settings.get("format_version") != FORMAT_VERSION:
        raise GenepinError(f"{path}: the matcher's rules need format_version = {FORMAT_VERSION}")
    tables = settings.get("rule")
    if not tables or not isinstance(tables, list):
        raise GenepinError(f"{path}: there is no [[rule]]")
    for number, table in enumerate(tables, 1):
        if fault := _fault(table):
            raise GenepinError(f"{path}: rule {number}: {fault}")
    return [Rule(**table) for table in tables]


def match_names(
    lexicon: Lexicon, rules: Sequence[Rule], names: Collection[str], tax_ids: Collection[int]
) -> dict[str, list[Match]]:
    """For each name, every entry that a rule matches, once, with the most confident such rule."""
    rules = sorted(rules, key=lambda rule: -rule.confidence)
    keys = {
        name: [(rule, key) for rule in rules for key in KEYS[rule.kind](name, rule) if key]
        for name in names
        if len(name) <= LONGEST_NAME
    }
    entries = lexicon.lookup({key for pairs in keys.values() for _, key in pairs}, tax_ids)
    matches: dict[str, dict[Entry, Match]] = {name: {} for name in names}
    for name, pairs in keys.items():
        for rule, key in pairs:
            same = COMPARED_AS.get(rule.kind)
            for entry in entries.get(key, ()):
                if entry not in matches[name] and (not same or same(entry.name) == same(name)):
                    matches[name][entry] = Match(entry, rule.kind, rule.confidence)
    return {name: list(found.values()) for name, found in matches.items()}


def _fault(table: object) -> str | None:
    if not isinstance(table, dict) or str(table.get("kind")) not in KEYS:
        return f"kind must be one of {', '.join(KEYS)}"
    if not isinstance(table.get("confidence"), int | float) or not 0 < table["confidence"] <= 1:
        return "confidence must be a number above 0 and at most 1"
    for setting in sorted(table.keys() - {"kind", "confidence"}):
        if setting not in SETTINGS.get(table["kind"], ()):
            return f"a {table['kind']} rule has no setting {setting!r}"
        lists = table[setting] if setting == "series" and isinstance(table[setting], list) else [table[setting]]
        if not all(isinstance(items, list) and all(isinstance(item, str) for item in items) for items in lists):
            return f"{setting} must be a list of {'lists of ' * (setting == 'series')}strings"
    return None


def _lower_case(name: str, _: Rule) -> Iterator[str]:
    yield plain_key(name)


def _norm(name: str, rule: Rule) -> Iterator[str]:
    yield from (plain_key(name), name_key(name))
    *stem, last = name_tokens(name) or [""]
    for indicators in rule.series:
        if stem and last in indicators:
            yield from (plain_key(" ".join([*stem, other])) for other in indicators)


def _words(name: str, _: Rule) -> Iterator[str]:
    yield word_key(name)


def _brackets(name: str, _: Rule) -> Iterator[str]:
    if aside := re.fullmatch(r"(.+?) ?[(\[]([^()\[\]]{2,})[)\]](.*)", name):
        yield from (name_key(f"{aside[1]} {aside[3]}"), name_key(f"{aside[2]} {aside[3]}"))


def _prefix(name: str, rule: Rule) -> Iterator[str]:
    for prefix in rule.remove:
        rest = name.removeprefix(prefix)
        if rest != name and len(rest) >= SHORTEST_REMAINDER and not _splits_a_word(prefix, rest):
            yield name_key(rest)
    yield from (name_key(prefix + name) for prefix in rule.add)


def _suffix(name: str, rule: Rule) -> Iterator[str]:
    for suffix in rule.remove:
        rest = name.removesuffix(suffix)
        if rest != name and len(rest) >= SHORTEST_REMAINDER:
            yield name_key(rest)
    yield from (name_key(f"{name} {suffix}") for suffix in rule.add)


def _porter(name: str, rule: Rule) -> Iterator[str]:
    words = name_tokens(name)
    for place, (word, stem) in enumerate(zip(words, _stems(name), strict=True)):
        if len(word) >= SHORTEST_STEMMED_WORD:
            for ending in rule.endings:
                yield plain_key(" ".join([*words[:place], stem + ending, *words[place + 1 :]]))


def _splits_a_word(prefix: str, rest: str) -> bool:
    """The h of hTERT is a prefix, and that of hexokinase is not."""
    return prefix[-1].isalpha() and rest[:2].isalpha() and rest[0].islower()


def _stems(name: str) -> list[str]:
    # A stemmer may not be shared between threads, and without a cache it costs nothing to make.
    stems: list[str] = Stemmer.Stemmer("porter", 0).stemWords(name_tokens(name))
    return stems


KEYS: dict[str, Callable[[str, Rule], Iterator[str]]] = {
    "lower_case": _lower_case,
    "norm": _norm,
    "words": _words,
    "brackets": _brackets,
    "prefix": _prefix,
    "suffix": _suffix,
    "porter": _porter,
}
SETTINGS = {"norm": ("series",), "prefix": ("remove", "add"), "suffix": ("remove", "add"), "porter": ("endings",)}
COMPARED_AS: dict[str, Callable[[str], object]] = {"lower_case": str.lower, "porter": _stems}
