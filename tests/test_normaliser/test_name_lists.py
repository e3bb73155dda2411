from normaliser.name_lists import apply_name_lists
from normaliser.results import Variant
from normaliser.stages import Options

TEXT = "Xyz-1 binds IL-6 but not xyz-1 or Xyz-12."
TAGGED = [Variant(0, 3, 0.3), Variant(12, 14, 0.1), Variant(12, 16, 0.9)]


def test_an_allowed_name_matches_whole_words_as_spelled_and_replaces_what_overlaps():
    assert apply_name_lists(TEXT, TAGGED, Options(allow=frozenset({"Xyz-1"}))) == [Variant(0, 5, 1.0), *TAGGED[1:]]


def test_a_blocked_name_takes_its_parts_with_it_whatever_its_case():
    assert apply_name_lists(TEXT, TAGGED, Options(block=frozenset({"il6"}))) == TAGGED[:1]


def test_blocking_wins():
    assert apply_name_lists(TEXT, [], Options(allow=frozenset({"IL-6"}), block=frozenset({"IL-6"}))) == []
