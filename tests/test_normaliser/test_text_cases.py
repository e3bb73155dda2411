"""Every `text` case of cases.jsonl, and for each kind some other inputs that the same mechanism must get right."""

import json

import pytest

# By kind: each mention's text, start and Gene IDs.
EXPECTED = {
    "unicode-hyphen-and-lookalike": [("TNF‐α", 27, [7124]), ("IL‑6", 34, [3569]), ("IL-1ß", 43, [3553])],
    "offsets-bytes-vs-characters": [("EGFR", 46, [1956])],
    "newline-inside-mention": [("epidermal growth\nfactor receptor", 29, [1956])],
    "common-word": [("WAS", 67, [7454])],
    "species-word-as-gene": [("Pten", 31, [19211])],
    "common-word-fly": [("white", 23, [31271])],
    "abbreviation-defined-otherwise": [],
    "alias-is-a-non-gene-acronym": [("IL-6", 32, [3569])],
    "short-form-grounded-to-wrong-gene": [("thymidylate synthase", 6, [7298]), ("TS", 28, [7298]), ("TS", 55, [7298])],
    "composite-slash": [("SMAD1/5/8", 34, [4086, 4090, 4093])],
    "gene-joined-to-allele": [("daf-2", 22, [175410]), ("daf-16", 40, [172981])],
    "yeast-mapped-to-human": [("RAD52", 37, [854976])],
    "two-species-in-one-sentence": [("IL-6", 6, [3569]), ("IL-6", 38, [16193])],
    "empty-document": [],
}


@pytest.fixture(scope="module")
def cases(shared):
    lines = (shared / "cases.jsonl").read_text(encoding="utf-8").splitlines()
    return {case["kind"]: case["input"] for case in map(json.loads, lines) if case["mode"] == "text"}


def test_no_case_is_left_out(cases):
    assert cases.keys() == EXPECTED.keys()


@pytest.mark.parametrize("kind", EXPECTED)
def test_case(normaliser, cases, kind):
    mentions = normaliser.annotate(cases[kind]).mentions
    assert [(m.text, m.start, [gene.gene_id for gene in m.genes]) for m in mentions] == EXPECTED[kind]
    assert all(cases[kind][m.start : m.end] == m.text for m in mentions)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Patients' T cells made IFN‑γ and TGF–β1.", {"IFN‑γ": ["IFNG"], "TGF–β1": ["TGFB1"]}),
        ("Murine insulin-like growth\r\nfactor 1 was injected.", {"insulin-like growth\r\nfactor 1": ["Igf1"]}),
        ("THE STAGE IS SET. The girl had a deletion of the SET gene.", {"SET": ["SET"]}),
        ("In Drosophila, a weak yellow allele gives a yellow body.", {"yellow": ["y"]}),
        ("Drosophila is a model for gene discovery.", {}),
        ("A white allele was seen in the patients' chart.", {}),
        ("The lateral perforant path (LPP) was stimulated in rats.", {}),
        ("Scleroderma renal crisis (SRC) is rare. SRC was seen in five patients.", {}),
        ("Patients had an MRI and an ECG. The BMI was 25 (SD 3).", {}),
        ("TS (thymidylate synthase) is a drug target in patients.", {"TS": ["TYMS"], "thymidylate synthase": ["TYMS"]}),
        ("Human IL-4 and -13 activate ERK1/2.", {"IL-4 and -13": ["IL4", "IL13"], "ERK1/2": ["MAPK3", "MAPK1"]}),
        ("Mutations in NPHP1-4 were found in patients.", {"NPHP1-4": ["NPHP1", "INVS", "NPHP3", "NPHP4"]}),
        ("C. elegans lin-12(n137) animals were scored.", {"lin-12": ["lin-12"]}),
        ("Pten-/- and Trp53fl/fl mice developed tumours.", {"Pten": ["Pten"], "Trp53": ["Trp53"]}),
        ("Melanomas had BRAFV600E or NRASQ61R.", {"BRAF": ["BRAF"], "NRAS": ["NRAS"]}),
        ("Patients had the TMPRSS2-ERG fusion.", {"TMPRSS2": ["TMPRSS2"], "ERG": ["ERG"]}),
        ("Patients were screened for GLDC, AMT and GCSH.", {"GLDC": ["GLDC"], "AMT": ["AMT"], "GCSH": ["GCSH"]}),
        ("HeLa cells made Myc-tagged PINK1.", {"PINK1": ["PINK1"]}),
        ("Levels of mmu-miR-155 rose.", {"mmu-miR-155": ["Mir155"]}),
        ("Patients' tumours expressed miR-21.", {"miR-21": ["MIR21"]}),
    ],
)
def test_others_of_the_same_kinds(normaliser, text, expected):
    mentions = normaliser.annotate(text).mentions
    assert [(m.text, [gene.symbol for gene in m.genes]) for m in mentions] == list(expected.items())
