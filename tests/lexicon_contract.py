"""What every back end must do. To run it on one, subclass `LexiconContract` and give it a `back_end` fixture."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from typing import NamedTuple

import pytest

from es_mappings.keys import index_keys, name_key, plain_key, word_key
from indexer.entries import FORMAT_VERSION, MOST_GENES_OF_A_NAME, is_searchable, search_order, search_words
from indexer.lexicon import Entry, Gene, LexiconError, Ortholog, Retirement
from tests.gene_files import HUMAN_ROWS, gene_info, gene_row, sample_files, small_default_taxonomy, write

HUMAN, MOUSE, FLY = 9606, 10090, 7227
GENE_IDS = (3552, 3553, 3554, 4513, 4735, 5743, 7157, 16175, 19225, 34881, 39571)


class BackEnd(NamedTuple):
    """`build(location, files)` and `update(location, files)` give the IndexInfo; `new_location()` holds no index."""

    build: Callable
    update: Callable
    open: Callable
    new_location: Callable


def find(lexicon, name, tax_id=HUMAN):
    entries = lexicon.lookup([name_key(name)], [tax_id]).get(name_key(name), [])
    return [(entry.gene_id, entry.column) for entry in entries]


def answers(lexicon, more_names=()):
    """Everything that the index says about the sample's genes."""
    names = lexicon.names(GENE_IDS)
    texts = sorted({entry.name for entries in names.values() for entry in entries} | set(more_names))
    taxa = [HUMAN, MOUSE, FLY]
    return {
        "info": lexicon.info(),
        "genes": lexicon.genes(GENE_IDS),
        "names": names,
        "lookup": lexicon.lookup({key for text in texts for key in index_keys(text)}, taxa),
        "search": lexicon.search([(text, tax_id) for text in texts for tax_id in taxa]),
        "orthologs": lexicon.orthologs(GENE_IDS),
        "retired": lexicon.retired([4, 900, 901]),
        "user": lexicon.user_names(),
        "taxa": lexicon.taxonomy().genes,
    }


def newer_human(folder):
    """SEPT2 is renamed, IL1R1 and the mitochondrial gene are gone, and TP53 is new."""
    renamed = gene_row(HUMAN, 4735, "SEPTIN2", "septin 2", synonyms="SEPT2", date="20260101")
    return gene_info(folder / "newer", *HUMAN_ROWS[:2], renamed, HUMAN_ROWS[5], gene_row(HUMAN, 7157, "TP53"))


@pytest.mark.usefixtures("small_taxonomy")
class LexiconContract:
    @pytest.fixture(scope="class")
    @classmethod
    def small_taxonomy(cls, tmp_path_factory):
        with small_default_taxonomy(tmp_path_factory.mktemp("taxa")):
            yield

    @pytest.fixture(scope="class")
    @classmethod
    def files(cls, tmp_path_factory):
        return sample_files(tmp_path_factory.mktemp("sample"))

    @pytest.fixture(scope="class")
    @classmethod
    def lexicon(cls, back_end, files):
        back_end.build(location := back_end.new_location(), files)
        with closing(back_end.open(location)) as opened:
            yield opened

    @pytest.fixture
    def made(self, back_end):
        """`made(files, more, ...)` builds from the first list, updates with each other list, and opens the index."""
        opened = []

        def make(files, *updates):
            info = back_end.build(location := back_end.new_location(), files)
            for more in updates:
                info = back_end.update(location, more)
            opened.append(back_end.open(location))
            assert opened[-1].info() == info
            return opened[-1]

        yield make
        for lexicon in opened:
            lexicon.close()

    def test_info(self, lexicon, files):
        info = lexicon.info()
        assert info.format_version == FORMAT_VERSION
        assert info.genes == {FLY: 2, HUMAN: 6, MOUSE: 2}
        assert info.dates == {FLY: "2022-08-05", HUMAN: "2022-11-06", MOUSE: "2022-08-05"}
        assert info.names == sum(map(len, lexicon.names(GENE_IDS).values()))
        assert [source.name for source in info.sources] == [file.name for file in files]

    def test_a_gene_has_each_name_once_under_its_best_column(self, lexicon):
        assert [(entry.column, entry.name) for entry in lexicon.names([3552])[3552]] == [
            ("authority_symbol", "IL1A"),
            ("previous_symbol", "IL1"),
            ("description", "interleukin 1 alpha"),
            ("synonym", "IL-1 alpha"),
            ("synonym", "IL1F1"),
            ("other_designation", "hematopoietin-1"),
            ("other_designation", "pro-interleukin-1-alpha"),
            ("xref", "ENSG00000115008"),
            ("xref", "HGNC:5991"),
            ("xref", "MIM:147760"),
        ]

    def test_lookup_is_filtered_by_taxon_and_ordered(self, lexicon):
        human = [Entry("COX2", HUMAN, 4513, "symbol"), Entry("COX-2", HUMAN, 5743, "synonym")]
        mouse = [Entry("COX2", MOUSE, 19225, "synonym")]
        assert lexicon.lookup(["cox2", "cox2", "absent"], [MOUSE, HUMAN, MOUSE]) == {"cox2": human + mouse}
        assert lexicon.lookup({"cox2"}, {MOUSE}) == {"cox2": mouse}
        assert lexicon.lookup(["cox2"], [FLY, 1]) == {}

    @pytest.mark.parametrize(
        ("key", "gene_id"),
        [
            (name_key("IL-1β"), 3553),
            (plain_key("cytochrome C oxidase subunit-ii"), 4513),
            (word_key("type I interleukin-1 receptors"), 3554),
            (name_key("ensg00000115008"), 3552),
            (name_key("HGNC:5991"), 3552),
            (name_key("MGI:96542"), 16175),
            (name_key("Dmel_CG3497"), 34881),
            (name_key("nan"), 39571),
        ],
    )
    def test_every_kind_of_key(self, lexicon, key, gene_id):
        assert {entry.gene_id for entry in lexicon.lookup([key], [HUMAN, MOUSE, FLY])[key]} == {gene_id}

    def test_every_name_is_found_under_all_its_keys(self, lexicon):
        entries = [entry for entries in lexicon.names(GENE_IDS).values() for entry in entries]
        found = lexicon.lookup({key for entry in entries for key in index_keys(entry.name)}, [HUMAN, MOUSE, FLY])
        expected = [(key, entry) for entry in entries for key in index_keys(entry.name)]
        assert sorted((key, entry) for key in found for entry in found[key]) == sorted(expected)

    def test_search_puts_the_fewest_other_words_first(self, lexicon):
        [hits, none] = lexicon.search([("interleukin I", HUMAN), ("interleukin septin", HUMAN)])
        assert [hit.name for hit in hits] == [
            "interleukin 1 alpha",
            "interleukin 1 beta",
            "pro-interleukin-1-alpha",
            "interleukin 1 receptor type 1",
        ]
        assert none == []

    @pytest.mark.parametrize("top", [1, 3, 50])
    def test_search_equals_a_scan(self, lexicon, top):
        entries = [entry for entries in lexicon.names(GENE_IDS).values() for entry in entries if is_searchable(entry)]
        queries = [(word, e.tax_id) for e in entries for word in (e.name, *sorted(search_words(e.name)))]
        for (name, tax_id), hits in zip(queries, lexicon.search(queries, top), strict=True):
            holding = [e for e in entries if e.tax_id == tax_id and search_words(name) <= search_words(e.name)]
            assert hits == sorted(holding, key=search_order)[:top]

    def test_search_syntax_is_only_text(self, lexicon):
        queries = ["Su(H)", "a OR b", '5\'-"end"', "*", "", '"', "nan NOT x", "nan*", "\0\ud800"]
        hits = lexicon.search([(query, FLY) for query in queries])
        assert [[hit.gene_id for hit in found] for found in hits] == [[34881]] * 3 + [[]] * 4 + [[39571], []]

    def test_search_leaves_out_cross_references(self, lexicon):
        assert lexicon.search([("5991", HUMAN)]) == [[]]

    def test_genes(self, lexicon):
        found = lexicon.genes([3552, 4513, 192343, 106099000])
        assert found == {
            3552: Gene(3552, HUMAN, "IL1A", "interleukin 1 alpha", "2", "2q14.1", "protein-coding", 2),
            4513: Gene(4513, HUMAN, "MT-CO2", "cytochrome c oxidase subunit II", "", "", "protein-coding", 0),
        }

    def test_orthologs_go_both_ways_between_indexed_taxa(self, lexicon):
        assert lexicon.orthologs(GENE_IDS) == {3552: [Ortholog(MOUSE, 16175)], 16175: [Ortholog(HUMAN, 3552)]}

    def test_retired(self, lexicon):
        assert lexicon.retired([4, 900, 3552]) == {
            4: Retirement(4, HUMAN, "", None),
            900: Retirement(900, HUMAN, "OLD1", 3553),
        }

    def test_a_users_synonym_stays_theirs_even_if_the_gene_has_it(self, lexicon):
        ours = [Entry("lab's favourite", HUMAN, 3553, "user"), Entry("PTGS2", HUMAN, 5743, "user")]
        assert lexicon.user_names() == ours
        assert find(lexicon, "PTGS2") == [(5743, "authority_symbol"), (5743, "user")]

    def test_taxonomy_knows_species_and_added_cell_lines(self, lexicon):
        assert lexicon.taxonomy().resolve("Drosophila melanogaster") == FLY
        assert lexicon.taxonomy().names("cell_line") == ("ZQ-17", [MOUSE])

    def test_empty_questions(self, lexicon):
        assert lexicon.lookup([], [HUMAN]) == lexicon.lookup(["cox2"], []) == lexicon.lookup([""], [HUMAN]) == {}
        assert lexicon.genes([]) == lexicon.names([]) == lexicon.orthologs([]) == lexicon.retired([]) == {}
        assert lexicon.search([]) == []

    def test_huge_questions(self, lexicon):
        keys = [f"absent{number}" for number in range(70_000)]
        assert list(lexicon.lookup([*keys, "x" * 40_000, "cox2"], [HUMAN])) == ["cox2"]
        assert list(lexicon.lookup(["cox2"], range(70_000))) == ["cox2"]
        assert list(lexicon.genes([*range(100_000, 170_000), 10**30, -1, 3552])) == [3552]
        assert lexicon.search([(" ".join(map(str, range(1500))), HUMAN)]) == [[]]

    def test_threads_share_it(self, lexicon):
        with ThreadPoolExecutor(4) as threads:
            assert list(threads.map(lambda _: answers(lexicon), range(4))) == [answers(lexicon)] * 4

    def test_a_name_of_very_many_genes_is_capped_in_each_taxon(self, made, tmp_path):
        many = range(1, 3 * MOST_GENES_OF_A_NAME)
        rows = [gene_row(tax, tax * 1000 + n, f"g{n}", synonyms="ncRNA") for tax in (FLY, HUMAN) for n in many]
        lexicon = made([gene_info(tmp_path / "many", *rows, gene_row(HUMAN, 7, "ncRNA"))])
        assert find(lexicon, "ncRNA", FLY) == [(FLY * 1000 + n, "synonym") for n in many[:MOST_GENES_OF_A_NAME]]
        assert find(lexicon, "ncRNA")[0] == (7, "authority_symbol")
        assert len(find(lexicon, "ncRNA")) == MOST_GENES_OF_A_NAME + 1
        assert find(lexicon, f"g{many[-1]}") == [(HUMAN * 1000 + many[-1], "authority_symbol")]

    def test_an_update_replaces_its_taxa_and_equals_one_build(self, made, files, tmp_path):
        more = [newer_human(tmp_path)]
        lexicon = made(files, more)
        assert lexicon.info().genes == {FLY: 2, HUMAN: 5, MOUSE: 2}
        assert lexicon.info().dates[HUMAN] == "2026-01-01"
        assert find(lexicon, "IL1R1") == lexicon.search([("receptor", HUMAN)])[0] == []
        assert find(lexicon, "TP53") == [(7157, "authority_symbol")]
        assert find(lexicon, "SEPT2") == find(lexicon, "DIFF6") == [(4735, "previous_symbol")]
        assert find(lexicon, "lab's favourite") == [(3553, "user")]
        assert lexicon.genes([3552])[3552].publications == 2
        assert lexicon.taxonomy().names("cell_line") == ("ZQ-17", [MOUSE])
        gone = ["IL1R1", "NEDD5", "MT-CO2"]
        assert answers(lexicon, gone) == answers(made(files + more), gone)

    def test_an_update_with_no_gene_info_amends_the_genes(self, made, lexicon, files):
        assert answers(made(files[:2], files[2:])) == answers(lexicon)

    def test_a_newer_symbol_outlives_older_files_and_is_not_called_former(self, made, tmp_path):
        older = gene_info(tmp_path / "older", *HUMAN_ROWS)
        lexicon = made([newer_human(tmp_path)], [older], [older])
        assert lexicon.genes([4735])[4735].symbol == "SEPT2"
        assert find(lexicon, "SEPTIN2")[0] == (4735, "symbol")

    def test_a_gene_that_moves_to_another_taxon_is_held_once(self, made, files, tmp_path):
        moved = [gene_info(tmp_path / "moved", *[gene_row(10092, 19225, "Ptgs2")] * 2)]
        for lexicon in made(files[:2], moved), made(files[:2] + moved):
            assert lexicon.info().genes == {FLY: 2, HUMAN: 6, MOUSE: 1, 10092: 1}
            assert find(lexicon, "Ptgs2", MOUSE) == []
            assert find(lexicon, "Ptgs2", 10092) == [(19225, "authority_symbol")]

    def test_a_failed_build_or_update_leaves_the_index_whole(self, back_end, lexicon, files, tmp_path):
        back_end.build(location := back_end.new_location(), files)
        cut = gene_info(tmp_path / "cut.gz", *(gene_row(HUMAN, number, f"G{number}") for number in range(1, 3000)))
        cut.write_bytes(cut.read_bytes()[:-20])
        unknown = write(tmp_path / "unknown.tsv", "gene_id\tsynonym", "3552\tfine", "999\tlost")
        for change in back_end.build, back_end.update:
            with pytest.raises(LexiconError, match=r"cut\.gz: cut short"):
                change(location, [cut])
        with pytest.raises(LexiconError, match=r"unknown\.tsv, line 3: gene 999 is not in the index"):
            back_end.update(location, [unknown])
        with closing(back_end.open(location)) as after:
            assert answers(after) == answers(lexicon)

    def test_a_rebuild_takes_the_old_ones_place(self, back_end, files):
        first = back_end.build(location := back_end.new_location(), files)
        second = back_end.build(location, files[:1])
        assert first.fingerprint != second.fingerprint
        with closing(back_end.open(location)) as lexicon:
            assert lexicon.info() == second
            assert lexicon.genes([16175]) == lexicon.retired([900]) == {}

    def test_a_missing_index_is_named(self, back_end, files):
        with pytest.raises(LexiconError, match="index build"):
            back_end.open(back_end.new_location()).info()
        with pytest.raises(LexiconError, match="index build"):
            back_end.update(back_end.new_location(), files)
