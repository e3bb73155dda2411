"""Abstracts and articles by their IDs, from NCBI's E-utilities and within their limits."""

import io
import os
import re
import time
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import httpx

from normaliser.errors import GenepinError
from normaliser.formats.reading import ReadOptions, read_stream
from normaliser.formats.records import Failure, Record

DEFAULT_URL = "https://eutils.ncbi.nlm.nih.gov/entrez/eutils"
# NCBI allows 3 requests a second, or 10 with a key, and may answer 429 even so.
SECONDS_APART, SECONDS_APART_WITH_KEY = 0.37, 0.11
ATTEMPTS = 4
LONGEST_WAIT = 60
TIMEOUT_SECONDS = 60

_ERROR = re.compile(rb"<ERROR>([^<]{0,300})")


class Database(NamedTuple):
    name: str
    title: str
    id_name: str
    prefix: str
    format: str
    batch: int


PUBMED = Database("pubmed", "PubMed", "PMID", "", "pubmed-xml", 200)
PMC = Database("pmc", "PubMed Central", "PMC ID", "PMC", "jats", 20)


def parse_ids(values: Iterable[str], database: Database) -> list[str]:
    """Each value may be a list, with commas or spaces. An ID that is repeated is fetched once."""
    ids = []
    for value in values:
        for word in re.sub(r"(?i)PMC?ID:?|[,;]", " ", value).split():
            if not (found := re.fullmatch(rf"(?i)(?:{database.prefix})?0*([1-9][0-9]*)", word)):
                raise GenepinError(f"{word!r} is not a {database.id_name}")
            ids.append(database.prefix + found[1])
    return list(dict.fromkeys(ids))


class EUtilities:
    """The address, key and e-mail come from GENEPIN_EUTILS_URL, NCBI_API_KEY and NCBI_EMAIL."""

    def __init__(self) -> None:
        self._url = (os.environ.get("GENEPIN_EUTILS_URL") or DEFAULT_URL).rstrip("/") + "/efetch.fcgi"
        given = {"api_key": os.environ.get("NCBI_API_KEY"), "email": os.environ.get("NCBI_EMAIL")}
        self._sender = {"tool": "genepin"} | {name: value for name, value in given.items() if value}
        self._interval = SECONDS_APART_WITH_KEY if "api_key" in self._sender else SECONDS_APART
        self._not_before = 0.0

    def fetch(self, ids: list[str], database: Database) -> Iterator[Record]:
        """A record for each ID, in the order asked. NCBI leaves unknown IDs out silently: each is a failure."""
        for start in range(0, len(ids), database.batch):
            batch = ids[start : start + database.batch]
            numbers = ",".join(identifier.removeprefix(database.prefix) for identifier in batch)
            body = self._post({"db": database.name, "id": numbers, "retmode": "xml"})
            received = {
                database.prefix + record.id.removeprefix(database.prefix) if record.id else "": record
                for record in read_stream(io.BytesIO(body), database.title, ReadOptions(database.format))
            }
            missing = "no record has this ID"
            if error := _ERROR.search(body):
                missing = self._without_key(f"NCBI says: {error[1].decode(errors='replace').strip()}")
            elif isinstance(fault := received.get(""), Failure):
                missing = f"the reply cannot be read ({fault.reason})"
            yield from (received.get(each) or Failure(database.title, each, missing) for each in batch)

    def _post(self, form: dict[str, str]) -> bytes:
        for attempt in range(1, ATTEMPTS + 1):
            time.sleep(max(0.0, self._not_before - time.monotonic()))
            asked_wait = 0
            try:
                # The key goes in the body, so that it is in no address that an error or a log may show.
                reply = httpx.post(self._url, data=form | self._sender, timeout=TIMEOUT_SECONDS)
            except (httpx.HTTPError, httpx.InvalidURL) as error:
                cause = f"{str(error) or type(error).__name__}; check the network"
            else:
                self._not_before = time.monotonic() + self._interval
                # Where none of the IDs is known, the reason may come with a 400.
                if reply.is_success or (reply.status_code == 400 and _ERROR.search(reply.content)):
                    return reply.content
                cause = f"HTTP {reply.status_code} {reply.reason_phrase}"
                if reply.status_code != 429 and not reply.is_server_error:
                    cause += "; check NCBI_API_KEY" if "api_key" in self._sender else ""
                    break
                asked_wait = int(wait) if (wait := reply.headers.get("Retry-After", "")).isdecimal() else 0
            self._not_before = time.monotonic() + min(max(asked_wait, self._interval * 2**attempt), LONGEST_WAIT)
        raise GenepinError(f"cannot fetch from {self._url}: {cause}")

    def _without_key(self, message: str) -> str:
        return message.replace(self._sender["api_key"], "***") if "api_key" in self._sender else message
