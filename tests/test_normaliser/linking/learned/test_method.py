"""The default method through the public API."""

import pytest

HUMAN, MOUSE, PIG, ZEBRAFISH = 9606, 10090, 9823, 7955
ABSTRACTS = [
    "Human IL-6 and cyclooxygenase-2 (COX-2) were induced through NF-κB.",
    "",
    "In mice, deleting Il1r1 or Tgfb1 reduced scarring.",
    "Zebrafish pax6a patterns the eye.",
    "No genes were named here.",
]


def only(result):
    [mention] = result.mentions
    return mention


def linked(result):
    return [gene.gene_id for mention in result.mentions for gene in mention.genes]


@pytest.mark.parametrize(
    ("text", "member"),
    [
        ("NF-κB was activated in patients.", "RELA"),
        ("AP-1 was activated in HeLa cells.", "FOS"),
        ("The Wnt family is conserved in humans.", "WNT3A"),
        ("In mice, the AMPK complex was active.", "Prkaa1"),
    ],
)
def test_a_family_or_complex_shows_its_members_and_is_no_gene(normaliser, text, member):
    mention = only(normaliser.annotate(text))
    assert (mention.type, mention.genes) == ("family", ())
    assert member in {gene.symbol for gene in mention.members}


@pytest.mark.parametrize(
    ("text", "symbols"),
    [
        ("Activation of c-jun/c-fos was seen in human fibroblasts.", ["JUN", "FOS"]),
        ("The glucocorticoid receptor represses IL-6 transcription in human cells.", ["NR3C1", "IL6"]),
        ("The retinoblastoma protein binds E2F1 in human cells.", ["RB1", "E2F1"]),
        ("Focal adhesion kinase is phosphorylated in human breast cancer cells.", ["PTK2"]),
    ],
)
def test_a_name_is_not_taken_for_its_neighbour(normaliser, text, symbols):
    assert [gene.symbol for mention in normaliser.annotate(text).mentions for gene in mention.genes] == symbols


def test_one_mention_may_have_two_species(normaliser):
    mention = only(normaliser.annotate("We compared human and mouse BRCA1 proteins."))
    assert {gene.gene_id for gene in mention.genes} == {672, 12189}
    assert {evidence.text for evidence in mention.species_evidence} == {"human", "mouse"}


@pytest.mark.parametrize(
    ("text", "tax_id", "reason", "words"),
    [
        ("In NIH 3T3 cells, p53 was induced.", MOUSE, "same_sentence", "NIH 3T3"),
        ("We cloned mSos1.", MOUSE, "prefix", "m"),
        ("Rats were fasted. Then the Ppara gene was induced.", 10116, "document", "Rats"),
        ("We expressed human BRCA1 in mice.", HUMAN, "previous_word", "human"),
    ],
)
def test_the_words_that_decided_the_species_are_shown(normaliser, text, tax_id, reason, words):
    [evidence] = only(normaliser.annotate(text)).species_evidence
    assert (evidence.tax_id, evidence.reason, evidence.text) == (tax_id, reason, words)
    assert text[evidence.start : evidence.end] == words


def test_a_document_that_names_no_species_still_gets_one(normaliser):
    assert linked(normaliser.annotate("TP53 mutations drive many cancers.")) == [7157]
    assert linked(normaliser.annotate("Trp53 knockout littermates developed lymphomas.")) == [22059]


def test_a_species_with_only_symbols_borrows_its_orthologues_names(normaliser):
    [gene] = only(normaliser.annotate("In pigs, insulin-like growth factor 1 was raised.")).genes
    assert (gene.symbol, gene.tax_id, gene.name) == ("IGF1", PIG, "insulin-like growth factor 1")
    assert gene.via in (3479, 16000)


def test_a_forced_species_overrules_the_text(normaliser):
    assert linked(normaliser.annotate("Mouse Pten and Trp53 were lost.", species="human")) == [5728, 7157]


def test_a_preferred_species_yields_to_the_text(normaliser):
    assert linked(normaliser.annotate("IL-6 was induced.")) == [3569]
    assert linked(normaliser.annotate("IL-6 was induced.", prefer_species="mouse")) == [16193]
    assert linked(normaliser.annotate("Human IL-6 was induced.", prefer_species="mouse")) == [3569]


def test_allowed_names_are_linked_and_blocked_ones_are_not(normaliser):
    text = "The patient WAS seen, and the EGFR gene was amplified."
    assert linked(normaliser.annotate(text)) == [1956]
    assert linked(normaliser.annotate(text, allow=["WAS"], block=["egfr"])) == [7454]


def test_a_least_confidence_only_takes_away(normaliser):
    text = "In patients, TP53 was lost, and p54, HCC-1 and insulin were measured."
    mentions = [normaliser.annotate(text, min_confidence=least).mentions for least in (0.1, 0.8, 1.0)]
    assert len(mentions[0]) > len(mentions[1]) > len(mentions[2]) == 0
    assert all(mention.confidence >= 0.8 for mention in mentions[1])


def test_alternatives_are_other_genes_than_the_answer(normaliser):
    for mention in normaliser.annotate("In mice and patients, IL-1 alpha raised ERK1/2.").mentions:
        genes = [gene.gene_id for gene in (*mention.genes, *mention.alternatives)]
        assert mention.genes
        assert len(genes) == len(set(genes)) > 1


def test_the_name_and_column_that_matched_are_shown(normaliser):
    [gene] = only(normaliser.annotate("Human interleukin 6 was raised.")).genes
    assert (gene.name, gene.column, gene.via) == ("interleukin 6", "authority_name", None)


def test_a_result_does_not_depend_on_its_batch(normaliser):
    together = [result.mentions for result in normaliser.annotate_many(ABSTRACTS)]
    assert together == [normaliser.annotate(text).mentions for text in ABSTRACTS]
    assert [bool(mentions) for mentions in together] == [True, False, True, True, False]


def test_hits_mark_the_winners(normaliser):
    result = normaliser.annotate(ABSTRACTS[0], keep_hits=True)
    assert [hit.gene_id for hit in result.hits if hit.won] == linked(result)
    assert any(not hit.kept for hit in result.hits)
