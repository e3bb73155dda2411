import pytest

from normaliser.families import FAMILIES_FILE, find_family
from normaliser.training.families import pack_families


@pytest.mark.parametrize("name", ["ERK", "Erk", "ERKs", "ERK family", "ERK proteins"])
def test_spellings_and_plurals_find_the_family(name):
    assert find_family(name) == ("ERK", ("MAPK1", "MAPK3"), False)


def test_nested_families_and_complexes_are_flattened():
    assert {"PRKAA1", "PRKAB2", "PRKAG3"} <= set(find_family("AMPK").symbols)
    assert "RELA" in find_family("NF-κB").symbols
    assert find_family("NF-κB").is_complex


@pytest.mark.parametrize("name", ["TP53", "AKT1", "Fas", "G1", "HDAC2", "family", "s", ""])
def test_other_names_are_no_family(name):
    assert find_family(name) is None


def test_the_shipped_keys_follow_the_naming_rules(shared):
    assert FAMILIES_FILE.read_text(encoding="utf-8") == pack_families(shared / "data/starter/famplex")
