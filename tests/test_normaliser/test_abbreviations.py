import pytest
from hypothesis import given
from hypothesis import strategies as st

from normaliser.abbreviations import find_abbreviations
from normaliser.documents import Span


def pairs(text):
    return [(text[slice(*short)], text[slice(*long)]) for short, long in find_abbreviations(text, [Span(0, len(text))])]


@pytest.mark.parametrize(
    ("text", "short", "long"),
    [
        ("metabolites in 5 patients: N-acetyl-aspartate (NAA), creatine", "NAA", "N-acetyl-aspartate"),
        ("Levels of TNF (tumour necrosis factor) rose", "TNF", "tumour necrosis factor"),
        ("two kinases (focal adhesion kinase [FAK] and Src)", "FAK", "focal adhesion kinase"),
        ("a low body mass index (BMI; n = 12)", "BMI", "body mass index"),
        ("by tumour necrosis factor alpha (TNF-α)", "TNF-α", "tumour necrosis factor alpha"),
        ("by interferon-γ (IFNg)", "IFNg", "interferon-γ"),
        ("treated with 5-fluorouracil (FU)", "FU", "5-fluorouracil"),
        ("an assay of acid and alkaline phosphatase (ALP)", "ALP", "alkaline phosphatase"),
        ("the total tissue transglutaminase (tTG)", "tTG", "tissue transglutaminase"),
        ("in myotonic dystrophy I (DM1) or collagen I (COL1)", "COL1", "collagen I"),
        ("low forced vital capacity (VFC)", "VFC", "forced vital capacity"),
        ("a nerve growth\nfactor (NGF)", "NGF", "nerve growth\nfactor"),
    ],
)
def test_a_definition_is_found(text, short, long):
    assert pairs(text)[-1] == (short, long)


@pytest.mark.parametrize(
    "text",
    ["in patients (P < 0.05)", "first figure (Fig. 1)", "in vitro incubation (ii)", "the receptor (CD4)", "(ABC)"],
)
def test_other_brackets_define_nothing(text):
    assert pairs(text) == []


def test_a_long_form_stays_in_its_sentence():
    assert find_abbreviations("We saw nerve. Growth factor (NGF)", [Span(0, 13), Span(14, 33)]) == []


@given(
    st.lists(st.sampled_from(["(", ")", "[", "]", " ", " (", "AB", "a", "bc", "İ", "β", "2", "; ", "-"]), max_size=40)
)
def test_forms_are_apart_and_inside_any_text(pieces):
    text = "alpha beta (AB) " + "".join(pieces)
    found = find_abbreviations(text, [Span(0, len(text))])
    assert found[0] == (Span(12, 14), Span(0, 10))
    for pair in found:
        first, second = sorted(pair)
        assert 0 <= first.start < first.end <= second.start < second.end <= len(text)
