from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from species.finder import SpeciesFinder
from species.sources import build_taxonomy


@pytest.fixture(scope="module")
def finder(taxonomy):
    return SpeciesFinder(taxonomy)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("In Saccharomyces cerevisiae, RAD52", [("Saccharomyces cerevisiae", 4932, "name")]),
        ("𝛽 in Homo\r\nsapiens", [("Homo\r\nsapiens", 9606, "name")]),
        ("C. elegans and E.coli", [("C. elegans", 6239, "name"), ("E.coli", 562, "name")]),
        ("H. sapiens", [("H. sapiens", 9606, "name")]),
        (
            "Cunninghamella elegans; C. elegans",
            [("Cunninghamella elegans", 4853, "name"), ("C. elegans", 4853, "name")],
        ),
        ("murine and patients' genes", [("murine", 10090, "name"), ("patients", 9606, "implied")]),
        ("C57BL/6J animals", [("C57BL/6J", 10090, "implied")]),
        ("Drosophila eyes", [("Drosophila", 7227, "genus")]),
        ("Xenopus tropicalis, a Xenopus", [("Xenopus tropicalis", 8364, "name"), ("Xenopus", 8364, "genus")]),
        ("OLD MICE LOSE WEIGHT", [("MICE", 10090, "name")]),
        ("PATIENTS: none", [("PATIENTS", 9606, "implied")]),
        ("HEK-293T or Hep G2", [("HEK-293T", 9606, "cell_line"), ("Hep G2", 9606, "cell_line")]),
        ("C6 glioma cells", [("C6", 10116, "cell_line")]),
        ("the cell line PC-3", [("PC-3", 9606, "cell_line")]),
        ("human immunodeficiency virus", [("human immunodeficiency virus", 12721, "name")]),
        ("guinea-pig ileum", [("guinea-pig", 10141, "name")]),
        ("edible crabs", [("edible crabs", 6755, "name")]),
        ("Newcastle disease virus (NDV)", [("Newcastle disease virus", 11176, "name"), ("NDV", 11176, "name")]),
        ("Mus musculus (MMP9)", [("Mus musculus", 10090, "name")]),
    ],
)
def test_finds(finder, text, expected):
    assert [(mention.text, mention.tax_id, mention.kind) for mention in finder.find(text)] == expected


@pytest.mark.parametrize(
    "text",
    [
        "",
        "MICA, MICB and MICE are genes",
        "GGA CAT TTC",
        "complement C6 in 293 samples",
        "The Cancer Genome Atlas",
        "sonic hedgehog",
        "non-human primates",
        "tobacco smoke and corn oil",
        "as Pekan showed",
        "a ratio in a mousetrap",
        "the angle N1—C2—C12",
        "a Trojan horse",
    ],
)
def test_finds_nothing(finder, text):
    assert finder.find(text) == []


@pytest.mark.parametrize(
    "text",
    [
        "rabbit anti-mouse IgG",
        "mouse anti-human CD3",
        "a goat polyclonal antibody",
        "monoclonal mouse antibodies",
        "antibodies raised in rats",
        "10% fetal bovine serum",
        "fetal calf\nserum",
        "was expressed in E. coli",
        "E. coli BL21(DE3)",
        "grown in BL21 (DE3) pLysS E. coli cells",
        "expression of His-tagged proteins in E. coli",
        "E. coli codon-optimized genes",
        "goat anti-rabbit/mouse IgG",
        "a yeast two-hybrid screen",
        "firefly and Renilla luciferase",
        "rabbit reticulocyte lysate",
        "expressed in Xenopus oocytes",
        "transfected into COS-7 cells",
        "the CMV promoter",
    ],
)
def test_reagents(finder, text):
    assert {mention.kind for mention in finder.find(text)} == {"reagent"}


@pytest.mark.parametrize(
    "text",
    [
        "human anti-apoptotic protein",
        "mouse anti-Müllerian hormone",
        "human serum albumin",
        "rat serum",
        "expressed in mouse liver",
        "E. coli RecA",
        "bovine rhodopsin",
        "patient antibodies",
    ],
)
def test_subjects_that_look_like_reagents(finder, text):
    [mention] = finder.find(text)
    assert mention.kind != "reagent"


def test_a_newly_indexed_species_is_known_by_its_genus_too(taxonomy, finder):
    text = "Limbs of Ambystoma regrow. Axolotl Pax7 does it."
    assert finder.find(text) == []
    updated = SpeciesFinder(build_taxonomy([], {8296: 100}, base=taxonomy))
    assert [(mention.text, mention.tax_id) for mention in updated.find(text)] == [
        ("Ambystoma", 8296),
        ("Axolotl", 8296),
    ]


PIECES = ["mice", "Mus", "musculus", "E.", "coli", "HEK", "293", "cells", "a", "İ", "𝛽", " ", "  ", "-", "\n", "(", "."]


@given(pieces=st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=30), joint=st.sampled_from(["", " "]))
def test_mentions_slice_the_text_in_order(finder, pieces, joint):
    text = joint.join(pieces) + "; rats"
    found = finder.find(text)
    assert found[-1].end == len(text)
    assert all(text[mention.start : mention.end] == mention.text == mention.text.strip() for mention in found)
    assert all(first.end <= second.start for first, second in pairwise(found))
