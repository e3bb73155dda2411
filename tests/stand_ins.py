"""Small HTTP servers on loopback that stand in for a faulty search server, Elasticsearch, Kibana or NCBI."""

import json
import threading
from contextlib import contextmanager, suppress
from email.message import Message
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple


class Request(NamedTuple):
    method: str
    target: str
    headers: Message
    body: bytes


class Reply(NamedTuple):
    """A body that is not bytes is sent as JSON."""

    body: object = b""
    status: int = 200
    headers: dict | None = None


@contextmanager
def serving(answer, tls=None):
    """Yield the URL of a server that replies with `answer(request)`. If that is None, it hangs up."""

    class Handler(BaseHTTPRequestHandler):
        def reply(self):
            body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
            if (reply := answer(Request(self.command, self.path, self.headers, body))) is None:
                return
            body = reply.body if isinstance(reply.body, bytes) else json.dumps(reply.body).encode()
            headers = {"Content-Type": "application/json", "Content-Length": len(body)} | (reply.headers or {})
            with suppress(ConnectionError):
                self.send_response(reply.status)
                for name, value in headers.items():
                    self.send_header(name, str(value))
                self.end_headers()
                self.wfile.write(b"" if self.command == "HEAD" else body)

        do_GET = do_HEAD = do_PUT = do_POST = do_DELETE = reply

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        if tls:
            server.socket = tls.wrap_socket(server.socket, server_side=True)
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield f"{'https' if tls else 'http'}://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()


def forward(server, request):
    """The real server's reply."""
    content_type = "application/x-ndjson" if "ndjson" in request.headers.get("Content-Type", "") else "application/json"
    reply = server.request(request.method, request.target, content=request.body, headers={"Content-Type": content_type})
    return Reply(reply.json(), reply.status_code)


def as_elasticsearch(answer, version="8.19.20"):
    """The same replies, with the greeting and the header by which a client knows Elasticsearch."""

    def reply(request):
        given = Reply({"version": {"number": version}}) if request.target == "/" else answer(request)
        return given and given._replace(headers={"X-Elastic-Product": "Elasticsearch", **(given.headers or {})})

    return reply
