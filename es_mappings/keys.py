"""The keys under which a name is indexed and looked up.

`tokens_by_rules` and `join_by_rules` run the rule table as written. Nearly every name takes a shorter way to the same
result, and the tests hold the two equal.
"""

import re
from collections.abc import Callable, Sequence
from functools import cache, lru_cache

from es_mappings.rules import GREEK, GREEK_LETTERS, INVISIBLE, JOINING, NUMERALS, ROMAN, SPLITTING, Rule

FILLER_WORDS = frozenset(
    {"and", "chain", "family", "for", "gene", "homolog", "homologue", "isoform"}
    | {"member", "of", "precursor", "protein", "subunit", "the", "to", "type"}
)
_DROPPED = FILLER_WORDS | {"."}
_WORDY = re.compile(r" |[a-z]{4}|[^\x00-\x7f]")
_ASIDE = re.compile(r" \([^()]*\)")

_TO_ASCII = str.maketrans(
    dict.fromkeys("‐‑‒–—−′’\u00a0\u2009", " ")
    | dict.fromkeys(INVISIBLE, "")
    | {character: f" {greek.word} " for greek in GREEK for character in greek.characters}
)
_CASE_CHANGE = re.compile(r"[A-Z]{2}(?=[a-z]{2})|[a-z]{2}(?=[A-Z]{2})")
_ANY_CASE_CHANGE = re.compile(r"[A-Z][A-Z](?:[a-z][a-z]|(?<=[a-z][a-z]..))")
_TOKEN = re.compile(r"[a-z]+|[0-9.]+")
_LONG_GREEK = {greek.word: greek.letter for greek in GREEK if len(greek.word) > 3}
_ANY_LONG_GREEK = re.compile("|".join(_LONG_GREEK))
_SHORT_GREEK = {greek.word: greek.letter for greek in GREEK if greek.word not in _LONG_GREEK}
_ARABIC = {roman: str(number) for number, roman in enumerate(ROMAN, 1)}
_REWRITTEN = frozenset(_SHORT_GREEK | _ARABIC)
_BETWEEN_NUMBERS = re.compile(r"[ .](?<=[0-9].)[ .]*(?=[0-9])")

_CHARACTERS = [chr(code) if code < 128 else " " for code in range(256)]
_SHAPES = "".join(
    "A" if c.isupper() else "a" if c.islower() else "0" if c.isdigit() else " " for c in _CHARACTERS
).encode()
_LETTERS = "".join(c.lower() if c.isalpha() else " " for c in _CHARACTERS).encode()
_NOT_ALPHANUMERIC = bytes(code for code, c in enumerate(_CHARACTERS) if not c.isalnum())
_APART = re.compile("AAaa|aaAA|0 +0")

Tokens = list[str]


def name_tokens(name: str) -> Tokens:
    """The paper's tokens, with its equivalences applied: IL-I alpha gives il, 1, a."""
    return _recent_tokens(name)[0].copy()


def name_key(name: str) -> str:
    """The tokens joined, so that TNFa, TNF-alpha and TNF-α share a key."""
    return _simple_key(name) or _join(_recent_tokens(name)[0])


def plain_key(name: str) -> str:
    """As `name_key`, but Roman numerals stay letters: Bcl-x is BclX and not BCL10."""
    return _simple_key(name) or _join(_recent_tokens(name)[1])


def word_key(name: str) -> str:
    """Free of order, plurals and filler words: "alpha2 integrins" equals "integrin subunit alpha 2"."""
    return _bag(_recent_tokens(name)[0])


def all_keys(name: str) -> tuple[str, str, str]:
    """`name_key`, `plain_key` and `word_key`, for the price of one."""
    if key := _simple_key(name):
        return key, key, _bag(_TOKEN.findall(name.lower()))
    tokens, plain = _recent_tokens(name)
    key = _join(tokens)
    return key, key if plain is tokens else _join(plain), _bag(tokens)


def index_keys(name: str) -> list[str]:
    """Every key under which a lexicon stores the name."""
    tokens, plain = _recent_tokens(name)
    keys = [key] if (key := _join(tokens)) else []
    if plain is not tokens and (key := _join(plain)) not in keys:
        keys.append(key)
    if _WORDY.search(name):
        if key := _bag(tokens):
            keys.append(key)
        if " (" in name and (key := word_key(_ASIDE.sub("", name))) and key not in keys:
            keys.append(key)
    return keys


def tokens_by_rules(name: str) -> tuple[Tokens, Tokens]:
    """The tokens with Roman numerals as numbers, and with them left as letters."""
    plain = _compile(GREEK_LETTERS)(_compile(SPLITTING)(name).lower())
    return _compile(NUMERALS)(plain).split(), plain.split()


def join_by_rules(tokens: Tokens) -> str:
    return _compile(JOINING)(" ".join(tokens))


@cache
def _compile(rules: Sequence[Rule]) -> Callable[[str], str]:
    import regex

    steps = [(regex.compile(rule.pattern), rule.replacement) for rule in rules]

    def apply(text: str) -> str:
        for pattern, replacement in steps:
            text = pattern.sub(replacement, text)
        return text

    return apply


def _simple_key(name: str) -> str | None:
    """Most names have nothing that a rule rewrites, and their key is their letters and digits."""
    if not name.isascii():
        return None
    spelled = name.encode()
    letters = spelled.translate(_LETTERS).decode()
    if not _REWRITTEN.isdisjoint(letters.split()) or _ANY_LONG_GREEK.search(letters):
        return None
    if _APART.search(spelled.translate(_SHAPES).decode()):
        return None
    return spelled.translate(None, _NOT_ALPHANUMERIC).decode().lower()


# Callers ask for several keys of one name in a row.
@lru_cache(maxsize=256)
def _recent_tokens(name: str) -> tuple[Tokens, Tokens]:
    text = name if name.isascii() else name.translate(_TO_ASCII)
    if not text.isascii():
        return tokens_by_rules(name)
    if _ANY_CASE_CHANGE.search(text):
        text = _CASE_CHANGE.sub(r"\g<0> ", text)
    text = text.lower()
    if _ANY_LONG_GREEK.search(text):
        for word, letter in _LONG_GREEK.items():
            text = text.replace(word, letter)
    tokens = _TOKEN.findall(text)
    if _REWRITTEN.isdisjoint(tokens):
        return tokens, tokens
    plain = [_SHORT_GREEK.get(token, token) for token in tokens]
    return [_ARABIC.get(token, token) for token in plain], plain


def _join(tokens: Tokens) -> str:
    spaced = " ".join(tokens)
    if _BETWEEN_NUMBERS.search(spaced):
        spaced = _BETWEEN_NUMBERS.sub("_", spaced)
    return spaced.replace(" ", "").replace(".", "")


def _bag(tokens: Tokens) -> str:
    kept = [word for t in tokens if (word := t[:-1] if t[-1] == "s" and len(t) > 4 else t) not in _DROPPED]
    kept.sort()
    return "~" + " ".join(kept) if kept else ""
