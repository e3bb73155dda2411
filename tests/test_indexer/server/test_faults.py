"""Faults of a real server, or of a proxy in front of it. Each ends in the right answer or a clear error."""

import json
from contextlib import closing
from datetime import UTC, datetime

import pytest

from indexer.lexicon import LexiconError, LexiconUnavailableError
from indexer.server import lexicon as reading
from indexer.server.indexing import build_index, update_index
from indexer.server.lexicon import ServerLexicon
from tests.gene_files import gene_info, gene_row
from tests.lexicon_contract import HUMAN, answers, find, newer_human
from tests.stand_ins import Reply, forward, serving

pytestmark = pytest.mark.usefixtures("small_taxonomy")

QUEUE_FULL = {"status": 429, "error": {"type": "rejected_execution_exception", "reason": "the queue is full"}}


def answers_at(url):
    with closing(ServerLexicon(url)) as lexicon:
        return answers(lexicon)


def indices(server, name):
    return {index: list(body["aliases"]) for index, body in server.get(f"/{name}*/_alias").json().items()}


def once_when(step, action):
    """A progress callback that acts in the middle of a build."""
    waiting = [action]
    return lambda now, *_: now == step and waiting and waiting.pop()()


def withholding(server, outcome_of):
    """A proxy that does not pass on the bulk items for which `outcome_of(id)` gives an outcome of its own."""

    def answer(request):
        if "_bulk" not in request.target:
            return forward(server, request)
        lines = request.body.splitlines(keepends=True)
        items = list(zip(lines[::2], lines[1::2], strict=True))
        outcomes = [outcome_of(json.loads(action)["index"]["_id"]) for action, _ in items]
        body = b"".join(b"".join(item) for item, outcome in zip(items, outcomes, strict=True) if not outcome)
        real = iter(forward(server, request._replace(body=body)).body["items"] if body else ())
        return Reply({"items": [{"index": outcome} if outcome else next(real) for outcome in outcomes]})

    return serving(answer)


@pytest.fixture(scope="module")
def right(server_url, sample_index):
    return answers_at(f"{server_url}/{sample_index}")


def test_rejected_items_are_sent_again(server, new_index_name, sample, right):
    rejections = {"g3552": 2, "n5743.1": 1, "o3552": 1, "r900": 1, "finfo": 1}

    def outcome_of(item):
        rejections[item] = rejections.get(item, 0) - 1
        return QUEUE_FULL if rejections[item] >= 0 else None

    with withholding(server, outcome_of) as proxy:
        build_index(url := f"{proxy}/{new_index_name()}", sample)
        assert answers_at(url) == right
    assert set(rejections.values()) == {-1}


@pytest.mark.parametrize(
    ("item", "outcome", "cause"),
    [
        ("n3552.1", QUEUE_FULL, "keeps rejecting 1 documents: rejected_execution_exception"),
        ("n3552.1", {"status": 400, "error": {"type": "mapper_parsing_exception"}}, "refused a document"),
        ("n3552.1", {"status": 201}, r"holds \d+ new name documents instead of \d+; nothing was changed"),
        ("o3552", {"status": 201}, "holds 1 new orthologs documents instead of 2"),
    ],
)
def test_a_document_that_does_not_arrive_stops_the_build(
    server, new_index_name, sample, no_pauses, item, outcome, cause
):
    with withholding(server, {item: outcome}.get) as proxy, pytest.raises(LexiconError, match=cause):
        build_index(f"{proxy}/{(name := new_index_name())}", sample)
    assert indices(server, name) == {}


def test_every_write_is_safe_to_repeat_when_its_reply_is_lost(server, server_url, new_index_name, sample, right):
    seen = set()

    def answer(request):
        reply, is_new = forward(server, request), request[:2] + request[3:] not in seen
        seen.add(request[:2] + request[3:])
        return None if is_new and request.method != "GET" else reply

    with serving(answer) as proxy:
        build_index(f"{proxy}/{(name := new_index_name())}", sample[:2])
        update_index(f"{proxy}/{name}", sample[2:])
    assert answers_at(f"{server_url}/{name}") == right


def test_a_draft_that_is_deleted_is_not_made_again(server, server_url, new_index_name, sample):
    name = new_index_name()
    delete = once_when(sample[0].name, lambda: [server.delete(f"/{index}") for index in indices(server, name)])
    with pytest.raises(LexiconError, match="deleted while it was being written"):
        build_index(f"{server_url}/{name}", sample, progress=delete)
    assert indices(server, name) == {}


def test_readers_keep_their_generation_until_it_is_replaced_twice(server, server_url, new_index_name, sample, right):
    build_index(url := f"{server_url}/{(name := new_index_name())}", sample)
    midway = []
    with closing(ServerLexicon(url)) as early, closing(ServerLexicon(url)) as idle:
        build_index(url, sample[:1], progress=once_when("Taxonomy", lambda: midway.append(answers_at(url))))
        assert [*midway, answers(early)] == [right, right]
        assert answers_at(url) != right
        build_index(url, sample[:1])
        assert sorted(indices(server, name).values()) == [[], [name]]
        with pytest.raises(LexiconUnavailableError, match="replaced twice"):
            idle.genes([3552])


def test_of_two_updates_at_once_the_later_is_told_to_start_again(server_url, new_index_name, sample, tmp_path):
    build_index(url := f"{server_url}/{new_index_name()}", sample[:1])
    rival = once_when("Taxonomy", lambda: update_index(url, [newer_human(tmp_path)]))
    with pytest.raises(LexiconError, match="another build or update finished first"):
        update_index(url, sample[1:2], progress=rival)
    assert answers_at(url)["taxa"] == {HUMAN: 5}


def test_only_abandoned_drafts_are_deleted(server, server_url, new_index_name, sample, caplog):
    name = new_index_name()
    old, recent = f"{name}-20200101-000000-aaaaaa", f"{name}-{datetime.now(UTC):%Y%m%d-%H%M%S}-bbbbbb"
    kept = {recent: f"{recent}-draft", f"{name}-20200101-000000-cccccc": f"{name}-frozen", f"{name}-x": f"{name}-y"}
    for index, alias in (kept | {old: f"{old}-draft"}).items():
        server.put(f"/{index}", json={"aliases": {alias: {}}}).raise_for_status()
    build_index(f"{server_url}/{name}", sample[:1])
    assert {index for index, aliases in indices(server, name).items() if aliases != [name]} == set(kept)
    assert f"{recent} is the draft of another build" in caplog.text


def test_a_generation_with_an_alias_of_the_users_stays_and_can_be_read(
    server, server_url, new_index_name, sample, right
):
    build_index(url := f"{server_url}/{(name := new_index_name())}", sample)
    [generation] = indices(server, name)
    server.put(f"/{generation}/_alias/{name}-frozen").raise_for_status()
    for _ in range(2):
        build_index(url, sample[:1])
    assert answers_at(f"{url}-frozen") == right


def test_an_index_of_someone_else_is_left_alone(server, server_url, new_index_name, sample):
    server.put(f"/{(name := new_index_name())}").raise_for_status()
    with pytest.raises(LexiconError, match="not genepin's"):
        build_index(f"{server_url}/{name}", sample)
    with pytest.raises(LexiconError, match="not a genepin index"):
        ServerLexicon(f"{server_url}/{name}")
    assert indices(server, name) == {name: []}


def test_an_index_of_a_later_format(server, server_url, new_index_name):
    server.put(f"/{(name := new_index_name())}/_doc/finfo?refresh=true", json={"format_version": 99})
    with pytest.raises(LexiconError, match="has format 99"):
        ServerLexicon(f"{server_url}/{name}")


@pytest.mark.parametrize(
    "fault",
    [
        QUEUE_FULL,
        {"hits": {"hits": []}, "timed_out": True, "_shards": {"total": 1, "successful": 1, "failed": 0}},
        {"hits": {"hits": []}, "timed_out": False, "_shards": {"total": 2, "successful": 1, "failed": 0}},
    ],
)
def test_a_search_that_fails_inside_a_200(server, sample_index, right, no_pauses, fault):
    faults = []

    def answer(request):
        reply = forward(server, request)
        if faults:
            reply.body["responses"][-1] = faults.pop()
        return reply

    with serving(answer) as proxy, closing(ServerLexicon(f"{proxy}/{sample_index}")) as lexicon:
        faults += [fault] * 2
        assert answers(lexicon) == right
        faults += [fault] * 100
        with pytest.raises(LexiconUnavailableError, match="cannot give a whole answer"):
            lexicon.search([("septin", HUMAN), ("oxidase subunit", HUMAN)])


def test_a_search_that_the_server_refuses(server, server_url, new_index_name, sample):
    build_index(url := f"{server_url}/{(name := new_index_name())}", sample[:1])
    server.put(f"/{name}/_settings", json={"max_terms_count": 1}).raise_for_status()
    with closing(ServerLexicon(url)) as lexicon, pytest.raises(LexiconError, match=r"HTTP 400.*max_terms_count"):
        lexicon.lookup(["cox2", "il1a"], [HUMAN])


def test_answers_longer_than_a_page(server_url, sample_index, right, monkeypatch):
    monkeypatch.setattr(reading, "PAGE", 2)
    assert answers_at(f"{server_url}/{sample_index}") == right


def test_names_of_any_length_and_script(server_url, new_index_name, tmp_path):
    long, odd = "é" * 40_000, "\u00adαβ İx\u200bABcd𝛼 ẞ"
    genes = gene_info(tmp_path / "odd", gene_row(HUMAN, 1, long, long, synonyms=f"A1|{odd}|{'x' * 500}|---"))
    build_index(url := f"{server_url}/{new_index_name()}", [genes])
    with closing(ServerLexicon(url)) as lexicon:
        assert lexicon.genes([1])[1].description == long
        for name in ("A1", odd, "x" * 500):
            assert find(lexicon, name) == [(1, "synonym")]
            assert [hit.name for hit in lexicon.search([(name, HUMAN)])[0]] == [name]
