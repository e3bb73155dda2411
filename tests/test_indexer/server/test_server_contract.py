"""The back ends' contract, with opensearch-py on a real server and with the elasticsearch client on its replies."""

import json
import threading
from collections import defaultdict, deque
from contextlib import suppress
from urllib.parse import parse_qsl, unquote

import pytest

from indexer.lexicon import LexiconError
from indexer.server import generations
from indexer.server.indexing import build_index, update_index
from indexer.server.lexicon import ServerLexicon
from tests.lexicon_contract import BackEnd, LexiconContract
from tests.stand_ins import Reply, as_elasticsearch, forward, serving


class TestOpenSearch(LexiconContract):
    @pytest.fixture(scope="class")
    @classmethod
    def back_end(cls, server_url, new_index_name):
        return BackEnd(build_index, update_index, ServerLexicon, lambda: f"{server_url}/{new_index_name()}")


class Tape:
    """Each call runs twice. The elasticsearch client must repeat opensearch-py's requests, and gets their replies."""

    def __init__(self, server):
        self._server, self._turn = server, threading.Lock()
        self._replies, self._unexpected = defaultdict(deque), []

    def record(self, request):
        reply = forward(self._server, request)
        if request.target != "/":
            self._replies[self._meaning(request)].append(reply)
        return reply

    def replay(self, request):
        is_official = request.headers["User-Agent"].startswith("elasticsearch-py/")
        if is_official and "compatible-with=8" in request.headers["Accept"] and self._replies[self._meaning(request)]:
            return self._replies[self._meaning(request)].popleft()
        self._unexpected.append(request)
        return Reply(status=400)

    def twice(self, recorded, replayed):
        with self._turn, pytest.MonkeyPatch.context() as patch:
            patch.setattr(generations, "_suffix", lambda suffix=generations._suffix(): suffix)  # noqa: B008
            with suppress(LexiconError):
                recorded()
            try:
                return replayed()
            finally:
                assert not self._unexpected
                assert not any(self._replies.values())

    @staticmethod
    def _meaning(request):
        path, _, query = request.target.partition("?")
        lines = tuple(json.dumps(json.loads(line)) for line in request.body.splitlines())
        return request.method, unquote(path), frozenset(parse_qsl(query)), lines


class TapedLexicon:
    def __init__(self, tape, urls):
        self._tape, self._both = tape, []
        tape.twice(*(lambda url=url: self._both.append(ServerLexicon(url)) for url in urls))

    def __getattr__(self, method):
        return lambda *given: self._tape.twice(*(lambda one=one: getattr(one, method)(*given) for one in self._both))


class TestElasticsearchClient(LexiconContract):
    @pytest.fixture(scope="class")
    @classmethod
    def back_end(cls, server, new_index_name):
        tape = Tape(server)
        with serving(tape.record) as recorder, serving(as_elasticsearch(tape.replay)) as player:

            def urls(name):
                return f"{recorder}/{name}", f"{player}/{name}"

            def taped(write):
                return lambda name, files: tape.twice(*(lambda url=url: write(url, files) for url in urls(name)))

            yield BackEnd(
                taped(build_index), taped(update_index), lambda name: TapedLexicon(tape, urls(name)), new_index_name
            )
