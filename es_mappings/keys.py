"""The keys under which a name is indexed and looked up."""

from collections.abc import Callable, Sequence

import regex

from es_mappings.rules import GREEK_LETTERS, JOINING, NUMERALS, SPLITTING, Rule

FILLER_WORDS = frozenset(
    "and chain family for gene homolog homologue isoform member of precursor protein subunit the to type".split()
)
_WORDY = regex.compile(r" |[a-z]{4}|[^\x00-\x7f]")
_ASIDE = regex.compile(r" \([^()]*\)")


def _compile(rules: Sequence[Rule]) -> Callable[[str], str]:
    steps = [(regex.compile(rule.pattern), rule.replacement) for rule in rules]

    def apply(text: str) -> str:
        for pattern, replacement in steps:
            text = pattern.sub(replacement, text)
        return text

    return apply


_split, _greek, _numerals, _join = map(_compile, (SPLITTING, GREEK_LETTERS, NUMERALS, JOINING))


def name_tokens(name: str) -> list[str]:
    """The paper's tokens, with its equivalences applied: IL-I alpha gives il, 1, a."""
    return _numerals(_greek(_split(name).lower())).split()


def name_key(name: str) -> str:
    """The tokens joined, so that TNFa, TNF-alpha and TNF-α share a key."""
    return _join(_numerals(_greek(_split(name).lower())))


def plain_key(name: str) -> str:
    """As `name_key`, but Roman numerals stay letters: Bcl-x is BclX and not BCL10."""
    return _join(_greek(_split(name).lower()))


def word_key(name: str) -> str:
    """Free of order, plurals and filler words: "alpha2 integrins" equals "integrin subunit alpha 2"."""
    words = (token[:-1] if len(token) > 4 and token[-1] == "s" else token for token in name_tokens(name))
    kept = sorted(word for word in words if word not in FILLER_WORDS and word != ".")
    return "~" + " ".join(kept) if kept else ""


def index_keys(name: str) -> list[str]:
    """Every key under which a lexicon stores the name."""
    keys = [name_key(name), plain_key(name)]
    if _WORDY.search(name):
        keys += [word_key(name), word_key(_ASIDE.sub("", name))]
    return [key for key in dict.fromkeys(keys) if key]
