import pytest

from normaliser.linking.learned.composites import members, with_composites
from normaliser.linking.learned.forms import close_forms, prefix_taxon
from normaliser.results import Variant


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("SMAD1/5/8", "SMAD1|SMAD5|SMAD8"),
        ("IL-4 and -13", "IL-4|IL-13"),
        ("ROCK-I/II", "ROCK-I|ROCK-II"),
        ("PKCalpha/beta", "PKCalpha|PKCbeta"),
        ("NPHP1-3", "NPHP1|NPHP2|NPHP3"),
        ("AKR1C1-AKR1C3", "AKR1C1|AKR1C2|AKR1C3"),
        ("E- and P-selectin", "E-selectin|P-selectin"),
        ("M1 and M2 receptors", "M1 receptors|M2 receptors"),
        ("IL-6", ""),
        ("CDC2-99", ""),
    ],
)
def test_members(name, expected):
    assert "|".join(members(name)) == expected


@pytest.mark.parametrize("whole", ["Smad2/3", "IL-4 and -13", "freac-1 to freac-7"])
def test_a_first_member_passes_its_belief_to_the_whole(whole):
    first = len(members(whole)[0])
    best = max(with_composites(f"{whole} rose.", [Variant(0, first, 0.8)]), key=lambda variant: variant.score)
    assert best[:3] == (0, len(whole), 0.8)


def test_the_start_of_the_next_name_is_no_member():
    variants = [Variant(0, 5, 0.9), Variant(6, 11, 0.9)]
    assert with_composites("c-jun/c-fos rose.", variants) == variants


@pytest.mark.parametrize(
    ("name", "bare"),
    [
        ("hMAD-3", "MAD-3"),
        ("GFP-LC3B", "LC3B"),
        ("KRASG12D", "KRAS"),
        ("Pten-/-", "Pten"),
        ("daf-2(e1370)", "daf-2"),
        ("Rad52p", "Rad52"),
        ("Human insulin gene", "insulin"),
        ("miR-125b-5p", "MIR125b-1"),
    ],
)
def test_affixes_come_off_and_the_name_itself_stays(name, bare):
    assert {name, bare} <= {form.text for form in close_forms(name)}


def test_prefixes():
    assert [prefix_taxon(name) for name in ("hMAD", "mSos1", "AtFLC", "hsa-miR-21", "BRCA1")] == [
        9606,
        10090,
        3702,
        9606,
        0,
    ]
