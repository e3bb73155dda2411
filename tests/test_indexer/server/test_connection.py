"""Addresses, credentials, and servers that are down, slow or not what they should be. No real server is needed."""

import base64
import logging
import socket
import ssl
import threading
import traceback
from contextlib import closing

import pytest
import trustme

from indexer.lexicon import LexiconError, LexiconUnavailableError
from indexer.server.address import Address
from indexer.server.connection import Connection
from tests.stand_ins import Reply, as_elasticsearch, serving

OPENSEARCH = {"version": {"distribution": "opensearch", "number": "3.5.0"}}


def as_opensearch(answer):
    return lambda request: Reply(OPENSEARCH) if request.target == "/" else answer(request)


@pytest.fixture(params=[as_opensearch, as_elasticsearch])
def product(request):
    return request.param


@pytest.fixture
def dead_node():
    """A port of our own on which nothing listens."""
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield f"127.0.0.1:{held.getsockname()[1]}"


def ask(url):
    with closing(Connection(Address.parse(url))) as connection:
        return connection.request("GET", "/thing")


@pytest.mark.parametrize(
    ("url", "nodes", "name"),
    [
        ("http://a:9200/genes", ["http://a:9200"], "genes"),
        ("http://a:9200", ["http://a:9200"], "genepin"),
        (" HTTP://a:9200/genes/ ", ["http://a:9200"], "genes"),
        ("https://a/search/genes", ["https://a:443/search"], "genes"),
        ("http://a:1,[::1]:2,[::1]/g", ["http://a:1", "http://[::1]:2", "http://[::1]:80"], "g"),
    ],
)
def test_addresses(url, nodes, name):
    assert Address.parse(url) == (tuple(nodes), name)


@pytest.mark.parametrize(
    ("url", "cause"),
    [
        ("http://me:hunter2@a:9200/genes", "keep credentials out"),
        ("http://a:9200/genes?key=hunter2", "looks like"),
        ("ftp://a/genes", "looks like"),
        ("http:///genes", "looks like"),
        *((f"http://a:9200/{name}", "cannot name an index") for name in ("Genes", "*", "_all", "a,b", "..")),
    ],
)
def test_bad_addresses(url, cause):
    with pytest.raises(LexiconError, match=cause) as raised:
        Address.parse(url)
    assert "hunter2" not in str(raised.value)


def test_a_server_that_is_down(dead_node):
    with pytest.raises(LexiconUnavailableError, match=f"{dead_node} cannot be reached: .*refused"):
        ask(f"http://{dead_node}")


def test_a_dead_node_is_passed_over(product, dead_node):
    with serving(product(lambda _: Reply({"fine": True}))) as url:
        live = url.removeprefix("http://")
        assert ask(f"http://{live},{dead_node}") == ask(f"http://{dead_node},{live}") == {"fine": True}


def test_a_server_that_hangs_up(product):
    with serving(product(lambda _: None)) as url, pytest.raises(LexiconUnavailableError, match="cannot be reached"):
        ask(url)


def test_a_slow_server(product, monkeypatch):
    over = threading.Event()
    monkeypatch.setenv("GENEPIN_ES_TIMEOUT", "0.5")
    with serving(product(lambda _: over.wait() and None)) as url:
        with pytest.raises(LexiconUnavailableError, match=r"no reply in 0\.5 s \(GENEPIN_ES_TIMEOUT"):
            ask(url)
        over.set()


@pytest.mark.parametrize("status", [429, 502, 503])
def test_a_busy_server_is_asked_again_but_not_for_ever(product, no_pauses, status):
    busy = Reply(b"<html>busy</html>", status, {"Content-Type": "text/html"})
    replies = [busy, busy, Reply({"fine": True})]
    with serving(product(lambda _: replies.pop(0) if replies else busy)) as url:
        assert ask(url) == {"fine": True}
        with pytest.raises(LexiconUnavailableError, match=f"HTTP {status}"):
            ask(url)


def test_a_dead_node_does_not_cut_short_the_wait_for_a_busy_one(product, dead_node, no_pauses):
    replies = [Reply({}, 503)] * 12 + [Reply({"fine": True})]
    with serving(product(lambda _: replies.pop(0) if replies else Reply({}, 503))) as url:
        assert ask(f"{url},{dead_node}") == {"fine": True}
        with pytest.raises(LexiconUnavailableError, match="HTTP 503"):
            ask(f"{url},{dead_node}")


def test_a_reply_that_is_not_json(product):
    page = Reply(b"<html>log in</html>", headers={"Content-Type": "text/html"})
    with serving(product(lambda _: page)) as url, pytest.raises(LexiconUnavailableError, match="not JSON"):
        ask(url)


@pytest.mark.parametrize(
    ("greeting", "cause"),
    [
        ({"version": {"number": "7.17.9"}}, "is Elasticsearch 7.17.9; genepin needs Elasticsearch 8 or 9"),
        ({"version": {"number": "10.0.0"}}, "is Elasticsearch 10.0.0; genepin needs"),
        ({"version": {"distribution": "opensearch", "number": "1.3.0"}}, "is OpenSearch 1.3.0; genepin needs"),
        ({"version": {"number": "8.19.0"}}, "sends no X-Elastic-Product header"),
        (b"<html>Kibana</html>", "neither Elasticsearch nor OpenSearch"),
        ([], "neither Elasticsearch nor OpenSearch"),
    ],
)
def test_the_wrong_server(greeting, cause):
    with serving(lambda _: Reply(greeting)) as url, pytest.raises(LexiconError, match=cause):
        ask(url)


def test_elasticsearch_9_is_asked_for_the_replies_of_8():
    with serving(as_elasticsearch(lambda request: Reply({"accept": request.headers["Accept"]}), "9.5.2")) as url:
        assert ask(url)["accept"].endswith("compatible-with=8")


def test_a_user_who_may_not_see_the_version():
    def answer(request):
        reply = Reply({}, 403) if request.target == "/" else Reply({"agent": request.headers["User-Agent"]})
        return reply._replace(headers={"X-Elastic-Product": "Elasticsearch"})

    with serving(answer) as url:
        assert ask(url)["agent"].startswith("elasticsearch-py")


@pytest.mark.parametrize(
    ("settings", "header"),
    [
        ({"API_KEY": "aHVudGVyMg==\n"}, "ApiKey aHVudGVyMg=="),
        ({"USER": "me", "PASSWORD": "hunter2é"}, "Basic " + base64.b64encode("me:hunter2é".encode()).decode()),
    ],
)
def test_credentials_are_sent_and_never_shown(product, monkeypatch, caplog, settings, header):
    caplog.set_level(logging.DEBUG)
    for name, value in settings.items():
        monkeypatch.setenv(f"GENEPIN_ES_{name}", value)
    seen = []

    def answer(request):
        seen.append(request.headers["Authorization"])
        return product(lambda _: Reply({"error": {"type": "security_exception", "reason": header}}, 401))(request)

    with serving(answer) as url, pytest.raises(LexiconError, match="did not accept the credentials") as raised:
        ask(url)
    assert seen == [header, header]
    shown = caplog.text + "".join(traceback.format_exception(raised.value))
    assert "hunter2" not in shown and header.split()[1] not in shown


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({}, "wants credentials: set GENEPIN_ES_API_KEY"),
        ({"API_KEY": "id:hunter2"}, "encoded"),
        ({"PASSWORD": "hunter2"}, "set both"),
        ({"TIMEOUT": "soon"}, "number of seconds"),
    ],
)
def test_bad_settings(monkeypatch, settings, cause):
    for name, value in settings.items():
        monkeypatch.setenv(f"GENEPIN_ES_{name}", value)
    with serving(lambda _: Reply({}, 401)) as url, pytest.raises(LexiconError, match=cause) as raised:
        ask(url)
    assert "hunter2" not in str(raised.value)


def test_certificates_are_checked_against_the_ca_file(product, monkeypatch, tmp_path):
    authority, tls = trustme.CA(), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    authority.issue_cert("127.0.0.1").configure_cert(tls)
    with serving(product(lambda _: Reply({"fine": True})), tls) as url:
        with pytest.raises(LexiconUnavailableError, match=r"CERTIFICATE_VERIFY_FAILED.*set GENEPIN_ES_CA_FILE"):
            ask(url)
        monkeypatch.setenv("GENEPIN_ES_CA_FILE", str(tmp_path / "ca.pem"))
        with pytest.raises(LexiconError, match="cannot read certificates"):
            ask(url)
        authority.cert_pem.write_to_path(tmp_path / "ca.pem")
        assert ask(url) == {"fine": True}
