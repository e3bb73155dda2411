"""Writing an index on a server. Readers see none of it until it is whole and counted."""

import base64
import os
from collections import Counter
from collections.abc import Sequence
from contextlib import closing

from elasticsearch.dsl.query import Query

from indexer.contents import Contents, batches
from indexer.lexicon import IndexInfo, LexiconError
from indexer.progress import Progress, silent
from indexer.server import layout, queries
from indexer.server.address import Address
from indexer.server.bulk import BulkWriter
from indexer.server.connection import Connection
from indexer.server.generations import Draft, merge_segments, new_generation
from indexer.server.lexicon import ServerLexicon

Files = Sequence[str | os.PathLike[str]]

# So much of NCBI's compressed files makes a shard of about 10 GB.
SOURCE_BYTES_A_SHARD = 500_000_000
DELETIONS_A_REQUEST = 20_000


def build_index(url: str, files: Files, *, starter: bool = False, progress: Progress = silent) -> IndexInfo:
    """A later gene_info file replaces the genes of the taxa that it holds."""
    with closing(Connection(Address.parse(url))) as server, Contents(files, starter=starter, progress=progress) as new:
        packed = sum(os.path.getsize(file) / (1 if os.fspath(file).endswith(".gz") else 6) for file in files)
        with new_generation(server, shards=1 + int(packed / SOURCE_BYTES_A_SHARD)) as draft:
            info = _Edition(server, draft, 0).write(new)
            progress("Merging segments", 0, 1)
            merge_segments(server, draft.name)
            return info


def update_index(url: str, files: Files, *, progress: Progress = silent) -> IndexInfo:
    """Replace the taxa that the files hold, add what else they say, and keep the rest."""
    with (
        closing(ServerLexicon(url)) as base,
        closing(Connection(Address.parse(url))) as server,
        Contents(files, base=base, progress=progress) as new,
        new_generation(server, copy_of=base.generation) as draft,
    ):
        return _Edition(server, draft, len(base.info().sources)).write(new)


class _Edition:
    """What one build or update writes. Its documents carry its number, which is 0 for a build and grows after."""

    def __init__(self, server: Connection, draft: Draft, number: int) -> None:
        self._server, self._draft, self._number = server, draft, number

    def write(self, contents: Contents) -> IndexInfo:
        sent = self._write_genes(contents)
        # One thread keeps the order, since the later of two retirements counts.
        with BulkWriter(self._server, self._draft.alias, threads=1) as writer:
            writer.add(map(layout.retired_document, contents.retirements()))
        self._refresh()
        for kind in ("gene", "name", "orthologs"):
            self._check(f"new {kind} documents", queries.all_of(kind=kind, edition=self._number), sent[kind])
        taxonomy = base64.b64encode(contents.taxonomy().to_bytes()).decode()
        info = contents.info(self._count(queries.all_of(kind="name")))
        self._check("genes", queries.all_of(kind="gene"), sum(info.genes.values()))
        facts = {"taxonomy": taxonomy, "info": info.to_json()}
        with BulkWriter(self._server, self._draft.alias) as writer:
            writer.add(layout.fact_document(name, value, self._number) for name, value in facts.items())
        self._refresh()
        self._check("new facts", queries.all_of(kind="fact", edition=self._number), len(facts))
        return info

    def _write_genes(self, contents: Contents) -> Counter[str]:
        sent: Counter[str] = Counter()
        with BulkWriter(self._server, self._draft.alias) as writer:
            for records in batches(contents.records()):
                self._delete_superseded(gene_id=[record.gene.gene_id for record in records])
                for record in records:
                    writer.add(layout.record_documents(record, self._number))
                sent.update(gene=len(records), name=sum(len(record.entries) for record in records))
            for links in batches(contents.orthologs()):
                writer.add(layout.orthologs_document(gene_id, others, self._number) for gene_id, others in links)
                sent.update(orthologs=len(links))
        for tax_ids in batches(sorted(contents.replaced_taxa)):
            self._delete_superseded(tax_id=tax_ids)
        return sent

    def _delete_superseded(self, **fields: list[int]) -> None:
        query = queries.superseded(self._number, **fields)
        while self._number and self._count(query):
            reply = self._server.request(
                "POST",
                f"/{self._draft.name}/_delete_by_query",
                {"query": query.to_dict(), "max_docs": DELETIONS_A_REQUEST},
                conflicts="proceed",
            )
            self._refresh()
            if reply["failures"] and not reply["deleted"]:
                raise LexiconError("the search server would not delete the replaced genes; nothing was changed")

    def _check(self, what: str, query: Query, expected: int) -> None:
        if (found := self._count(query)) != expected:
            raise LexiconError(f"the search server holds {found:,} {what} instead of {expected:,}; nothing was changed")

    def _count(self, query: Query) -> int:
        return int(self._server.request("POST", f"/{self._draft.name}/_count", {"query": query.to_dict()})["count"])

    def _refresh(self) -> None:
        self._server.request("POST", f"/{self._draft.name}/_refresh")
