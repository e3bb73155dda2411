"""Each build is an index of its own, a generation. The name that users give is an alias, moved once that is whole."""

import logging
import re
import secrets
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import UTC, datetime, timedelta
from typing import NamedTuple

from es_mappings.mappings import index_body
from indexer.lexicon import LexiconError
from indexer.server.connection import Connection, Json

# A draft cannot be told from one that a killed build left, until it is older than any build.
ABANDONED_AFTER = timedelta(days=2)
_STAMP = "%Y%m%d-%H%M%S"
_log = logging.getLogger(__name__)


class Draft(NamedTuple):
    """A generation that readers cannot see yet, and the alias through which it is written."""

    name: str
    alias: str


@contextmanager
def new_generation(connection: Connection, *, shards: int = 1, copy_of: str | None = None) -> Iterator[Draft]:
    """Readers get the draft when the block ends. After an error it is deleted, and they keep what they had."""
    name = connection.address.name
    _current(connection)
    index = f"{name}-{_suffix()}"
    draft = Draft(index, f"{index}-draft")
    try:
        if copy_of:
            create_index(connection, *draft, {"settings": {"index.blocks.write": False}}, f"/{copy_of}/_clone/{index}")
        else:
            create_index(connection, *draft, index_body(shards))
        yield draft
        connection.request("PUT", f"/{index}/_settings", {"index.blocks.write": True})
        previous = _publish(connection, draft, copy_of)
    except BaseException:
        with suppress(LexiconError):
            if name not in _aliases(connection).get(index, ()):
                connection.request("DELETE", f"/{index}")
        raise
    _delete_old(connection, keep={index, *previous})


def create_index(connection: Connection, index: str, alias: str, body: Json, path: str | None = None) -> None:
    try:
        connection.request("PUT", path or f"/{index}", body | {"aliases": {alias: {}}})
    except LexiconError:
        if alias not in _aliases(connection).get(index, ()):
            raise
        return  # An earlier run made it, or an attempt whose reply was lost.
    with suppress(LexiconError):  # A cluster that has no room for the replicas can still be written to.
        connection.request("GET", f"/_cluster/health/{index}", wait_for_status="green")


def merge_segments(connection: Connection, index: str) -> None:
    """Every key is sought in every segment. Merging only saves time, so a failure here fails nothing."""
    with suppress(LexiconError):
        merge = connection.request("POST", f"/{index}/_forcemerge", max_num_segments="1", wait_for_completion="false")
        while not connection.request("GET", f"/_tasks/{merge['task']}")["completed"]:
            time.sleep(0.25)
    connection.request("POST", f"/{index}/_refresh")


def _suffix() -> str:
    return f"{datetime.now(UTC):{_STAMP}}-{secrets.token_hex(3)}"


def _aliases(connection: Connection) -> dict[str, set[str]]:
    found = connection.request("GET", f"/{connection.address.name}*/_alias")
    return {index: set(body["aliases"]) for index, body in found.items()}


def _stamp_of(connection: Connection, index: str) -> str | None:
    found = re.fullmatch(re.escape(connection.address.name) + r"-(\d{8}-\d{6})-[0-9a-f]{6}", index)
    return found[1] if found else None


def _current(connection: Connection) -> list[str]:
    name = connection.address.name
    holders = [index for index, aliases in _aliases(connection).items() if name in (index, *aliases)]
    if not all(_stamp_of(connection, index) for index in holders):
        raise LexiconError(f"{name}: the server has such an index, but not genepin's; delete it or use another name")
    return holders


def _publish(connection: Connection, draft: Draft, base: str | None) -> list[str]:
    name = connection.address.name
    previous = [base] if base else _current(connection)
    # All or none of the actions happen, so an update whose base has been replaced cannot undo that.
    actions = [
        *({"remove": {"index": index, "alias": name, "must_exist": True}} for index in previous),
        {"remove": {"index": draft.name, "alias": draft.alias}},
        {"add": {"index": draft.name, "alias": name}},
    ]
    try:
        connection.request("POST", "/_aliases", {"actions": actions})
    except LexiconError:
        if (current := _current(connection)) == previous:
            raise
        if current != [draft.name]:
            raise LexiconError(f"{name}: another build or update finished first; run this one again") from None
    return previous


def _delete_old(connection: Connection, keep: set[str]) -> None:
    """The generation before this one stays, for the runs that are reading it. So does one with an alias of a user's."""
    abandoned = f"{datetime.now(UTC) - ABANDONED_AFTER:{_STAMP}}"
    try:
        for index, aliases in sorted(_aliases(connection).items()):
            if index in keep or not (stamp := _stamp_of(connection, index)):
                continue
            is_draft = aliases == {f"{index}-draft"}
            if not aliases or (is_draft and stamp < abandoned):
                connection.request("DELETE", f"/{index}", ignore_unavailable="true")
            elif is_draft:
                _log.warning("%s is the draft of another build; if that was killed, you may delete it", index)
    except LexiconError as error:
        _log.warning("the new index is in use, but older ones could not be deleted: %s", error)
