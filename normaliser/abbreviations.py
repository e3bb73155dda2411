"""Abbreviations that a text defines: "long form (SF)" and "SF (long form)".

Candidates are those of Schwartz and Hearst (2003). Where several long forms could spell the short one, the
alignment that leans most on initials wins, which is the order of the strategies in Ab3P (Sohn et al. 2008).
"""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from es_mappings.rules import GREEK, ROMAN
from normaliser.documents import Span


class Abbreviation(NamedTuple):
    short: Span
    long: Span


LONGEST_SHORT_FORM = 12
LOOK_BACK = 160
INNER_LETTER_COST, SKIPPED_WORD_COST, SKIPPED_STOP_WORD_COST, WORST_COST = 1.0, 1.2, 0.3, 99.0
MOST_SKIPPED_WORDS = 2

_STOP_WORDS = frozenset(
    ["a", "an", "and", "as", "at", "by", "for", "from", "in", "of", "on", "or", "the", "to", "with"]
)
_CLAUSE_WORDS = frozenset(["are", "been", "had", "has", "have", "is", "than", "that", "was", "we", "were", "which"])
_NUMBER_WORDS = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine")
_SPELLINGS = str.maketrans({character: greek.letter for greek in GREEK for character in greek.characters})
_NUMBERS = {
    **{roman: str(number) for number, roman in enumerate(ROMAN, 1)},
    **{word: str(number) for number, word in enumerate(_NUMBER_WORDS, 1)},
}
_INSIDE = r"(?:[^()\[\]]{1,200}+|\([^()]{1,20}\)|\[[^\[\]]{1,20}\]){1,7}+"
_BRACKETS = re.compile(rf"[(\[](?<=\s.)(?=({_INSIDE})[)\]])")
_REMARK = re.compile(r"[;,:]\s")
_WORD = re.compile(r"[^\W\d_]+|\d+")
_CLAUSE_END = re.compile(r"[;:=]\s")
_NOT_SHORT = re.compile(
    r"[IVX]+|i{1,3}|iv|vi{0,3}|e\.g\.?|i\.e\.?|[\d.,-]+ ?[a-z]*|\S+ \d+\.\d+|(?:[Ff]ig|Table|see|and|or|in)\b.*"
)
_WORDY = re.compile(r"(?=.*?[^\W\d])[^=<>%±≤≥]+", re.DOTALL)


def find_abbreviations(text: str, sentences: Sequence[Span]) -> list[Abbreviation]:
    """The definitions in the order of the text. None crosses a sentence's ends."""
    found = []
    for start, end in sentences:
        if text.find("(", start, end) < 0 and text.find("[", start, end) < 0:
            continue
        for brackets in _BRACKETS.finditer(text, start, end):
            remark = _REMARK.search(text, *brackets.span(1))
            stop = remark.start() if remark else brackets.end(1)
            if not _WORDY.fullmatch(text, brackets.start(1), stop):
                continue
            before = _trim(text, max(start, brackets.start() - LOOK_BACK), brackets.start())
            inside = _trim(text, brackets.start(1), stop)
            if pair := _short_inside(text, before, inside) or _long_inside(text, before, inside):
                found.append(pair)
    return found


def _short_inside(text: str, before: Span, inside: Span) -> Abbreviation | None:
    short = text[inside.start : inside.end]
    if not _is_short_form(short):
        return None
    start = _long_form_start(short, text, *before)
    if start is None or _CLAUSE_END.search(text, start, before.end):
        return None
    return Abbreviation(inside, Span(start, before.end))


def _long_inside(text: str, before: Span, inside: Span) -> Abbreviation | None:
    long = text[inside.start : inside.end]
    last_words = text[before.start : before.end].rsplit(None, 1)
    short = last_words[-1] if last_words else ""
    if short[1:] == short[1:].lower() and short.isalpha():
        return None
    if not _is_short_form(short) or long == long.upper():
        return None
    if _long_form_start(short, text, *inside) != inside.start:
        return None
    return Abbreviation(Span(before.end - len(short), before.end), inside)


def _is_short_form(short: str) -> bool:
    letters = sum(map(str.isalnum, short))
    if not 0 < letters <= LONGEST_SHORT_FORM or short.count(" ") > 2:
        return False
    if short == short.lower() and (letters > 6 or " " in short or letters == 1):
        return False
    return short != short.swapcase() and (short in ("IV", "VI") or not _NOT_SHORT.fullmatch(short))


def _long_form_start(short: str, text: str, start: int, end: int) -> int | None:
    letters = "".join(filter(str.isalnum, short)).translate(_SPELLINGS).lower()
    most = min(len(letters) + 6, 2 * len(letters) + 2)
    near = text[start:end].rsplit(None, most)[-most:]
    found = _WORD.findall(" ".join(near))[-most:]
    words = [word.lower() if word.isascii() else word.translate(_SPELLINGS).lower() for word in found]
    if len(letters) == 1:
        first = len(words) - 1 if words and words[-1][0] == letters and len(words[-1]) > 2 else None
    else:
        first = _first_word(letters, words)
    if first is None:
        return None
    begin = end
    for word in reversed(found[first:]):
        begin = text.rindex(word, start, begin)
    begin = _widen(text, start, begin, end)
    long = text[begin:end]
    if len(long) < len(short) + 2 or short.strip("[]") in long.split() or not _balanced(long) or _opens_aside(long):
        return None
    return begin


def _first_word(letters: str, words: list[str]) -> int | None:
    """Where the cheapest alignment starts. Failing any, numbers may be spelled out, and initials shuffled."""
    if "".join([word[0] for word in words[-len(letters) :]]) == letters and words[-len(letters)] not in _STOP_WORDS:
        return len(words) - len(letters)
    first = _cheapest(letters, words)
    if first is None and not letters.isalpha():
        spelled = [_NUMBERS.get(word, word) for word in words]
        first = _cheapest(letters, spelled)
        bare = "".join(filter(str.isalpha, letters))
        if first is None and len(bare) > 1:
            first = _cheapest(bare, words)
            if first is not None and not set(letters) <= set("".join(spelled[first:])):
                return None
    if first is None and len(letters) > 2 and letters[-1] == "s":
        first = _cheapest(letters[:-1], words)
    if first is None and len(letters) > 2:
        first = _shuffled_initials(letters, words)
    return first


def _shuffled_initials(letters: str, words: list[str]) -> int | None:
    content = [place for place, word in enumerate(words) if word not in _STOP_WORDS][-len(letters) :]
    return content[0] if sorted(words[place][0] for place in content) == sorted(letters) else None


def _cheapest(letters: str, words: list[str]) -> int | None:
    starts = []
    for first in range(len(words) - 1, -1, -1):
        word = words[first]
        if word in _CLAUSE_WORDS:
            break
        if word[0] == letters[0] and (word not in _STOP_WORDS or word == "a") and _spells(letters, words[first:]):
            starts.append(first)
    if len(starts) == 1 and len(words) - starts[0] <= MOST_SKIPPED_WORDS + 1:
        return starts[0]
    best, least = None, WORST_COST
    for first in starts:
        # Words beyond one for each letter must be skipped.
        if (len(words) - first - len(letters)) * SKIPPED_STOP_WORD_COST >= least:
            break
        if (cost := _alignment_cost(letters, words[first:])) < least:
            best, least = first, cost
    return best


def _spells(letters: str, words: Iterable[str]) -> bool:
    characters = iter("".join(words))
    return all(letter in characters for letter in letters)


def _alignment_cost(letters: str, words: list[str]) -> float:
    """The least cost of spelling `letters` with `words`, by how many letters are spelled and words skipped."""
    costs = {(0, 0): 0.0}
    for number, word in enumerate(words):
        stop = word in _STOP_WORDS or word.isdigit() or len(word) == 1
        following: dict[tuple[int, int], float] = {}
        for (done, skipped), cost in costs.items():
            steps = []
            if number and (stop or skipped < MOST_SKIPPED_WORDS):
                steps.append(((done, skipped + (not stop)), SKIPPED_STOP_WORD_COST if stop else SKIPPED_WORD_COST))
            # A word that gives letters but not its initial is also a skipped word.
            place, spent, inner = 0, 0.0, INNER_LETTER_COST + SKIPPED_WORD_COST
            while done < len(letters) and (place := word.find(letters[done], place) + 1):
                done += 1
                spent += inner if place > 1 else 0.0
                inner = INNER_LETTER_COST
                steps.append(((done, skipped), spent))
            for state, step in steps:
                if cost + step < following.get(state, WORST_COST):
                    following[state] = cost + step
        costs = following
    return min((cost for (done, _), cost in costs.items() if done == len(letters)), default=WORST_COST)


def _widen(text: str, limit: int, start: int, end: int) -> int:
    """Take in a chemical's locants, as in 2,4-dinitrophenol, and a bracket that the long form closes."""
    edge = start
    while edge > limit and not text[edge - 1].isspace():
        edge -= 1
    lead = text[edge:start]
    is_locant = any(map(str.isdigit, lead)) and sum(map(str.isalpha, lead)) < 2
    return edge if (is_locant or not _balanced(text[start:end])) and _balanced(text[edge:end]) else start


def _opens_aside(long: str) -> bool:
    return long[0] in "([" and long.split()[0].rstrip(",")[-1] in ")]"


def _balanced(text: str) -> bool:
    return text.count("(") == text.count(")") and text.count("[") == text.count("]")


def _trim(text: str, start: int, end: int) -> Span:
    while start < end and (text[start].isspace() or text[start] in '"“‘'):
        start += 1
    while start < end and (text[end - 1].isspace() or text[end - 1] in '"”,'):
        end -= 1
    return Span(start, end)
