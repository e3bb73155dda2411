import socket

import pytest
from fastapi.testclient import TestClient

from normaliser.cli import main
from normaliser.web import limits, listening
from normaliser.web.app import create_app
from normaliser.web.service import Service

TOKEN = "a-token-for-these-tests"
JSON = {"Content-Type": "application/json"}


class BindingAskedError(Exception):
    pass


@pytest.fixture
def serve(monkeypatch, capsys):
    """Runs the command with no way to listen, so that even a broken guard opens no socket. Gives its last words."""

    def refuse(host, _port):
        raise BindingAskedError(host)

    def run(host, token=""):
        monkeypatch.setenv("GENEPIN_TOKEN", token)
        with pytest.raises(SystemExit, match="1"):
            main(["serve", *(["--host", host] if host is not None else [])])
        [line] = capsys.readouterr().err.splitlines()
        return line

    monkeypatch.setattr(listening, "_bind", refuse)
    return run


@pytest.mark.parametrize("host", ["0.0.0.0", "::", "", "0", "192.0.2.1", "genes.example", "localhost.example"])
def test_beyond_loopback_needs_a_token(serve, host):
    assert "needs a token" in serve(host)
    with pytest.raises(BindingAskedError):
        serve(host, TOKEN)


@pytest.mark.parametrize("host", [None, "localhost", "::1", "127.0.0.2"])
def test_loopback_needs_none_and_is_the_default(serve, host):
    with pytest.raises(BindingAskedError, match=host or "127.0.0.1"):
        serve(host)


@pytest.mark.parametrize("token", ["secret", "sixteen letters with spaces", "é" * 20])
def test_a_weak_token_is_refused_and_not_repeated(serve, token):
    line = serve("127.0.0.1", token)
    assert "16 or more" in line and token not in line


def test_a_taken_port_gets_one_line(capsys):
    with socket.create_server(("127.0.0.1", 0)) as taken, pytest.raises(SystemExit, match="1"):
        main(["serve", "--port", str(taken.getsockname()[1])])
    assert capsys.readouterr().err.endswith("Address already in use; choose another with --port\n")


@pytest.mark.parametrize("flag", ["--index", "--models", "--method"])
def test_what_cannot_be_opened_stops_the_command(capsys, normaliser, flag):
    with pytest.raises(SystemExit, match="1"):
        main(["serve", "--port", "0", flag, "absent"])
    [line] = capsys.readouterr().err.splitlines()
    assert "absent" in line


@pytest.fixture(scope="module")
def guarded(normaliser):
    """The application itself, with no socket, addressed by a name that is not loopback's."""
    return TestClient(create_app(Service(), TOKEN))


@pytest.mark.parametrize("header", [None, "Bearer", f"Bearer {TOKEN}x", f"Basic {TOKEN}", "Bearer é".encode()])
def test_every_route_with_data_needs_the_token(guarded, header):
    routes = [(method, path) for path, methods in guarded.app.openapi()["paths"].items() for method in methods]
    routes += [("get", "/review/settings"), ("post", "/review/open"), ("post", "/review/export")]
    headers = {"Authorization": header} if header else {}
    let_in = [path for method, path in routes if guarded.request(method, path, headers=headers).status_code != 401]
    assert let_in == ["/api/health"]


def test_the_token_lets_in_and_the_page_needs_none(guarded):
    assert guarded.get("/api/genes/3552", headers={"Authorization": f"bearer {TOKEN}"}).json()["symbol"] == "IL1A"
    assert {guarded.get(path).status_code for path in ("/", "/static/main.js", "/api/health")} == {200}
    assert guarded.get("/openapi.json").json()["security"] == [{"token": []}]


@pytest.mark.parametrize(
    ("host", "status"),
    [("localhost:1", 200), ("[::1]:8000", 200), ("127.0.0.1", 200), ("genes.example", 403), ("127.0.0.1.example", 403)],
)
def test_with_no_token_only_loopback_names_are_answered(service, host, status):
    assert service.get("/api/health", headers={"Host": host}).status_code == status


@pytest.mark.parametrize("kind", ["text/plain", "application/x-www-form-urlencoded", None])
def test_what_a_form_could_post_is_refused(service, kind):
    reply = service.post("/api/annotate", content='{"text": "p53"}', headers={"Content-Type": kind} if kind else {})
    assert reply.status_code == 415
    assert "Content-Type: application/json" in reply.json()["error"]


def test_a_large_body_is_refused_whether_declared_or_streamed(service):
    fitting = b'{"text": "p53"}'.ljust(limits.BODY_BYTES)
    assert service.post("/api/annotate", content=fitting, headers=JSON).status_code == 200
    for content in (fitting + b" ", iter([fitting, b" "])):
        reply = service.post("/api/annotate", content=content, headers=JSON)
        assert (reply.status_code, reply.json()) == (413, {"error": "the request is larger than the limit of 10 MB"})


def test_the_page_may_load_nothing_from_elsewhere(service):
    rules = service.get("/").headers["Content-Security-Policy"].split("; ")
    assert "default-src 'none'" in rules
    assert {rule.split(" ", 1)[1] for rule in rules} == {"'none'", "'self'"}
