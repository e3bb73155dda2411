"""Time `genepin map` and `query_many` on the starter lexicon: python benchmarks/map_rows.py [--rows N] [--xlsx]

The names are drawn at random from the human symbols, aliases and long names, and a twentieth belong to no gene.
None occurs twice. Gilda is timed on the same names if it is installed.
"""

import argparse
import csv
import gzip
import os
import random
import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from importlib.resources import files
from importlib.util import find_spec
from pathlib import Path

from openpyxl import Workbook

from normaliser import Normaliser

GENEPIN = Path(sys.executable).with_name("genepin")


def human_names() -> list[tuple[str, str, str]]:
    """Each name with its Gene ID and symbol."""
    names = []
    with gzip.open(str(files("indexer.starter") / "gene_info.gz"), "rt", encoding="utf-8") as lines:
        for fields in (line.split("\t") for line in lines if line.startswith("9606\t")):
            own = [fields[2], fields[8], *fields[4].split("|")]
            names += [(name, fields[1], fields[2]) for name in own if name != "-"]
    return names


def draw(names: list[str], count: int) -> list[str]:
    chance = random.Random(0)
    real = chance.sample(sorted(set(names)), count - count // 20)
    drawn = real + [f"ZQ{number}X" for number in range(count // 20)]
    chance.shuffle(drawn)
    return drawn


def measure(label: str, count: int, work: Callable[[], object]) -> None:
    def cpu() -> float:
        return time.process_time() + sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])

    wall, used = time.perf_counter(), cpu()
    work()
    wall, used = time.perf_counter() - wall, cpu() - used
    rate = f", {count / used:,.0f} names a CPU second" if count > 1 else ""
    print(f"{label}: {wall:.2f} s, {used:.2f} s of CPU{rate}")


def run(*arguments: object) -> None:
    subprocess.run([GENEPIN, *map(str, arguments)], check=True, capture_output=True)


def time_gilda(names: list[tuple[str, str, str]], drawn: list[str]) -> None:
    from gilda import Grounder, Term
    from gilda.process import normalize

    terms = [Term(normalize(n), n, "EGID", gene, s, "name" if n == s else "synonym", "ncbi") for n, gene, s in names]
    grounder = Grounder(terms)
    grounder.gilda_disambiguators = {}
    measure("Gilda", len(drawn), lambda: sum(1 for _ in map(grounder.ground, drawn)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=100_000)
    parser.add_argument("--xlsx", action="store_true", help="also map to a workbook, and from one")
    options = parser.parse_args()
    names = human_names()
    drawn = draw([name for name, _, _ in names], options.rows)
    print(f"{len(drawn):,} distinct names; load {os.getloadavg()[0]:.1f} on {os.cpu_count()} cores")

    for species in ("human", None):
        with Normaliser() as normaliser:
            answers = normaliser.query_many(drawn, species=species)
            measure(f"query_many, species {species}", len(drawn), lambda a=answers: sum(1 for _ in a))
    measure("query, start to result", 1, lambda: run("query", "IL-1 alpha", "--species", "human"))
    with tempfile.TemporaryDirectory() as folder:
        table, out, book, copy = (Path(folder, name) for name in ("in.csv", "out.csv", "out.xlsx", "copy.xlsx"))
        rows = [("gene", "fold", "p"), *((name, 1.5, 0.01) for name in drawn)]
        with table.open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows(rows)
        measure("map, CSV to CSV", len(drawn), lambda: run("map", table, "-o", out))
        if options.xlsx:
            measure("map, CSV to XLSX", len(drawn), lambda: run("map", table, "-o", book))
            workbook = Workbook()
            for row in rows:
                workbook.active.append(row)
            workbook.save(book)
            measure("map, XLSX to XLSX", len(drawn), lambda: run("map", book, "-o", copy))
    if find_spec("gilda"):
        time_gilda(names, drawn)


if __name__ == "__main__":
    main()
