"""The index, beside a lexicon on its server, that holds the logged hits."""

from collections.abc import Iterator
from contextlib import closing, contextmanager

from es_mappings.mappings import HITS_FORMAT_VERSION, hits_alias, hits_body
from indexer.server.address import Address
from indexer.server.bulk import BulkWriter
from indexer.server.connection import Connection
from indexer.server.generations import create_index


@contextmanager
def hit_writer(url: str) -> Iterator[BulkWriter]:
    """The index is made on first use."""
    address = Address.parse(url)
    alias = hits_alias(address.name)
    with closing(Connection(address)) as connection:
        create_index(connection, f"{alias}-{HITS_FORMAT_VERSION}", alias, hits_body())
        with BulkWriter(connection, alias, threads=2) as writer:
            yield writer
        connection.request("POST", f"/{alias}/_refresh")
