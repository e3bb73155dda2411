import subprocess
import sys

import pytest

from indexer.opening import open_lexicon
from normaliser import Document, Normaliser, pipeline
from normaliser.documents import SECTIONS, Annotation
from normaliser.formats.records import join_passages
from normaliser.linking.kuo2011 import KuoLinker
from normaliser.results import Variant
from normaliser.stages import Options
from species.finder import SpeciesFinder


@pytest.fixture(scope="module")
def kuo():
    with Normaliser(method="kuo2011") as opened:
        yield opened


@pytest.fixture(scope="module")
def link():
    """Link variants that are marked by name and score, with no tagger."""
    lexicon = open_lexicon()
    finder = SpeciesFinder(lexicon.taxonomy())

    def link(text, scores, options=None, **ablation):
        variants = sorted(
            Variant(start, start + len(name), score)
            for name, score in scores.items()
            for start in range(len(text))
            if text.startswith(name, start)
        )
        reading = pipeline.read(Document("1", text), finder, SECTIONS)
        return KuoLinker(lexicon, **ablation).link([reading], [variants], options or Options())[0]

    yield link
    lexicon.close()


def answers(result):
    return [(mention.text, [gene.gene_id for gene in mention.genes]) for mention in result.mentions]


def test_the_longest_variant_that_matches_wins(link):
    links = link("Human IL-1 alpha levels rose.", {"IL-1": 0.9, "IL-1 alpha": 0.4, "IL-1 alpha levels": 0.95})
    assert answers(links) == [("IL-1 alpha", [3552])]
    [mention] = links.mentions
    assert (mention.confidence, len(mention.variants)) == (0.4, 3)
    assert 3553 in [gene.gene_id for gene in mention.alternatives]
    assert [(evidence.reason, evidence.text) for evidence in mention.species_evidence] == [("previous_word", "Human")]


@pytest.mark.parametrize(
    ("least", "names"), [(None, ["TP53", "KRAS"]), (0.5, ["TP53"]), (0.1, ["TP53", "KRAS", "EGFR"])]
)
def test_the_threshold_is_the_papers_unless_the_user_moves_it(link, least, names):
    links = link("TP53, KRAS, EGFR", {"TP53": 0.9, "KRAS": 0.2, "EGFR": 0.19}, Options(min_confidence=least))
    assert [mention.text for mention in links.mentions] == names


def test_an_ambiguous_longest_match_is_left_unlinked_with_its_candidates(link):
    [mention] = link("Human IL-1 rose.", {"IL-1": 0.9}).mentions
    assert mention.genes == ()
    assert {3552, 3553} <= {gene.gene_id for gene in mention.alternatives}


def test_a_species_word_in_a_variant_is_no_part_of_the_name(link):
    assert answers(link("The mouse Kras rose.", {"mouse Kras": 0.9})) == [("mouse Kras", [16653])]
    assert answers(link("The mouse Kras rose.", {"mouse Kras": 0.9, "Kras": 0.3})) == [("Kras", [16653])]


def test_a_name_with_no_gene_stands_unlinked_only_if_tagging_alone_would_keep_it(link):
    assert answers(link("Qzx1 and Qzx2", {"Qzx1": 0.6, "Qzx2": 0.4})) == [("Qzx1", [])]


def test_a_short_form_whose_long_form_is_no_gene_is_dropped_everywhere(link):
    text = "CAT rose. We ran a cognitive ability test (CAT) and measured erythropoietin (EPO)."
    scores = {"CAT": 0.9, "erythropoietin": 0.9, "EPO": 0.9}
    genes = [("erythropoietin", [2056]), ("EPO", [2056])]
    assert answers(link(text, scores)) == genes
    assert answers(link(text, scores, abbreviation_filter=False)) == [("CAT", [847])] * 2 + genes
    assert answers(link(text, scores, Options(allow=frozenset({"CAT"})))) == [("CAT", [847])] * 2 + genes


@pytest.mark.parametrize(
    ("rules", "genes"),
    [
        ((1, 2, 3), [[7015], [24329], [16653]]),
        ((1, 2), [[7015], [24329], []]),
        ((1,), [[7015], [], []]),
        ((3,), [[21752], [13649], [16653]]),
    ],
)
def test_each_species_rule_takes_what_the_earlier_ones_leave(link, rules, genes):
    text = "Mice were bred from other mice. We added hTERT. Egfr fell in rats. Kras rose."
    links = link(text, {"hTERT": 0.9, "Egfr": 0.9, "Kras": 0.9}, species_rules=rules)
    assert [found for _, found in answers(links)] == genes


def test_hits_include_those_that_the_post_filter_removed_and_change_no_answer(link):
    arguments = "Human IL-1 alpha rose.", {"IL-1 alpha": 0.9, "IL-1": 0.5}
    plain, inspected = link(*arguments), link(*arguments, Options(keep_hits=True))
    assert (plain.mentions, list(plain.hits)) == (inspected.mentions, [])
    assert [(hit.gene_id, hit.kept) for hit in inspected.hits if hit.won] == [(3552, True)]
    assert any(hit.gene_id == 3554 and not hit.kept for hit in inspected.hits)


@pytest.mark.parametrize(
    ("text", "options", "gene_id"),
    [
        ("The BRCA1 gene is mutated.", {}, 672),
        ("The BRCA1 gene is mutated.", {"prefer_species": "mouse"}, 12189),
        ("The human BRCA1 gene is mutated.", {"prefer_species": "mouse"}, 672),
        ("The human BRCA1 gene is mutated.", {"species": "mouse"}, 12189),
        ("The BRCA1 gene binds the TP53 protein.", {"block": ["tp53"]}, 672),
        ("We took a rest at noon.", {"allow": ["rest"]}, 5978),
    ],
)
def test_options(kuo, text, options, gene_id):
    assert [gene.gene_id for gene in kuo.annotate(text, **options).genes] == [gene_id]


def test_given_mentions_are_all_kept_and_never_filtered(kuo):
    given = Annotation(26, 29, "Gene", "1"), Annotation(35, 45, "Gene"), Annotation(35, 39, "Gene")
    document = Document("1", "a cognitive ability test (CAT) and IL-1 alpha, not TP53", annotations=given)
    found = answers(kuo.annotate(document, given_mentions=True))
    assert [name for name, _ in found] == ["CAT", "IL-1", "IL-1 alpha"]
    assert (found[0][1], found[2][1]) == ([847], [3552])


def test_methods_are_read_only_on_request(kuo):
    document = Document("1", *join_passages([("results", "The BRCA1 gene rose."), ("methods", "TP53 was cloned.")]))
    assert [gene.symbol for gene in kuo.annotate(document).genes] == ["BRCA1"]
    assert [gene.symbol for gene in kuo.annotate(document, sections=["methods"]).genes] == ["TP53"]


def test_annotating_imports_no_training_code():
    program = (
        "import sys, normaliser; assert normaliser.Normaliser(method='kuo2011').annotate('The BRCA1 gene').genes;"
        "print([name for name in sys.modules if name.startswith(('sklearn', 'normaliser.training'))])"
    )
    assert subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=True).stdout == "[]\n"
