"""How building and lookups scale on both back ends, and how indexing compares with the client's bulk helpers.

    GENEPIN_OPENSEARCH="$(.ci/opensearch install)" python -m benchmarks.index_scale [--names 1000000 10000000]

It starts its own OpenSearch node on loopback, and prints a JSON line for each measurement. Whatever is compared is
measured in turns, so that other load on the machine falls on both sides. With the node and genepin on one core, the
time is `cpu_seconds` and `server_cpu_seconds` together.
"""

import argparse
import gc
import gzip
import json
import os
import random
import resource
import statistics
import tempfile
import time
from collections import defaultdict, deque
from concurrent.futures import ProcessPoolExecutor
from contextlib import ExitStack, closing
from functools import cache
from itertools import count
from multiprocessing import get_context
from pathlib import Path

import httpx
import psutil

from es_mappings.keys import name_key
from es_mappings.mappings import index_body
from indexer import building
from indexer.opening import is_url, open_lexicon
from indexer.starter import FOLDER
from tests.gene_files import GENE_INFO_HEADER, gene_row
from tests.search_server import Cluster

FIRST_TAX_ID = 3_000_000
ASKED_TAXA = range(FIRST_TAX_ID, FIRST_TAX_ID + 10)
GENES_OF_AN_ASKED_TAXON, GENES_OF_ANOTHER = 1500, 100
KEYS_A_BATCH, ROUNDS, WARM_UP = 2000, 50, 20


def report(**figures):
    rounded = {name: round(value, 2) if isinstance(value, float) else value for name, value in figures.items()}
    print(json.dumps(rounded | {"load": round(os.getloadavg()[0], 1)}), flush=True)


def human_genes():
    with gzip.open(FOLDER / "gene_info.gz", "rt", encoding="utf-8") as lines:
        rows = (line.split("\t") for line in lines if line.startswith("9606\t"))
        return [(row[2], row[8], row[4].partition("|")[0]) for row in rows if row[9] == "protein-coding"]


def write_gene_info(path, names, genes):
    """Taxa borrow human names, as NCBI's do, so a key's genes grow with the taxa. Each locus tag is unique."""
    rng, gene_ids = random.Random(0), count(1)
    with gzip.open(path, "wt", compresslevel=1, encoding="utf-8") as file:
        print(GENE_INFO_HEADER, file=file)
        for tax_id in count(FIRST_TAX_ID):
            size = GENES_OF_AN_ASKED_TAXON if tax_id in ASKED_TAXA else GENES_OF_ANOTHER
            for symbol, description, synonym in rng.sample(genes, size):
                tag = f"T{tax_id - FIRST_TAX_ID}_{(gene_id := next(gene_ids))}"
                print(gene_row(tax_id, gene_id, symbol, description, synonyms=synonym, locus_tag=tag), file=file)
                names -= len({symbol, description, synonym, tag} - {"-"})
                if names <= 0:
                    return path


def build(location, source):
    began, cpu = time.perf_counter(), time.process_time()
    info = building.build(location, [source])
    return {
        "names": info.names,
        "genes": sum(info.genes.values()),
        "taxa": len(info.genes),
        "seconds": time.perf_counter() - began,
        "cpu_seconds": time.process_time() - cpu,
        "peak_mb": resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024,
    }


def bulk_helper(location, source, helper):
    """The same documents, made before the clock starts, into an index with the same mappings."""
    from opensearchpy import OpenSearch, helpers

    from indexer.contents import Contents
    from indexer.server.layout import record_documents

    url, _, index = location.rpartition("/")
    with Contents([source]) as contents:
        documents = (document for record in contents.records() for document in record_documents(record, 0))
        actions = [{"_index": index, "_id": name, "_source": fields} for name, fields in documents]
    gc.freeze()  # The collector would otherwise walk through all the documents again and again.
    client = OpenSearch(url, timeout=600)
    client.indices.create(index=index, body=index_body())
    began, cpu = time.perf_counter(), time.process_time()
    deque(getattr(helpers, helper)(client, actions, chunk_size=5000), maxlen=0)
    client.indices.refresh(index=index)
    unmerged = time.perf_counter() - began
    client.indices.forcemerge(index=index, max_num_segments=1)
    seconds = time.perf_counter() - began
    return {"seconds": seconds, "seconds_before_merging": unmerged, "cpu_seconds": time.process_time() - cpu}


@cache
def server_process(server):
    [node] = server.get("/_nodes/process").json()["nodes"].values()
    return psutil.Process(node["process"]["id"])


def server_cpu(server):
    """From the system, since the node's own figure can be a second old."""
    return sum(server_process(server).cpu_times()[:2])


def measured(server, job, *arguments):
    """In a new process, so that the peak of memory is the job's own."""
    before = server_cpu(server)
    with ProcessPoolExecutor(1, get_context("forkserver")) as process:
        return process.submit(job, *arguments).result() | {"server_cpu_seconds": server_cpu(server) - before}


def megabytes(server, location):
    if not is_url(location):
        return os.path.getsize(location) / 1e6
    server.post(f"{location}/_flush")
    return server.get(f"{location}/_stats/store").json()["_all"]["primaries"]["store"]["size_in_bytes"] / 1e6


def compare_with_helpers(server, url, source, names):
    for turn in range(3):  # The first turn warms the server up.
        for writer in ("genepin", "streaming_bulk", "parallel_bulk") if turn else ("genepin",):
            location = f"{url}/{writer}-{turn}"
            job = (build, location, source) if writer == "genepin" else (bulk_helper, location, source, writer)
            report(**{"writer": writer, "turn": turn, "names": names} | measured(server, *job))


def compare_lookups(server, locations, genes):
    """Every index holds the same genes of the asked taxa. Each round opens them anew, so genepin has nothing cached."""
    rng, seconds = random.Random(1), defaultdict(list)
    for _ in range(ROUNDS):
        names = [name for gene in rng.sample(genes, KEYS_A_BATCH // 2) for name in gene[:2]]
        keys = [name_key(name) for name in names]
        questions = {
            "batch": lambda lexicon, keys=keys: lexicon.lookup(keys[20:], ASKED_TAXA),
            "single": lambda lexicon, keys=keys: [lexicon.lookup([key], ASKED_TAXA) for key in keys[:20]],
            "search": lambda lexicon, names=names: lexicon.search([(name, ASKED_TAXA[0]) for name in names[:100]]),
        }
        answers = []
        for label, location in rng.sample(list(locations.items()), len(locations)):
            with closing(open_lexicon(location)) as lexicon:
                gc.freeze()  # A full collection would be charged to whichever question it fell in.
                answers.append([])
                for kind, question in questions.items():
                    before, began = server_cpu(server), time.process_time()
                    answers[-1].append(question(lexicon))
                    own = time.process_time() - began
                    seconds[label, kind].append(own + (server_cpu(server) - before if is_url(location) else 0))
        if not answers[0][0] or any(answer != answers[0] for answer in answers):
            raise SystemExit("the indices do not give the same answers")
    for label in sorted(locations):
        sizes = {"batch": KEYS_A_BATCH - 20, "single": 20, "search": 100}
        rates = {
            f"{kind}_a_second": round(n / statistics.mean(seconds[label, kind][WARM_UP:])) for kind, n in sizes.items()
        }
        report(back_end=label[0], names=label[1], **rates)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--names", type=int, nargs="*", default=[1_000_000, 10_000_000], help="100000 or more each")
    parser.add_argument("--helper-names", type=int, default=250_000, help="for the bulk helpers; 0 leaves them out")
    arguments = parser.parse_args()
    with ExitStack() as held:
        folder = Path(held.enter_context(tempfile.TemporaryDirectory()))
        [url] = held.enter_context(Cluster(heap="1g", jvm_options="")).urls.values()
        server = held.enter_context(httpx.Client(base_url=url, timeout=600, trust_env=False))
        genes, locations = human_genes(), {}
        if names := arguments.helper_names:
            compare_with_helpers(server, url, write_gene_info(folder / "helper.gz", names, genes), names)
        for names in arguments.names:
            source = write_gene_info(folder / f"{names}.gz", names, genes)
            for back_end, location in (("server", f"{url}/n{names}"), ("embedded", f"{folder}/{names}.sqlite")):
                figures = measured(server, build, location, source)
                report(back_end=back_end, **figures, disk_mb=megabytes(server, location))
                locations[back_end, names] = location
        if locations:
            compare_lookups(server, locations, genes)


if __name__ == "__main__":
    main()
