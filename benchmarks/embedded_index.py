"""What the embedded index costs: building the starter, making keys, and answering one abstract's questions.

    python -m benchmarks.embedded_index [--index FILE]

With --index nothing is built. Keys are set beside the rule table run as written, and lookups beside a Python dict.
"""

import argparse
import os
import random
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from es_mappings.keys import join_by_rules, name_key, plain_key, tokens_by_rules, word_key
from indexer.opening import open_lexicon

TAXA = (9606, 10090, 10116, 7227, 7955)
KEYS_AN_ABSTRACT, GENES_AN_ABSTRACT = 100, 40


def build_starter(path):
    command = ["-c", "from normaliser.cli import main; main()", "index", "build", "--starter", "--index", path]
    began = time.perf_counter()
    subprocess.run([sys.executable, *command], check=True)
    seconds, used = time.perf_counter() - began, resource.getrusage(resource.RUSAGE_CHILDREN)
    print(
        f"build: {seconds:.0f} s, {used.ru_utime + used.ru_stime:.0f} s of CPU, {used.ru_maxrss // 1024} MB of memory, "
        f"{path.stat().st_size / 1e6:.0f} MB on disk"
    )


def report(label, job, items):
    began = time.process_time()
    for item in items:
        job(item)
    print(f"{label}: {(time.process_time() - began) / len(items) * 1e6:,.1f} µs of CPU")


def measure(path):
    report("open, and resolve a species", lambda _: open_lexicon(path).taxonomy().resolve("human"), range(5))
    lexicon, rng = open_lexicon(path), random.Random(0)
    entries = lexicon.names(range(1, 60_000))
    names = rng.sample(sorted({e.name for own in entries.values() for e in own if e.column != "xref"}), 50_000)
    report("one key", name_key, names)
    report("one key by the rule table", lambda name: join_by_rules(tokens_by_rules(name)[0]), names[:3000])
    report("all three keys", lambda name: (name_key(name), plain_key(name), word_key(name)), names)

    # Most spans of a text name no gene.
    keys = [name_key(name) + rng.choice(["", "q", "z"]) for name in names]
    abstracts = [keys[start : start + KEYS_AN_ABSTRACT] for start in range(0, len(keys), KEYS_AN_ABSTRACT)]
    report(f"lookup of {KEYS_AN_ABSTRACT} keys", lambda batch: lexicon.lookup(batch, TAXA), abstracts)
    held = lexicon.lookup(keys, TAXA)
    report("the same from a dict", lambda batch: {key: held[key] for key in batch if key in held}, abstracts)
    genes = [rng.sample(list(entries), GENES_AN_ABSTRACT) for _ in abstracts]
    report(f"{GENES_AN_ABSTRACT} genes", lexicon.genes, genes)
    report("their orthologues", lexicon.orthologs, genes)
    report("one search", lambda name: lexicon.search([(name, TAXA[0])]), names[:3000])
    print(f"load: {os.getloadavg()[0]:.1f}")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--index", type=Path)
    path = parser.parse_args().index
    with tempfile.TemporaryDirectory() as folder:
        if not path:
            build_starter(path := Path(folder, "starter.sqlite"))
        measure(path)


if __name__ == "__main__":
    main()
