import re

import pytest

from normaliser import Document, GeneMatch, Mention
from normaliser.centrality import EVIDENCE_CHARACTERS, rank_genes
from normaliser.formats.records import join_passages
from normaliser.sentences import split_sentences
from normaliser.stages import Reading


def ranked(*parts, unsure=()):
    """Each word G1, G2 and so on is the gene of that number."""
    document = Document("1", *join_passages(parts))
    mentions = []
    for found in re.finditer(r"G(\d)", document.text):
        confidence = 0.3 if found[0] in unsure else 0.9
        gene = GeneMatch(int(found[1]), found[0], 9606, confidence, found[0], "symbol")
        mentions.append(Mention(*found.span(), found[0], "gene", confidence, (9606,), (gene,)))
    sentences = split_sentences(document.text, document.passages)
    return rank_genes(Reading(document, document.text, sentences, (), ()), mentions)


def test_the_title_outweighs_a_long_list_of_reagents():
    first, second = ranked(("methods", "G2 " * 100), ("title", "On G1."), ("results", "It fell. Then G1 rose."))
    assert (first.symbol, first.mentions, first.sections, first.evidence) == ("G1", 2, ("title", "results"), "On G1.")
    assert (second.symbol, second.mentions) == ("G2", 100)
    assert first.score + second.score == pytest.approx(1)


def test_count_then_confidence_then_order_decide():
    assert [gene.symbol for gene in ranked(("body", "G4 G3 G2 G1 G1"), unsure={"G4"})] == ["G1", "G3", "G2", "G4"]


def test_the_evidence_of_an_endless_sentence_is_cut_around_the_mention():
    [gene] = ranked(("body", "x " * 1000 + "G1" + " y" * 1000))
    assert "x G1 y" in gene.evidence
    assert len(gene.evidence) == EVIDENCE_CHARACTERS


def test_no_mentions_rank_nothing():
    assert ranked(("body", "")) == ()
