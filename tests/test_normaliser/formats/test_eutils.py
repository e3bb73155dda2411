"""Against a local server that answers as NCBI's documentation says."""

import threading
import time
from http.server import BaseHTTPRequestHandler, HTTPServer
from itertools import pairwise
from urllib.parse import parse_qsl

import pytest

from normaliser import GenepinError
from normaliser.cli import main
from normaliser.formats import eutils
from normaliser.formats.eutils import PMC, PUBMED, EUtilities, parse_ids

UNKNOWN = "404"
RECORDS = {
    "pubmed": (
        "PubmedArticleSet",
        "<PubmedArticle><MedlineCitation><PMID>{}</PMID><Article><ArticleTitle>Human KRAS is mutated.</ArticleTitle>"
        "</Article></MedlineCitation></PubmedArticle>",
    ),
    "pmc": (
        "pmc-articleset",
        '<article><front><article-meta><article-id pub-id-type="pmc">{}</article-id></article-meta></front>'
        "<body><p>Human EGFR is a receptor.</p></body></article>",
    ),
}


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        form = dict(parse_qsl(self.rfile.read(int(self.headers["Content-Length"])).decode()))
        self.server.requests.append(form | {"path": self.path, "time": time.monotonic()})
        root, record = RECORDS[form["db"]]
        found = "".join(record.format(each) for each in reversed(form["id"].split(",")) if each != UNKNOWN)
        status, body = self.server.replies.pop(0) if self.server.replies else (200, f"<{root}>{found}</{root}>")
        self.send_response(status)
        self.end_headers()
        self.wfile.write(body.encode())

    def log_message(self, *_):
        pass


@pytest.fixture(autouse=True)
def ncbi(monkeypatch):
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.requests, server.replies = [], []
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        monkeypatch.setenv("GENEPIN_EUTILS_URL", f"http://127.0.0.1:{server.server_port}/eutils/")
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.delenv("NCBI_API_KEY", raising=False)
        yield server
        server.shutdown()


@pytest.fixture
def key(monkeypatch):
    monkeypatch.setenv("NCBI_API_KEY", "made-up-key")
    monkeypatch.setattr(eutils, "SECONDS_APART_WITH_KEY", 0.001)
    return "made-up-key"


def test_ids_as_people_write_them():
    assert parse_ids(["1, 2;PMID: 3", "pmid4 2"], PUBMED) == ["1", "2", "3", "4"]
    assert parse_ids(["pmc5,6", "PMCID: PMC7"], PMC) == ["PMC5", "PMC6", "PMC7"]
    with pytest.raises(GenepinError, match="'PMC5' is not a PMID"):
        parse_ids(["PMC5"], PUBMED)


def test_batches_keep_to_three_requests_a_second_and_to_the_order_asked(ncbi):
    ids = [str(number) for number in range(1000, 1401)]
    assert [record.id for record in EUtilities().fetch(ids, PUBMED)] == ids
    assert [len(request["id"].split(",")) for request in ncbi.requests] == [200, 200, 1]
    assert all(later["time"] - earlier["time"] > 1 / 3 for earlier, later in pairwise(ncbi.requests))
    assert (ncbi.requests[0]["path"], ncbi.requests[0]["tool"]) == ("/eutils/efetch.fcgi", "genepin")


def test_an_id_that_is_left_out_is_a_failure():
    found, missing = EUtilities().fetch(["PMC1", f"PMC{UNKNOWN}"], PMC)
    assert found.text == "Human EGFR is a receptor."
    assert str(missing) == "PubMed Central: document PMC404: no record has this ID"


def test_a_busy_server_is_asked_again(ncbi, key):
    ncbi.replies += [(429, ""), (502, "")]
    assert [record.text for record in EUtilities().fetch(["1"], PUBMED)] == ["Human KRAS is mutated. "]
    assert [request["api_key"] for request in ncbi.requests] == [key] * 3


@pytest.mark.parametrize(("status", "requests"), [(503, 4), (400, 1)])
def test_a_refusal_is_one_line_without_the_key(ncbi, key, status, requests):
    ncbi.replies += [(status, key)] * 4
    with pytest.raises(GenepinError, match=f"cannot fetch from http://127.0.0.1.*HTTP {status}") as raised:
        list(EUtilities().fetch(["1"], PUBMED))
    assert key not in str(raised.value)
    assert len(ncbi.requests) == requests


@pytest.mark.parametrize(
    ("body", "reason"),
    [
        ("<eFetchResult><ERROR>Bad made-up-key</ERROR></eFetchResult>", "NCBI says: Bad ***"),
        ("<PubmedArticleSet>", "the reply cannot be read (the file is cut off)"),
    ],
)
def test_an_error_in_a_successful_reply(ncbi, key, body, reason):
    ncbi.replies.append((200, body))
    assert [failure.reason for failure in EUtilities().fetch(["1"], PUBMED)] == [reason]


def test_a_server_that_is_down(ncbi, key):
    ncbi.shutdown()
    ncbi.server_close()
    with pytest.raises(GenepinError, match="check the network"):
        list(EUtilities().fetch(["1"], PUBMED))


def test_the_command_fetches_and_names_what_is_missing(tmp_path, capsys, key):
    (tmp_path / "ids.txt").write_text(f"7\r\n{UNKNOWN}\r\n", encoding="utf-8-sig")
    with pytest.raises(SystemExit) as stopped:
        main(["annotate", "--pmid", f"@{tmp_path / 'ids.txt'}", "--pmcid", "PMC8", "--format", "pubtator"])
    out, err = capsys.readouterr()
    assert stopped.value.code == 3
    assert "7\t6\t10\tKRAS\tGene\t3845" in out
    assert "PMC8\t6\t10\tEGFR\tGene\t1956" in out
    assert "document 404: no record has this ID" in err
