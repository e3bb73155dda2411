"""The naming rules as one table. The Python keys and the server's analysers are both made from it.

Patterns use only syntax that means the same to Python's `regex` and to Java.
"""

from typing import NamedTuple


class Rule(NamedTuple):
    name: str
    pattern: str
    replacement: str


class Greek(NamedTuple):
    word: str
    characters: str
    letter: str


GREEK = (
    Greek("alpha", "αΑɑ", "a"),
    Greek("beta", "βΒßϐ", "b"),
    Greek("gamma", "γΓɣ", "g"),
    Greek("delta", "δΔ∆", "d"),
    Greek("epsilon", "εΕɛϵ", "e"),
    Greek("zeta", "ζΖ", "z"),
    Greek("theta", "θΘϑ", "q"),
    Greek("kappa", "κΚĸ", "k"),
    Greek("lambda", "λΛ", "l"),
    Greek("sigma", "σΣς", "s"),
    Greek("omega", "ωΩ", "w"),
    Greek("iota", "ιΙ", "i"),
    Greek("eta", "ηΗ", "h"),
    Greek("mu", "μΜµ", "m"),
    Greek("pi", "πΠ", "p"),
)
ROMAN = ("i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix", "x", "xi", "xii", "xiii")
INVISIBLE = "\u00ad\u200b\u200c\u200d\u2060\ufeff"

# Kuo et al., Table 2, after spelling out Greek characters. Its rule 3 is read as "all but letters, digits and dots".
SPLITTING = (
    Rule("invisible", f"[{INVISIBLE}]", ""),
    *(Rule(f"spell_{greek.word}", f"[{greek.characters}]", f" {greek.word} ") for greek in GREEK),
    Rule("rule_1", r"([A-Z]{2})([a-z]{2})", r"\1 \2"),
    Rule("rule_2", r"([a-z]{2})([A-Z]{2})", r"\1 \2"),
    Rule("rule_3", r"[^\p{L}\p{N}.]", " "),
    Rule("rule_4", r"([0-9.]+)", r" \1 "),
    Rule("rule_5", " +", " "),
)
# The rest apply to lower-case text. Long Greek words also count inside a token, as in IkappaBalpha.
GREEK_LETTERS = tuple(
    Rule(greek.word, greek.word if len(greek.word) > 3 else f"(?<![^ ]){greek.word}(?![^ ])", greek.letter)
    for greek in GREEK
)
NUMERALS = tuple(Rule(f"roman_{n}", f"(?<![^ ]){roman}(?![^ ])", str(n)) for n, roman in enumerate(ROMAN, 1))
# Two numbers stay apart, so that Nkx2-5 equals Nkx2.5 and not Nkx25.
JOINING = (
    Rule("keep_numbers_apart", r"(?<=[0-9])[ .]+(?=[0-9])", "_"),
    Rule("join", r"[ .]+", ""),
)
