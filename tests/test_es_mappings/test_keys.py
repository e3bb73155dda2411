import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from es_mappings.keys import (
    FILLER_WORDS,
    all_keys,
    index_keys,
    join_by_rules,
    name_key,
    name_tokens,
    plain_key,
    tokens_by_rules,
    word_key,
)
from es_mappings.rules import GREEK, INVISIBLE, ROMAN

WORDS = [greek.word for greek in GREEK] + list(ROMAN) + sorted(FILLER_WORDS)
PIECES = st.one_of(
    st.sampled_from([form for word in WORDS for form in (word, word.upper(), word.title())]),
    st.sampled_from(["A", "AB", "a", "ab", "s", "1", "25", ".", " ", "-", "_", " (", ")", "\n"]),
    st.sampled_from("".join(greek.characters for greek in GREEK) + INVISIBLE + "‐‑‒–—−′’\u00a0\u2009é²İ"),
    st.characters(max_codepoint=127),
)


def assert_equal_to_the_rules(name):
    tokens, plain = tokens_by_rules(name)
    assert name_tokens(name) == tokens
    assert (name_key(name), plain_key(name)) == (join_by_rules(tokens), join_by_rules(plain))
    assert all_keys(name) == (name_key(name), plain_key(name), word_key(name))


@settings(max_examples=800)
@given(st.lists(PIECES, max_size=8).map("".join))
def test_the_short_way_equals_the_rule_table(name):
    assert_equal_to_the_rules(name)
    keys = [name_key(name), plain_key(name)]
    if re.search(r" |[a-z]{4}|[^\x00-\x7f]", name):
        keys += [word_key(name), word_key(re.sub(r" \([^()]*\)", "", name))]
    assert index_keys(name) == [key for key in dict.fromkeys(keys) if key]


def test_the_short_way_equals_the_rule_table_where_greek_words_overlap():
    for first in GREEK:
        for second in GREEK:
            assert_equal_to_the_rules(first.word + second.word)
            assert_equal_to_the_rules(first.word[:-1] + second.word)


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("IL-1 alpha", "IL1A"),
        ("IL-I alpha", "il‑1α"),
        ("IL-1ß", "IL1B"),
        ("Nkx2-5", "NKX2.5"),
        ("inter\u00adleukin 6", "Interleukin-VI"),
    ],
)
def test_spellings_that_share_a_key(one, other):
    assert name_key(one) == name_key(other)


def test_spellings_that_stay_apart():
    assert name_key("Nkx2-5") != name_key("Nkx25")
    assert plain_key("Bcl-x") == plain_key("BclX") != plain_key("BCL10")
    assert plain_key("IkappaBalpha") == plain_key("IκB-α") != name_key("IκB-α")


def test_the_papers_tokens():
    assert name_tokens("IL-I alpha") == ["il", "1", "a"]
    assert name_tokens("hsMAD2.1protein") == ["hs", "mad", "2.1", "protein"]


def test_word_keys_ignore_order_plurals_and_filler():
    assert word_key("alpha2 integrins") == word_key("integrin subunit alpha 2") == "~2 a integrin"


def test_a_name_with_no_letters_has_no_keys():
    assert index_keys("---") == index_keys(" . ") == []


def test_a_caller_may_change_its_tokens():
    name_tokens("IL6").clear()
    assert name_tokens("IL6") == ["il", "6"]
