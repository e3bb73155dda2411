"""What a request must satisfy before its body is parsed: the host, the token, the type and the size."""

import ipaddress
import re
from hmac import compare_digest

from starlette.datastructures import Headers, MutableHeaders
from starlette.exceptions import HTTPException
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from normaliser.errors import GenepinError
from normaliser.web import limits
from normaliser.web.errors import error_reply

SHORTEST_TOKEN = 16
_MAKE_TOKEN = 'export GENEPIN_TOKEN="$(openssl rand -hex 24)"'
_NEEDS_TOKEN = re.compile(r"/(?:api/(?!health$)|review/)")
_HOST = re.compile(r"\[(.*)\](?::\d*)?|([^:]*)(?::\d*)?")
_REPLY_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
    "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
    "Cache-Control": "no-cache",
}


def is_loopback(host: str) -> bool:
    """No name is looked up: one that means loopback today may mean another address tomorrow."""
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"


def check_token(host: str, token: str) -> None:
    if not (token or is_loopback(host)):
        raise GenepinError(f"listening on {host or 'every address'}, beyond loopback, needs a token: {_MAKE_TOKEN}")
    if token and not re.fullmatch(rf"[!-~]{{{SHORTEST_TOKEN},}}", token):
        raise GenepinError(
            f"GENEPIN_TOKEN must have {SHORTEST_TOKEN} or more ASCII characters and no spaces: {_MAKE_TOKEN}"
        )


class Guard:
    """ASGI middleware."""

    def __init__(self, app: ASGIApp, token: str) -> None:
        self._app, self._token = app, token

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        limit = limits.REVIEW_BODY_BYTES if scope["path"].startswith("/review/") else limits.BODY_BYTES
        headers, received = Headers(scope=scope), 0

        async def checked_receive() -> Message:
            nonlocal received
            # A page of another site can post a form without the browser asking us first, but it cannot post JSON.
            if headers.get("content-type", "").partition(";")[0].strip().lower() != "application/json":
                raise HTTPException(415, "send JSON, with the header 'Content-Type: application/json'")
            if int(headers.get("content-length", 0)) <= limit:
                message = await receive()
                received += len(message.get("body", b""))
                if received <= limit:
                    return message
            raise HTTPException(413, f"the request is larger than the limit of {limit // 10**6} MB")

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_REPLY_HEADERS)
            await send(message)

        refusal = self._refusal(scope["path"], headers)
        await (refusal or self._app)(
            scope, checked_receive if scope["method"] == "POST" else receive, send_with_headers
        )

    def _refusal(self, path: str, headers: Headers) -> Response | None:
        if not self._token:
            # Otherwise a site could point its own name at this machine, and read the replies (DNS rebinding).
            host = _HOST.fullmatch(headers.get("host", ""))
            if not (host and is_loopback(host[1] or host[2] or "")):
                return error_reply(403, "with no GENEPIN_TOKEN, the service answers only as localhost or 127.0.0.1")
        elif _NEEDS_TOKEN.match(path):
            scheme, _, given = headers.get("authorization", "").partition(" ")
            if scheme.lower() != "bearer" or not compare_digest(given.strip().encode(), self._token.encode()):
                problem = "the token is wrong" if given else "send the token as 'Authorization: Bearer TOKEN'"
                return error_reply(401, problem, {"WWW-Authenticate": "Bearer"})
        return None
