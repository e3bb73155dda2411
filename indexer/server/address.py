"""Where a server is, from its URL, and how to be let in, from the environment."""

from __future__ import annotations

import base64
import os
import re
import ssl
from dataclasses import dataclass, field
from typing import NamedTuple

from indexer.lexicon import LexiconError

DEFAULT_NAME = "genepin"
_NODE = r"(?:[A-Za-z0-9._-]+|\[[0-9A-Fa-f:]+\])(?::[0-9]{1,5})?"
_URL = re.compile(rf"(?P<scheme>(?i:https?))://(?P<nodes>{_NODE}(?:,{_NODE})*)(?P<path>(?:/[^/?#\s]+)*)/?")
_NAME = re.compile(r"[a-z0-9][a-z0-9._-]{0,199}")


class Address(NamedTuple):
    """The base URL of each node, and the name of the index."""

    nodes: tuple[str, ...]
    name: str

    @classmethod
    def parse(cls, url: str) -> Address:
        refuse_credentials(url)
        # A URL that is not understood is not repeated, since it may hold a secret.
        if not (found := _URL.fullmatch(url.strip())):
            raise LexiconError("a server's URL looks like http://host:9200/name, or http://host1:9200,host2:9200/name")
        prefix, _, name = (found["path"] or DEFAULT_NAME).rpartition("/")
        if not _NAME.fullmatch(name):
            raise LexiconError(f"{name!r} cannot name an index: use lower-case letters, digits, '.', '_' and '-'")
        scheme = found["scheme"].lower()
        port = ":443" if scheme == "https" else ":80"
        nodes = (node if re.search(r":\d+$", node) else node + port for node in found["nodes"].split(","))
        return cls(tuple(f"{scheme}://{node}{prefix}" for node in nodes), name)

    @property
    def server(self) -> str:
        return ", ".join(self.nodes)


@dataclass(frozen=True)
class Access:
    """`timeout` is how many seconds to wait for a reply, and for a busy server to recover."""

    headers: dict[str, str] = field(repr=False)
    ca_file: str | None
    timeout: float

    @classmethod
    def from_environment(cls) -> Access:
        timeout = os.environ.get("GENEPIN_ES_TIMEOUT") or "60"
        if not re.fullmatch(r"\d+(\.\d+)?", timeout) or not float(timeout):
            raise LexiconError(f"GENEPIN_ES_TIMEOUT must be a number of seconds, not {timeout!r}")
        return cls(_authorisation(), os.environ.get("GENEPIN_ES_CA_FILE") or None, float(timeout))

    def advice(self) -> str:
        """What to say of a server that will not let us in. Its own words may quote the credentials."""
        wrong = "did not accept the credentials" if self.headers else "wants credentials"
        return f"{wrong}: set GENEPIN_ES_API_KEY, or GENEPIN_ES_USER and GENEPIN_ES_PASSWORD"

    def tls(self) -> ssl.SSLContext:
        try:
            return ssl.create_default_context(cafile=self.ca_file)
        except OSError as error:
            raise LexiconError(f"GENEPIN_ES_CA_FILE: cannot read certificates from {self.ca_file}: {error}") from None


def refuse_credentials(url: str) -> None:
    """A URL ends up in messages, manifests and the list of processes."""
    if "@" in url:
        raise LexiconError("keep credentials out of the server's URL: set GENEPIN_ES_USER and GENEPIN_ES_PASSWORD")


def _authorisation() -> dict[str, str]:
    key, user, password = (os.environ.get(f"GENEPIN_ES_{name}", "") for name in ("API_KEY", "USER", "PASSWORD"))
    if key := key.strip():
        # An HTTP library would quote a malformed header in its own error.
        if not re.fullmatch(r"[A-Za-z0-9+/_=-]+", key):
            raise LexiconError("GENEPIN_ES_API_KEY must hold the key in its encoded (Base64) form")
        return {"Authorization": f"ApiKey {key}"}
    if bool(user) != bool(password):
        raise LexiconError("set both GENEPIN_ES_USER and GENEPIN_ES_PASSWORD, or neither")
    return {"Authorization": "Basic " + base64.b64encode(f"{user}:{password}".encode()).decode()} if user else {}
