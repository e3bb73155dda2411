"""Builds a taxonomy from NCBI's dump, a table of taxa, Cellosaurus and LINNAEUS's dictionaries."""

import gzip
import re
import tarfile
import zlib
from array import array
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from io import TextIOWrapper
from itertools import groupby
from pathlib import Path

from species.taxonomy import NameClass, Rank, Taxon, TaxonName, Taxonomy, TaxonomyError

# Taxa without genes are still worth recognising: a paper on malaria is not about human genes by default. From each
# file we keep those with a common name, and this many more from its start, where the best-studied ones stand.
UNINDEXED_TAXA = 40_000
LARGEST_TAX_ID = 50_000_000
LONGEST_LINEAGE = 100
LEAST_ACRONYM_SHARE = 0.9

NAME_CLASSES: dict[str, NameClass] = {
    "scientific name": "scientific",
    "synonym": "synonym",
    "genbank synonym": "synonym",
    "equivalent name": "synonym",
    "anamorph": "synonym",
    "genbank anamorph": "synonym",
    "teleomorph": "synonym",
    "common name": "common",
    "genbank common name": "common",
    "acronym": "acronym",
    "genbank acronym": "acronym",
}
FIRST_LINES = {
    "nodes": r"\d+\t\|\t\d+\t\|\t",
    "names": r"\d+\t\|\t[^\t]+\t\|\t[^\t]*\t\|\t[a-z -]+\t\|",
    "table": r"tax_id\tparent\trank\tscientific_name\tcommon_name",
    "cell_table": r"[^\t]+\tCVCL_\w+\t",
    "cellosaurus": r"ID   \S|[\s-]*CALIPHO group",
    "linnaeus": r"#species id\t|species:ncbi:\d+\t",
}
UNNAMED = re.compile(r'\b(?:sp|cf|aff)\.|^(?:un(?:cultured|classified|identified)|environmental) |, \d{4}|["\[]')
CELL_SUFFIX = re.compile(r" cell(?:s|-?lines?)?$")
READ_ERRORS = (OSError, EOFError, UnicodeError, zlib.error, tarfile.TarError)

Row = list[str]


def is_taxonomy_source(path: Path) -> bool:
    """Whether `build_taxonomy` reads this file, judged by its first lines. Any tar archive counts as NCBI's."""
    try:
        return _format_of(path) is not None
    except TaxonomyError:
        return False


def build_taxonomy(paths: Iterable[Path], genes: Mapping[int, int], base: Taxonomy | None = None) -> Taxonomy:
    """`genes` counts the indexed genes by TaxID. A later file corrects an earlier one, and all of them `base`."""
    files = [(path, _format_of(path)) for path in paths]
    for path, layout in files:
        if layout is None:
            raise TaxonomyError(f"{path}: not an NCBI taxonomy, Cellosaurus or LINNAEUS file")
    builder = _Builder(genes, base)
    for readers in builder.passes():
        for path, layout in files:
            for member in ("nodes", "names") if layout == "taxdump" else (layout,):
                if member in readers:
                    with _rows(path, f"{member}.dmp" if layout == "taxdump" else None) as rows:
                        readers[member](rows)
    return builder.taxonomy()


def _format_of(path: Path) -> str | None:
    if path.name.endswith((".tar.gz", ".tgz", ".tar")):
        return "taxdump"
    with _rows(path) as rows:
        head = "\n".join("\t".join(row) for _, row in zip(range(3), rows, strict=False))
    return next((layout for layout, pattern in FIRST_LINES.items() if re.match(pattern, head)), None)


@contextmanager
def _rows(path: Path, member: str | None = None) -> Iterator[Iterator[Row]]:
    """The tab-separated fields of each line. A fault of the reader in the block is reported with the line."""
    number = 0

    def split(lines: Iterable[str]) -> Iterator[Row]:
        nonlocal number
        for line in lines:
            number += 1
            if line := line.rstrip().replace("\xa0", " "):
                fields = line.split("\t")
                yield [field.strip() for field in fields] if " \t" in line or "\t " in line else fields

    try:
        if member:
            with tarfile.open(path) as archive:
                entry = next((entry for entry in archive if Path(entry.name).name == member), None)
                if entry is None or (content := archive.extractfile(entry)) is None:
                    raise FileNotFoundError(f"the archive has no {member}")
                yield split(TextIOWrapper(content, encoding="utf-8-sig"))
        else:
            with (gzip.open if path.suffix == ".gz" else open)(path, "rt", encoding="utf-8-sig") as file:
                yield split(file)
    except READ_ERRORS as error:
        raise TaxonomyError(f"{path}: cannot be read ({error})") from error
    except (ValueError, IndexError) as error:
        raise TaxonomyError(f"{path}: line {number} of {member or 'the file'} is malformed ({error})") from error


def _is_stray_synonym(name: TaxonName) -> bool:
    """Most synonyms only add a strain or an author to a name that is found without them."""
    return name.name_class == "synonym" and not re.fullmatch(r"\w+ [a-z]+|.*(?:virus|phage).{0,8}", name.name)


class _Builder:
    """The whole tree is held as two flat arrays (20 MB for NCBI's), and names only for the taxa that are kept."""

    def __init__(self, genes: Mapping[int, int], base: Taxonomy | None) -> None:
        self._genes = genes
        self._parents = array("i")
        self._ranks = bytearray()
        self._scientific: dict[int, str] = {}
        self._names: set[TaxonName] = set()
        if base:
            for taxon in base.taxa():
                self._add_node(taxon.tax_id, taxon.parent, taxon.rank)
                self._scientific[taxon.tax_id] = taxon.name
            classes: tuple[NameClass, ...] = ("synonym", "common", "acronym", "cell_line")
            for name_class in classes:
                lines, tax_ids = base.names(name_class)
                self._names.update(
                    TaxonName(n, t, name_class) for n, t in zip(lines.split("\n"), tax_ids, strict=False)
                )

    def passes(self) -> list[dict[str, Callable[[Iterator[Row]], None]]]:
        """Names are chosen by their place in the tree, and cell lines refer to species by name."""
        return [
            {"nodes": lambda rows: self._read_nodes(rows, 2), "table": lambda rows: self._read_nodes(rows, 1)},
            {"names": self._read_names, "table": self._read_table_names},
            {
                "cell_table": self._read_cell_table,
                "cellosaurus": self._read_cellosaurus,
                "linnaeus": self._read_linnaeus,
            },
        ]

    def taxonomy(self) -> Taxonomy:
        taxa = []
        for tax_id, name in self._scientific.items():
            if place := self._place(tax_id):
                taxa.append(Taxon(tax_id, place[1], place[0], name))
        names = (name for name in self._names if name.name != self._scientific.get(name.tax_id))
        return Taxonomy.of(taxa, names, self._genes)

    def _add_node(self, tax_id: int, parent: int, rank: str) -> None:
        if not (0 <= tax_id <= LARGEST_TAX_ID and 0 <= parent <= LARGEST_TAX_ID):
            raise ValueError("a TaxID is out of range")
        if (missing := max(tax_id, parent) + 1 - len(self._ranks)) > 0:
            self._ranks.extend(bytes(missing))
            self._parents.frombytes(bytes(missing * self._parents.itemsize))
        self._parents[tax_id] = parent
        self._ranks[tax_id] = ord("g" if rank == "genus" else "s" if rank == "species" else "-")

    def _place(self, tax_id: int) -> tuple[Rank, int] | None:
        """The rank and parent of a `Taxon`. Families and higher taxa have none."""
        if tax_id >= len(self._ranks) or not self._ranks[tax_id]:
            return ("species", 0) if tax_id in self._genes or tax_id in self._scientific else None
        if self._ranks[tax_id] == ord("g"):
            return "genus", 0
        if self._ranks[tax_id] == ord("s"):
            return "species", self._ancestor(tax_id, "g")
        if species := self._ancestor(tax_id, "s"):
            return "strain", species
        return ("species", 0) if tax_id in self._genes else None

    def _ancestor(self, tax_id: int, rank: str) -> int:
        for _ in range(LONGEST_LINEAGE):
            tax_id = self._parents[tax_id]
            if tax_id <= 1:
                break
            if self._ranks[tax_id] == ord(rank):
                return tax_id
        return 0

    def _read_nodes(self, rows: Iterator[Row], step: int) -> None:
        for row in rows:
            if row[0] != "tax_id":
                self._add_node(int(row[0]), int(row[step]), row[2 * step].lower())

    def _read_names(self, rows: Iterator[Row]) -> None:
        self._keep(TaxonName(r[2], int(r[0]), NAME_CLASSES[r[6]]) for r in rows if r[6] in NAME_CLASSES)

    def _read_table_names(self, rows: Iterator[Row]) -> None:
        next(rows)
        classes: tuple[NameClass, ...] = ("scientific", "common")
        self._keep(TaxonName(n, int(r[0]), c) for r in rows for n, c in zip(r[3:], classes, strict=False) if n)

    def _keep(self, names: Iterator[TaxonName]) -> None:
        wanted = set(self._genes)
        for _ in ("species", "genus"):
            wanted |= {place[1] for tax_id in wanted if (place := self._place(tax_id))}
        room = UNINDEXED_TAXA
        for tax_id, group in groupby(names, key=lambda name: name.tax_id):
            rows = list(group)
            if tax_id not in wanted:
                if not (room or tax_id in self._scientific or any(row.name_class == "common" for row in rows)):
                    continue
                unnamed = any(row.name_class == "scientific" and UNNAMED.search(row.name) for row in rows)
                if unnamed or not self._place(tax_id):
                    continue
                room = max(room - 1, 0)
            for row in rows:
                if row.name_class == "scientific":
                    if former := self._scientific.get(tax_id):
                        self._names.add(TaxonName(former, tax_id, "synonym"))
                    self._scientific[tax_id] = row.name
                elif not UNNAMED.search(row.name) and (tax_id in wanted or not _is_stray_synonym(row)):
                    self._names.add(row)

    def _read_cell_table(self, rows: Iterator[Row]) -> None:
        tax_ids = {name.name: name.tax_id for name in self._names if name.name_class == "synonym"}
        tax_ids |= {name: tax_id for tax_id, name in self._scientific.items()}
        lines = {TaxonName(row[0], tax_ids[row[2]], "cell_line") for row in rows if row[2:] and row[2] in tax_ids}
        if not lines:
            raise ValueError("no row has a known species in its third column")
        self._names |= lines

    def _read_cellosaurus(self, rows: Iterator[Row]) -> None:
        names: list[str] = []
        tax_ids: list[int] = []
        for line, *_ in rows:
            if line.startswith("ID   "):
                names, tax_ids = [line[5:]], []
            elif line.startswith("SY   "):
                names += line[5:].split("; ")
            elif found := re.match(r"OX   NCBI_TaxID=(\d+)", line):
                tax_ids.append(int(found[1]))
            elif line == "//" and len(tax_ids) == 1:
                self._names.update(TaxonName(name, tax_ids[0], "cell_line") for name in names)

    def _read_linnaeus(self, rows: Iterator[Row]) -> None:
        for row in rows:
            if row[0].startswith("#"):
                continue
            tax_id = int(row[0].removeprefix("species:ncbi:"))
            for name in row[1].split("|"):
                if CELL_SUFFIX.search(name):
                    self._names.add(TaxonName(CELL_SUFFIX.sub("", name), tax_id, "cell_line"))
                elif name.isupper():
                    if not row[2:] or not row[2] or float(row[2]) >= LEAST_ACRONYM_SHARE:
                        self._names.add(TaxonName(name, tax_id, "acronym"))
                # The dictionaries spell out each name's lower-case and abbreviated forms; the finder makes its own.
                elif name[:1].isupper() and "." not in name and not UNNAMED.search(name):
                    self._names.add(TaxonName(name, tax_id, "common"))
