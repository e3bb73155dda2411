import re
import shutil
import subprocess
import sys
from dataclasses import replace

import pytest

from indexer.opening import open_lexicon
from normaliser import Normaliser
from normaliser.documents import SECTIONS, Annotation, Document
from normaliser.errors import GenepinError
from normaliser.linking.wang2008 import load_linker
from normaliser.linking.wang2008.matcher import SHIPPED_RULES, Rule, match_names, read_rules
from normaliser.linking.wang2008.ranker import Ranker
from normaliser.linking.wang2008.species_features import species_features
from normaliser.methods import SHIPPED_MODELS
from normaliser.pipeline import read
from normaliser.results import Variant
from normaliser.stages import Options
from species.finder import SpeciesFinder

HUMAN, MOUSE, RAT = 9606, 10090, 10116


@pytest.fixture(scope="module")
def lexicon():
    opened = open_lexicon(None)
    yield opened
    opened.close()


@pytest.fixture(scope="module")
def linker(lexicon):
    return load_linker(lexicon, SHIPPED_MODELS / "wang2008")


@pytest.fixture(scope="module")
def prepare(lexicon):
    """A reading of a text whose genes are in braces, and their variants."""
    finder = SpeciesFinder(lexicon.taxonomy())

    def run(marked):
        marks = enumerate(re.finditer(r"{.*?}", marked))
        variants = [Variant(mark.start() - 2 * n, mark.end() - 2 * n - 2, 1.0) for n, mark in marks]
        return read(Document("1", re.sub(r"[{}]", "", marked)), finder, SECTIONS), variants

    return run


@pytest.fixture(scope="module")
def link(linker, prepare):
    def run(marked, **options):
        reading, variants = prepare(marked)
        return linker.link([reading], [variants], Options(**options))[0]

    return run


def genes(links):
    return [gene.gene_id for mention in links.mentions for gene in mention.genes]


@pytest.mark.parametrize(
    ("rule", "name", "gene_id", "unmatched"),
    [
        (Rule("lower_case", 1), "egfr", 1956, "EGF-R-"),
        (Rule("norm", 1), "IL-1α", 3552, "hIL1A"),
        (Rule("norm", 1, series=[["1", "a"]]), "BRCA alpha", 672, "BRCA beta"),
        (Rule("words", 1), "receptor for epidermal growth factor", 1956, "epidermal receptor"),
        (Rule("brackets", 1), "Toll-like receptor (TLR)4", 7099, "TLR4"),
        (Rule("prefix", 1, remove=["h"]), "hBRCA1", 672, "hactin"),
        (Rule("prefix", 1, add=["c-"]), "Myc", 4609, "BRCA1"),
        (Rule("suffix", 1, remove=["-/-"]), "PTEN-/-", 5728, "PTEN"),
        (Rule("suffix", 1, add=["1"]), "BRCA", 672, "EGFR kinase"),
        (Rule("porter", 1, endings=["e"]), "catalases", 847, "catalysis"),
    ],
)
def test_each_rule_of_the_matcher(lexicon, rule, name, gene_id, unmatched):
    matches = match_names(lexicon, [rule], [name, unmatched], [HUMAN])
    assert gene_id in {match.entry.gene_id for match in matches[name]}
    assert matches[unmatched] == []


def test_a_name_gets_the_confidence_of_its_best_rule(lexicon):
    matches = match_names(lexicon, read_rules(SHIPPED_RULES), ["BRCA1", "BRCA-1", "hBRCA1"], [HUMAN])
    best = {name: max(found, key=lambda match: match.confidence).rule for name, found in matches.items()}
    assert best == {"BRCA1": "lower_case", "BRCA-1": "norm", "hBRCA1": "prefix"}


def test_rules_beside_the_model_replace_the_shipped_ones(lexicon, tmp_path):
    shutil.copytree(SHIPPED_MODELS / "wang2008", tmp_path, dirs_exist_ok=True)
    (tmp_path / "matcher.toml").write_text('format_version = 1\n[[rule]]\nkind = "norm"\nconfidence = 0.25\n')
    [best, *_] = load_linker(lexicon, tmp_path).ranking(["BRCA1"], [HUMAN])("BRCA1", {HUMAN: 1})
    assert best.match == 0.25


@pytest.mark.parametrize(
    ("rule", "message"),
    [
        ("kind = ", "cannot read"),
        ('kind = "fuzzy"\nconfidence = 1', "rule 1: kind must be"),
        ('kind = "norm"\nconfidence = 2', "rule 1: confidence must be"),
        ('kind = "norm"\nconfidence = 1\nadd = []', "no setting 'add'"),
        ('kind = "prefix"\nconfidence = 1\nadd = "h"', "add must be a list of strings"),
        ('kind = "norm"\nconfidence = 1\nseries = ["1"]', "list of lists of strings"),
    ],
)
def test_a_bad_rule_is_named(tmp_path, rule, message):
    path = tmp_path / "matcher.toml"
    path.write_text(f"format_version = 1\n[[rule]]\n{rule}\n")
    with pytest.raises(GenepinError, match=rf"matcher\.toml: .*{message}"):
        read_rules(path)


def test_the_rankers_indicators(lexicon):
    matches = match_names(lexicon, [Rule("norm", 0.9)], ["p53", "TP53", "p21"], [HUMAN, MOUSE])
    ranker = Ranker(lexicon, [match for found in matches.values() for match in found])
    official, derived = (ranker.rank(matches[name], {HUMAN: 1})[0] for name in ("TP53", "p53"))
    assert (official.gene.gene_id, official.primary_name, derived.primary_name) == (7157, 1.0, 0.9)
    mouse = ranker.rank(matches["p53"], {HUMAN: 0.2, MOUSE: 0.8})[0]
    assert (mouse.gene.gene_id, mouse.species, mouse.reference_count) == (22059, 0.8, official.reference_count)
    assert ranker.rank(matches["p21"], {HUMAN: 1})[0].gene.symbol == "CDKN1A"


def test_the_papers_features(linker, prepare):
    reading, [variant] = prepare("The murine proteins {hP53} bind 12 of them in rats.")
    assert species_features(linker.context(reading, Options()), [variant[:2]]) == [
        {"leftContext=murin", "leftContext=protein", "rightContext=bind", "rightContext=them", "rightContext=rat"}
        | {"leftSpeciesIDs1=10090", "rightSpeciesIDs1=10116", "leftSpeciesWords=murine", "rightSpeciesWords=rats"}
        | {"leftContentWords1=protein", "leftContentWords2=murin", "firstLetter=h"}
        | {"documentSpeciesIDs=10090", "documentSpeciesIDs=10116"}
    ]


def test_rules_override_the_tagger_and_show_their_words(link):
    links = link("{Pten} loss in mice, in knockout mice and in old mice changed {human IL-6} and {hTERT}.")
    assert genes(links) == [19211, 3569, 7015]
    evidence = [(found.reason, found.text) for mention in links.mentions for found in mention.species_evidence]
    assert evidence == [("majority", "mice"), ("previous_word", "human"), ("prefix", "h")]


def test_a_species_that_the_tagger_never_saw_wins_by_the_vote(link, linker):
    [mention] = link("In chickens, {PAX6} is needed.").mentions
    assert 9031 not in linker.species_tagger.tax_ids
    assert mention.tax_ids == (9031,)
    assert (mention.species_evidence[0].reason, mention.species_evidence[0].text) == ("majority", "chickens")


def test_forced_and_preferred_species(link):
    assert genes(link("Human {IL-6} rose.", species=MOUSE)) == [16193]
    assert genes(link("Then {IL6} rose.", prefer_species=RAT)) == [24498]
    assert genes(link("Human {IL-6} rose.", prefer_species=RAT)) == [3569]


def test_an_uncertain_gene_is_only_an_alternative(link):
    links = link("In patients, {p21} rose.", min_confidence=0.99, keep_hits=True)
    assert (genes(links), links.mentions[0].alternatives[0].symbol) == ([], "CDKN1A")
    assert links.hits and not any(hit.won for hit in links.hits)


def test_hits_are_kept_on_request(link):
    assert not link("In patients, {p21} rose.").hits
    assert [hit.symbol for hit in link("In patients, {p21} rose.", keep_hits=True).hits if hit.won] == ["CDKN1A"]


def test_given_mentions_keep_their_spans(link):
    assert [mention.text for mention in link("{mouse p53} and {}", given_mentions=True).mentions] == ["mouse p53", ""]
    assert genes(link("In patients, patients, {mouse p53}", given_mentions=True)) == [22059]


def test_a_documents_answer_does_not_depend_on_its_batch(linker, prepare):
    readings, variants = zip(prepare("Then {PAX6} rose."), prepare("Chicken and dog {PAX6}"), strict=True)
    assert linker.link(readings, variants, Options())[0] == linker.link(readings[:1], variants[:1], Options())[0]


def test_the_whole_method():
    document = Document("1", "Human IL-6 was more potent than mouse IL-6.")
    with Normaliser(method="wang2008") as normaliser:
        assert genes(normaliser.annotate(document)) == [3569, 16193]
        assert genes(normaliser.annotate(document, block=["IL-6"])) == []
        given = replace(document, annotations=(Annotation(38, 42, "Gene", "1"),))
        assert genes(normaliser.annotate(given, given_mentions=True)) == [16193]
        assert normaliser.annotate("  \n ").mentions == ()


def test_linking_does_not_import_scikit_learn():
    check = "import sys, normaliser.linking.wang2008.linker; print('sklearn' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", check], text=True).strip() == "False"
