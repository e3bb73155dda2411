"""What goes into an index, as streams that any back end can write. Memory does not grow with the number of genes.

A back end drains `records()`, then `orthologs()` and `retirements()`, and last stores `taxonomy()` and `info()`.
For an update, `base` is the old index. The new one starts as its copy, less the genes of `replaced_taxa` (known once
the records are drained), and whatever is streamed overwrites what the copy holds for that Gene ID.
"""

import hashlib
import logging
import os
import sqlite3
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import Self, TypeVar

from indexer import ncbi
from indexer.entries import FORMAT_VERSION
from indexer.files import Kind, SourceFile
from indexer.lexicon import IndexInfo, Lexicon, LexiconError, Ortholog, Retirement, Source
from indexer.progress import Progress, silent
from indexer.records import Record, cap_common_names, make_record
from indexer.side_tables import SideTables
from indexer.starter import TAXONOMY_FILES, starter_sources
from indexer.synonyms import read_synonyms
from species.sources import build_taxonomy
from species.taxonomy import Taxonomy, TaxonomyError

BATCH = 500
_SYMBOL_COLUMNS = ("authority_symbol", "symbol")
_T = TypeVar("_T")
_log = logging.getLogger(__name__)


class Contents:
    def __init__(
        self,
        files: Sequence[str | os.PathLike[str]],
        *,
        starter: bool = False,
        base: Lexicon | None = None,
        progress: Progress = silent,
    ) -> None:
        self._sources = (starter_sources() if starter else []) + [SourceFile.recognise(file) for file in files]
        if base is None and not self._of_kind("gene_info"):
            raise LexiconError("an index needs genes: give a gene_info file, or --starter")
        self._base, self._progress = base, progress
        self._old = base.info() if base else IndexInfo(FORMAT_VERSION, {}, 0, {}, (), "")
        self.replaced_taxa: set[int] = set()
        self._genes = Counter(self._old.genes)
        self._dates = dict(self._old.dates)
        self._earlier_dates = dict(self._old.dates)
        self._earlier_genes = Counter(self._old.genes)
        self._side = SideTables()

    def records(self) -> Iterator[Record]:
        """Every gene that is new or changed, once."""
        self._read_side_files()
        # The last source that holds a taxon supplies it, so reading backwards needs one pass.
        for source in reversed(self._of_kind("gene_info")):
            for rows in batches(cap_common_names(self._rows_of_new_taxa(source))):
                yield from self._new_records(rows)
        if self._base:
            yield from self._amended_records(self._base)
        self._genes = +self._genes
        self._check_synonyms()
        self._warn_of_shrunken_taxa()

    def orthologs(self) -> Iterator[tuple[int, list[Ortholog]]]:
        """Each gene's whole list, sorted, of the orthologues between indexed taxa. Sources add to each other."""
        for source in self._of_kind("gene_orthologs"):
            self._side.add_orthologs(
                link
                for tax_id, gene_id, other_tax_id, other_id in ncbi.read_orthologs(source, self._progress)
                if tax_id in self._genes and other_tax_id in self._genes
                for link in ((gene_id, other_tax_id, other_id), (other_id, tax_id, gene_id))
            )
        for batch in batches(self._side.orthologs()):
            old = self._base.orthologs([gene_id for gene_id, _ in batch]) if self._base else {}
            for gene_id, others in batch:
                yield gene_id, sorted({*others, *old[gene_id]}) if gene_id in old else others

    def retirements(self) -> Iterator[Retirement]:
        """Those of the indexed taxa. Where a Gene ID comes twice, the later counts."""
        for source in self._of_kind("gene_history"):
            yield from (row for row in ncbi.read_history(source, self._progress) if row.tax_id in self._genes)

    def taxonomy(self) -> Taxonomy:
        paths = [source.path for source in self._of_kind("taxa") if source.path not in TAXONOMY_FILES]
        self._progress("Taxonomy", 0, 1)
        try:
            if self._base:
                return build_taxonomy(paths, self._genes, self._base.taxonomy())
            return build_taxonomy([*TAXONOMY_FILES, *paths], self._genes)
        except TaxonomyError as error:
            raise LexiconError(str(error)) from error

    def info(self, names: int) -> IndexInfo:
        """`names` is the number of entries that the back end counts in the finished index."""
        fingerprint = self._old.fingerprint
        for source in self._sources:
            fingerprint = hashlib.sha256(f"{FORMAT_VERSION} {fingerprint} {source.digest()}".encode()).hexdigest()[:16]
        sources = (*self._old.sources, *(Source(source.name, source.date) for source in self._sources))
        genes = dict(sorted(self._genes.items()))
        dates = {tax_id: self._dates.get(tax_id, "") for tax_id in genes}
        return IndexInfo(FORMAT_VERSION, genes, names, dates, sources, fingerprint)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        self._side.close()
        if isinstance(error, sqlite3.DatabaseError):
            raise LexiconError(
                f"cannot write the index or its temporary files ({error}); nothing was changed. "
                "SQLITE_TMPDIR chooses the folder for temporary files"
            ) from error

    def _of_kind(self, kind: Kind) -> list[SourceFile]:
        return [source for source in self._sources if source.kind == kind]

    def _read_side_files(self) -> None:
        for number, source in enumerate(self._sources):
            if source.kind == "gene2pubmed":
                self._side.add_papers(ncbi.read_gene2pubmed(source, self._progress), number)
            elif source.kind == "publications":
                self._side.add_papers(ncbi.read_publications(source, self._progress), number)
            elif source.kind == "previous_symbols":
                self._side.add_names(ncbi.read_previous_symbols(source, self._progress), "previous_symbol")
            elif source.kind == "synonyms":
                self._side.add_names(((row.gene_id, row.name) for row in read_synonyms(source)), "user")
        for source in self._of_kind("gene_info")[:-1]:
            self._side.add_earlier_symbols(self._symbols_of(source))

    def _symbols_of(self, source: SourceFile) -> Iterator[tuple[int, str]]:
        genes: Counter[int] = Counter()
        for tax_id, gene_id, symbols, date in ncbi.read_symbols(source, self._progress):
            genes[tax_id] += 1
            self._earlier_dates[tax_id] = max(self._earlier_dates.get(tax_id, ""), date)
            for symbol in symbols:
                yield gene_id, symbol
        self._earlier_genes |= genes

    def _rows_of_new_taxa(self, source: SourceFile) -> Iterator[ncbi.GeneRow]:
        supplied, row = frozenset(self.replaced_taxa), None
        for row in ncbi.read_gene_info(source, self._progress):
            if (tax_id := row.gene.tax_id) in supplied:
                continue
            if tax_id not in self.replaced_taxa:
                self.replaced_taxa.add(tax_id)
                self._genes[tax_id], self._dates[tax_id] = 0, ""
            self._dates[tax_id] = max(self._dates[tax_id], row.date)
            yield row
        if row is None:
            raise LexiconError(f"{source.path}: holds no genes")

    def _new_records(self, rows: list[ncbi.GeneRow]) -> Iterator[Record]:
        gene_ids = self._side.claim([row.gene.gene_id for row in rows])
        papers, added = self._side.papers(gene_ids), self._side.added_names(gene_ids)
        symbols: defaultdict[int, list[str]] = defaultdict(list)
        for gene_id, symbol in self._side.earlier_symbols(gene_ids):
            symbols[gene_id].append(symbol)
        if self._base:
            for old in self._base.genes(gene_ids).values():
                papers.setdefault(old.gene_id, old.publications)
                self._genes[old.tax_id] -= old.tax_id not in self.replaced_taxa
            for gene_id, entries in self._base.names(gene_ids).items():
                symbols[gene_id] += [entry.name for entry in entries if entry.column in _SYMBOL_COLUMNS]
                added[gene_id] += [(e.name, e.column) for e in entries if e.column in ("user", "previous_symbol")]
        for gene, names, date in rows:
            if gene.gene_id in gene_ids:
                gene_ids.remove(gene.gene_id)
                self._genes[gene.tax_id] += 1
                # A symbol from the replaced data is a former one only if this row is the newer of the two.
                column = "previous_symbol" if date > self._earlier_dates.get(gene.tax_id, "") else "symbol"
                more = added[gene.gene_id]
                more += [(symbol, column) for symbol in symbols[gene.gene_id]]
                yield make_record(gene, names, more, papers.get(gene.gene_id, 0))

    def _amended_records(self, base: Lexicon) -> Iterator[Record]:
        """The genes that stay, but to which a side file adds something."""
        for batch in batches(self._side.mentioned_genes()):
            genes = [g for g in base.genes(self._side.unwritten(batch)).values() if g.tax_id not in self.replaced_taxa]
            gene_ids = [gene.gene_id for gene in genes]
            papers, added, entries = self._side.papers(gene_ids), self._side.added_names(gene_ids), base.names(gene_ids)
            for gene in genes:
                old = entries.get(gene.gene_id, [])
                more = added[gene.gene_id] + [(entry.name, entry.column) for entry in old]
                record = make_record(gene, {}, more, papers.get(gene.gene_id, gene.publications))
                if record != (gene, old):
                    yield record

    def _check_synonyms(self) -> None:
        for source in self._of_kind("synonyms"):
            for rows in batches(read_synonyms(source)):
                absent = self._absent([row.gene_id for row in rows])
                if row := next((row for row in rows if row.gene_id in absent), None):
                    raise source.fault(row.line, f"gene {row.gene_id} is not in the index; add its species' gene_info")
        old = self._base.user_names() if self._base else []
        absent = self._absent([entry.gene_id for entry in old])
        for entry in old:
            if entry.gene_id in absent:
                _log.warning("your synonym %r is dropped: the new data lack gene %d", entry.name, entry.gene_id)

    def _warn_of_shrunken_taxa(self) -> None:
        """A file of a few genes, such as NCBI's Organelles, replaces a whole genome like any other."""
        earlier = self._earlier_genes
        if shrunken := [tax_id for tax_id in sorted(self.replaced_taxa) if self._genes[tax_id] < earlier[tax_id] / 2]:
            largest = sorted(shrunken, key=lambda tax_id: -earlier[tax_id])[:3]
            counts = ", ".join(f"TaxID {t} from {earlier[t]:,} genes to {self._genes[t]:,}" for t in largest)
            _log.warning("a later file replaces all the genes of its taxa, which cut %s", counts)

    def _absent(self, gene_ids: list[int]) -> set[int]:
        unwritten = self._side.unwritten(gene_ids)
        old = self._base.genes(unwritten).values() if self._base else ()
        return unwritten - {gene.gene_id for gene in old if gene.tax_id not in self.replaced_taxa}


def batches(items: Iterable[_T]) -> Iterator[list[_T]]:
    rest = iter(items)
    while batch := list(islice(rest, BATCH)):
        yield batch
