"""Rules that give a span its species, from Kuo, Ling and Hsu (2011) and from Wang and Matthews (2008)."""

import re
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Callable, Collection, Sequence
from functools import cached_property
from typing import NamedTuple

from species.mentions import HUMAN, MOUSE, RAT, SpeciesMention
from species.taxonomy import Taxonomy

Span = tuple[int, int]

PREFIXES = {"h": HUMAN, "m": MOUSE, "r": RAT, "y": 4932, "d": 7227}
# "mTOR", "mGluR5" and "mRNA" are not the mouse's, nor "hERG" and "rRNA" anyone's in particular.
PREFIXED = re.compile(
    r"(?!mTOR|mGlu|m[A-Z]ChR|[a-z][RD]NA|m[Ii]R|mCherry|mDia|d[NU]TP)[hmryd](?=[A-Z][A-Za-z0-9-]|p\d\d)"
)
WORD_GAP = re.compile(r"[\s-]{0,3}")


class Assignment(NamedTuple):
    """`tax_id` is the taxon that holds the genes. `start` and `end` are the words that decided it, if any did."""

    tax_id: int
    rule: str
    start: int | None = None
    end: int | None = None


class SpeciesContext:
    """A document's species words, without reagents. Each rule gives a span's species, or None if it does not apply.

    With `indexed_only`, species that have no genes in the index are ignored too. `default` is the species of a
    document that names none, and wins a tied vote.
    """

    def __init__(
        self,
        text: str,
        sentences: Sequence[Span],
        mentions: Sequence[SpeciesMention],
        taxonomy: Taxonomy,
        *,
        default: int = HUMAN,
        indexed_only: bool = True,
    ) -> None:
        self.text = text
        self.default = default
        self.words = [
            mention._replace(tax_id=taxonomy.gene_taxon(mention.tax_id))
            for mention in mentions
            if mention.kind != "reagent" and (not indexed_only or taxonomy.has_genes(mention.tax_id))
        ]
        self._starts = [word.start for word in self.words]
        self._sentence_starts = [start for start, _ in sentences]
        self._prefixes = {
            letter: taxonomy.gene_taxon(tax_id)
            for letter, tax_id in PREFIXES.items()
            if not indexed_only or taxonomy.has_genes(tax_id)
        }

    def words_before(self, position: int) -> int:
        """How many species words start before a position."""
        return bisect_left(self._starts, position)

    def within(self, span: Span) -> Assignment | None:
        row = self.words_before(span[0])
        inside = row < len(self.words) and self.words[row].end <= span[1]
        return self._by_word(row, "word_in_name") if inside else None

    def previous_word(self, span: Span) -> Assignment | None:
        row = self.words_before(span[0]) - 1
        adjacent = row >= 0 and WORD_GAP.fullmatch(self.text, self.words[row].end, span[0])
        return self._by_word(row, "previous_word") if adjacent else None

    def prefix(self, span: Span) -> Assignment | None:
        found = PREFIXED.match(self.text, *span)
        tax_id = self._prefixes.get(found[0]) if found else None
        return Assignment(tax_id, "prefix", span[0], span[0] + 1) if tax_id else None

    def earlier_in_sentence(self, span: Span) -> Assignment | None:
        row = self.words_before(span[0]) - 1
        return self._by_word(row, "same_sentence") if self._shares_sentence(row, span) else None

    def same_sentence(self, span: Span) -> Assignment | None:
        """The nearest word to the left, or else to the right."""
        row = self.words_before(span[0])
        later = self._by_word(row, "same_sentence") if self._shares_sentence(row, span) else None
        return self.earlier_in_sentence(span) or later

    def majority(self, _span: Span | None = None) -> Assignment:
        return self._majority

    @cached_property
    def weights(self) -> dict[int, float]:
        """Each species' share of the document's species words, in the order in which they are first named."""
        counts = Counter(word.tax_id for word in self.words)
        return {tax_id: count / len(self.words) for tax_id, count in counts.items()}

    @cached_property
    def _majority(self) -> Assignment:
        if not self.words:
            return Assignment(self.default, "default")
        winner = max(self.weights, key=lambda tax_id: (self.weights[tax_id], tax_id == self.default))
        return self._by_word([word.tax_id for word in self.words].index(winner), "majority")

    def _shares_sentence(self, row: int, span: Span) -> bool:
        starts = self._sentence_starts
        return 0 <= row < len(self.words) and bisect_right(starts, self._starts[row]) == bisect_right(starts, span[0])

    def _by_word(self, row: int, rule: str) -> Assignment:
        word = self.words[row]
        return Assignment(word.tax_id, rule, word.start, word.end)


Rule = Callable[[SpeciesContext, Span], Assignment | None]

KUO_RULES: dict[int, tuple[Rule, ...]] = {
    1: (SpeciesContext.within, SpeciesContext.previous_word, SpeciesContext.prefix),
    2: (SpeciesContext.same_sentence,),
    3: (SpeciesContext.majority,),
}
WANG_RULES: dict[str, Rule] = {
    "PreWd": SpeciesContext.previous_word,
    "Prefix": SpeciesContext.prefix,
    "PreWdSent": SpeciesContext.earlier_in_sentence,
}
SPREAD, MAJORITY_VOTE = "Spread", "MajorityVote"


def assign_by_kuo_rules(
    context: SpeciesContext, spans: Sequence[Span], rules: Collection[int] = (1, 2, 3)
) -> list[Assignment | None]:
    """The first rule that applies decides. With rule 3, every span gets a species."""
    return _first_that_applies(context, spans, [rule for number in sorted(rules) for rule in KUO_RULES[number]])


def assign_by_wang_rules(
    context: SpeciesContext, spans: Sequence[Span], rules: Collection[str]
) -> list[Assignment | None]:
    """Any of PreWd, Prefix, PreWdSent, Spread and MajorityVote, which apply in that order."""
    if unknown := set(rules) - {*WANG_RULES, SPREAD, MAJORITY_VOTE}:
        raise ValueError(f"unknown species rule {min(unknown)!r}")
    assigned = _first_that_applies(context, spans, [rule for name, rule in WANG_RULES.items() if name in rules])
    if SPREAD in rules:
        assigned = spread(context.text, spans, assigned)
    if MAJORITY_VOTE in rules:
        assigned = [assignment or context.majority() for assignment in assigned]
    return assigned


def spread(text: str, spans: Sequence[Span], assigned: Sequence[Assignment | None]) -> list[Assignment | None]:
    """A span without a species takes that of the first span with the same text that has one."""
    names = [text[start:end] for start, end in spans]
    known: dict[str, Assignment] = {}
    for name, assignment in zip(names, assigned, strict=True):
        if assignment:
            known.setdefault(name, assignment._replace(rule="spread"))
    return [assignment or known.get(name) for name, assignment in zip(names, assigned, strict=True)]


def _first_that_applies(context: SpeciesContext, spans: Sequence[Span], rules: list[Rule]) -> list[Assignment | None]:
    return [next(filter(None, (rule(context, span) for rule in rules)), None) for span in spans]
