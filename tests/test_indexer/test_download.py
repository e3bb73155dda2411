"""Against a server on loopback with NCBI's layout. NCBI's own servers are never asked."""

import gzip
from contextlib import closing

import pytest

from indexer import building, fetching
from indexer.download import download
from indexer.lexicon import LexiconError, Ortholog
from indexer.opening import open_lexicon
from tests.commands import run
from tests.gene_files import GENE_INFO_HEADER, HUMAN_ROWS
from tests.ncbi_site import AXOLOTL_ROWS, SALAMANDER_ROWS, Site, packed
from tests.stand_ins import Reply, serving

HUMAN_FILE = "/gene/DATA/GENE_INFO/Mammalia/Homo_sapiens.gene_info.gz"
SIDE_FILES = ["taxdump.tar.gz", "gene_orthologs.gz", "gene2pubmed.gz", "gene_history.gz"]
NEXT_DAY = "Tue, 06 Jan 2026 07:00:00 GMT"


@pytest.fixture
def site(monkeypatch):
    monkeypatch.setattr(fetching, "PAUSES", (0, 0, 0))
    return Site()


@pytest.fixture
def fetched(site, tmp_path):
    """Downloads into one folder. `spoil` changes the reply to each GET of the human file."""

    def fetch(*species, spoil=lambda reply: reply):
        def answer(request):
            return spoil(site(request)) if request[:2] == ("GET", HUMAN_FILE) else site(request)

        with serving(answer) as url:
            return download(tmp_path / "ncbi", species, url)

    return fetch


def cut_after(size):
    return lambda reply: Reply(reply.body[:size], reply.status, reply.headers | {"Content-Length": len(reply.body)})


def in_turn(*spoilers):
    """The last one goes on for ever."""
    waiting = list(spoilers)
    return lambda reply: (waiting.pop(0) if waiting[1:] else waiting[0])(reply)


def ranges(site):
    return [wanted for path, wanted in site.gets if path == HUMAN_FILE]


def visible(folder):
    return sorted(path.name for path in folder.iterdir() if not path.name.startswith("."))


def test_the_command_gives_all_that_an_index_needs(site, tmp_path, small_taxonomy):
    with serving(site) as url:
        options = "--species", "human", "--species", "Mus musculus", "--species", "9606"
        ended = run("index", "download", *options, "--mirror", url, "--output-dir", tmp_path / "ncbi")
    paths = ended.out.splitlines()
    assert sorted(paths) == [str(tmp_path / "ncbi" / name) for name in visible(tmp_path / "ncbi")]
    assert "/gene/DATA/gene_info.gz" not in dict(site.gets)
    assert run("index", "build", *paths, "--index", tmp_path / "index").status == 0
    with closing(open_lexicon(tmp_path / "index")) as lexicon:
        assert lexicon.info().genes == {9606: 6, 10090: 2}
        assert {source.date for source in lexicon.info().sources} == {"2026-01-05"}
        assert lexicon.genes([3552])[3552].publications == 2
        assert lexicon.orthologs([3552]) == {3552: [Ortholog(10090, 16175)]}
        assert lexicon.retired([900])[900].replaced_by == 3553


def test_all_species(fetched, tmp_path, small_taxonomy):
    paths = fetched()
    assert [path.name for path in paths] == ["gene_info.gz", *SIDE_FILES]
    assert len(building.build(str(tmp_path / "index"), paths).genes) == 5


@pytest.mark.parametrize(
    ("species", "name", "rows"),
    [
        ("axolotl", "taxon_8296", AXOLOTL_ROWS),
        ("ambystoma_fictum", "taxon_4000002", SALAMANDER_ROWS),
        ("8295", "taxon_8295", AXOLOTL_ROWS + SALAMANDER_ROWS),
    ],
)
def test_a_taxon_with_no_file_of_its_own_is_cut_from_the_whole(fetched, species, name, rows):
    genes, *_ = fetched(species)
    assert gzip.decompress(genes.read_bytes()).decode().splitlines() == [GENE_INFO_HEADER, *rows]
    assert visible(genes.parent) == sorted([f"{name}.gene_info.gz", *SIDE_FILES])
    assert genes.read_bytes() == fetched(species)[0].read_bytes()


@pytest.mark.parametrize(
    ("species", "cause"),
    [
        ("unicorn", "has no species 'unicorn'"),
        ("77", "has no TaxID 77"),
        ("99999999", "has no TaxID 99999999"),
        ("blank", "give one of the TaxIDs 4000003, 4000004"),
        ("Vacuum primum", "has no genes of 'Vacuum primum'"),
        ("rat", r"Rattus_norvegicus\.gene_info\.gz: HTTP 404"),
    ],
)
def test_a_species_that_cannot_be_had(fetched, species, cause):
    with pytest.raises(LexiconError, match=cause):
        fetched(species)


def test_only_what_has_changed_is_fetched_again(fetched, site):
    fetched("human")
    site.gets.clear()
    fetched("human")
    assert site.gets == []
    site.files[HUMAN_FILE], site.modified = packed(GENE_INFO_HEADER, HUMAN_ROWS[0]), NEXT_DAY
    assert fetched("human")[0].read_bytes() == site.files[HUMAN_FILE]


def test_a_line_that_keeps_breaking_is_resumed_while_it_gets_further(fetched, site):
    assert fetched("human", spoil=cut_after(100))[0].read_bytes() == site.files[HUMAN_FILE]
    assert ranges(site) == [None, *(f"bytes={start}-" for start in range(100, len(site.files[HUMAN_FILE]), 100))]


@pytest.mark.parametrize(("modified", "resumed"), [(Site().modified, "bytes=100-"), (NEXT_DAY, None)])
def test_the_next_run_resumes_unless_the_file_was_made_anew(fetched, site, tmp_path, modified, resumed):
    with pytest.raises(LexiconError, match="HTTP 503; the same command goes on"):
        fetched("human", spoil=in_turn(cut_after(100), lambda _: Reply(status=503)))
    assert visible(tmp_path / "ncbi") == ["taxdump.tar.gz"]
    site.modified = modified
    assert fetched("human")[0].read_bytes() == site.files[HUMAN_FILE]
    assert ranges(site)[-1] == resumed
    assert not list(tmp_path.glob("ncbi/*.part"))


def test_a_mirror_that_ignores_ranges(fetched, site):
    spoil = in_turn(cut_after(100), lambda reply: Reply(site.files[HUMAN_FILE], 200, reply.headers))
    assert fetched("human", spoil=spoil)[0].read_bytes() == site.files[HUMAN_FILE]


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda reply: reply._replace(body=reply.body[:-8] + bytes(8)), "not a whole gzip file"),
        (lambda reply: reply._replace(body=b"<html>Log in</html>"), "19 bytes arrived instead of"),
        (lambda reply: reply._replace(headers={"Last-Modified": NEXT_DAY}), "keeps changing"),
    ],
)
def test_a_damaged_file_never_takes_the_place_of_a_whole_one(fetched, site, spoil, cause):
    [genes, *_], whole = fetched("human"), site.files[HUMAN_FILE]
    site.files[HUMAN_FILE] = packed(GENE_INFO_HEADER, HUMAN_ROWS[0])
    with pytest.raises(LexiconError, match=cause):
        fetched("human", spoil=spoil)
    assert genes.read_bytes() == whole
    assert fetched("human", spoil=in_turn(spoil, lambda reply: reply))[0].read_bytes() == site.files[HUMAN_FILE]


def test_the_taxonomy_is_checked_against_its_md5_sum(fetched, site):
    site.files["/pub/taxonomy/taxdump.tar.gz.md5"] = b"0" * 32 + b"  taxdump.tar.gz\n"
    with pytest.raises(LexiconError, match="does not match its MD5 sum"):
        fetched("human")
