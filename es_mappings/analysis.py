"""The server's analysers, made from the rule table. Each gives what the function of its name in `keys` gives."""

import re
from collections.abc import Iterable
from itertools import takewhile
from typing import Any

from es_mappings.rules import GREEK_LETTERS, JOINING, NUMERALS, SPLITTING, Rule

_LISTED_CHARACTERS = re.compile(r"\[[^\x00-\x7f]+\]")
# Python lower-cases İ to two characters and Java to one. No Σ is left to differ, since it is spelled out first.
_DOTTED_I = Rule("dotted_i", "İ", "i\u0307")


def analysis() -> dict[str, Any]:
    """The `analysis` settings of an index."""
    # One pass for the opening rules, which only replace listed characters: a filter for each is slow to index with.
    spelling = list(takewhile(lambda rule: _LISTED_CHARACTERS.fullmatch(rule.pattern), SPLITTING))
    pairs = [f"{_escape(each)}=>{_escape(rule.replacement)}" for rule in spelling for each in rule.pattern[1:-1]]
    char_filters = {"spelling": {"type": "mapping", "mappings": pairs}, **_replacements(SPLITTING[len(spelling) :])}

    def analyser(tokenizer: str, *rules: Rule) -> dict[str, Any]:
        filters = [_DOTTED_I.name, "lowercase", *(rule.name for rule in rules)]
        return {"type": "custom", "char_filter": list(char_filters), "tokenizer": tokenizer, "filter": filters}

    return {
        "char_filter": char_filters,
        "tokenizer": {"spaces": {"type": "simple_pattern_split", "pattern": " "}},
        "filter": _replacements((_DOTTED_I, *GREEK_LETTERS, *NUMERALS, *JOINING)),
        "analyzer": {
            "name_tokens": analyser("spaces", *GREEK_LETTERS, *NUMERALS),
            "name_key": analyser("keyword", *GREEK_LETTERS, *NUMERALS, *JOINING),
            "plain_key": analyser("keyword", *GREEK_LETTERS, *JOINING),
        },
    }


def _replacements(rules: Iterable[Rule]) -> dict[str, dict[str, str]]:
    return {
        rule.name: {
            "type": "pattern_replace",
            "pattern": rule.pattern,
            "replacement": re.sub(r"\\(\d)", r"$\1", rule.replacement),
        }
        for rule in rules
    }


def _escape(text: str) -> str:
    """A mapping's two sides are trimmed of spaces, and invisible characters should be seen."""
    return "".join(character if character.isalpha() else f"\\u{ord(character):04x}" for character in text)
