import re

import pytest

from species.assignment import SpeciesContext, assign_by_kuo_rules, assign_by_wang_rules
from species.finder import SpeciesFinder

HUMAN, MOUSE, RAT, YEAST = 9606, 10090, 10116, 559292
TEXT = "Yeast [A1] binds [B2]. [A1] and [hC3] are seen. [D4] is in rats. Mice, mice and mice. [E5] too."


@pytest.fixture(scope="module")
def assign(taxonomy):
    finder = SpeciesFinder(taxonomy)

    def run(function, marked, rules, **settings):
        marks = enumerate(re.finditer(r"\[.*?\]", marked))
        spans = [(mark.start() - 2 * number, mark.end() - 2 * number - 2) for number, mark in marks]
        text = re.sub(r"[\[\]]", "", marked)
        sentences = [sentence.span() for sentence in re.finditer(r"[^.]+", text)]
        context = SpeciesContext(text, sentences, finder.find(text), taxonomy, **settings)
        return [found and found.tax_id for found in function(context, spans, rules)]

    return run


@pytest.mark.parametrize(
    ("rules", "expected"),
    [
        ([1], [YEAST, None, None, HUMAN, None, None]),
        ([1, 2], [YEAST, YEAST, None, HUMAN, RAT, None]),
        ([3], [MOUSE] * 6),
        ([1, 2, 3], [YEAST, YEAST, MOUSE, HUMAN, RAT, MOUSE]),
    ],
)
def test_kuo(assign, rules, expected):
    assert assign(assign_by_kuo_rules, TEXT, rules) == expected


@pytest.mark.parametrize(
    ("rules", "expected"),
    [
        (["PreWd"], [YEAST, None, None, None, None, None]),
        (["PreWdSent"], [YEAST, YEAST, None, None, None, None]),
        (["Prefix"], [None, None, None, HUMAN, None, None]),
        (["PreWd", "Spread"], [YEAST, None, YEAST, None, None, None]),
        (["MajorityVote"], [MOUSE] * 6),
    ],
)
def test_wang(assign, rules, expected):
    assert assign(assign_by_wang_rules, TEXT, rules) == expected


def test_an_unknown_rule_is_refused(assign):
    with pytest.raises(ValueError, match="PreWord"):
        assign(assign_by_wang_rules, TEXT, ["PreWord"])


def test_a_word_within_the_name_beats_the_one_before(assign):
    assert assign(assign_by_kuo_rules, "In mouse [rat p53]", [1]) == [RAT]


def test_only_a_real_prefix_counts(assign):
    found = assign(assign_by_wang_rules, "[mSos-1] [hp53] [mTOR] [mGluR5] [hsp70] [rRNA]", ["Prefix"])
    assert found == [MOUSE, HUMAN, None, None, None, None]


def test_a_tie_and_a_silent_document_go_to_the_default(assign):
    assert assign(assign_by_wang_rules, "Mice and patients. [A1]", ["MajorityVote"]) == [HUMAN]
    assert assign(assign_by_wang_rules, "[A1]", ["MajorityVote"], default=RAT) == [RAT]


def test_no_rule_counts_a_reagent_or_a_species_without_genes(assign):
    text = "We used rat anti-mouse [A1] on horse [B2]"
    assert assign(assign_by_kuo_rules, text, [1, 2, 3]) == [HUMAN, HUMAN]
    assert assign(assign_by_wang_rules, text, ["PreWdSent"], indexed_only=False) == [None, 9796]
