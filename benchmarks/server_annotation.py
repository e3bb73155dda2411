"""How fast each method annotates against a search server on loopback, beside the embedded index.

    python -m benchmarks.server_annotation http://127.0.0.1:9200/genepin ABSTRACTS.pubtator... [--methods learned]

The index must hold the starter lexicon. The first abstracts only warm both sides up. The rest go to the two back ends
in turns, each abstract once. A rate counts the CPU time of genepin and of the server together, as on one core.
"""

import argparse
import json
import time
from collections import Counter
from pathlib import Path

import httpx

from benchmarks.index_scale import server_cpu
from indexer.server.address import Address
from normaliser import Normaliser

WARM_UP, TURN = 100, 128


def abstracts(paths):
    texts = {}
    for path in paths:
        for line in path.read_text(encoding="utf-8").splitlines():
            pmid, _, rest = line.partition("|")
            if pmid.isdigit() and rest[:2] in ("t|", "a|"):
                texts.setdefault(pmid, {})[rest[0]] = rest[2:]
    return [" ".join(parts.values()) for parts in texts.values()]


def compare(url, server, method, texts):
    own, servers, wall = Counter(), Counter(), Counter()
    server.post("/_cache/clear").raise_for_status()
    with Normaliser(method=method) as embedded, Normaliser(url, method=method) as remote:
        sides = {"embedded": embedded, "server": remote}
        for normaliser in sides.values():
            list(normaliser.annotate_many(texts[:WARM_UP]))
        for start in range(WARM_UP, len(texts), TURN):
            results = []
            for side, normaliser in sides.items():
                before, cpu, began = server_cpu(server), time.process_time(), time.perf_counter()
                found = list(normaliser.annotate_many(texts[start : start + TURN]))
                wall[side] += time.perf_counter() - began
                own[side] += time.process_time() - cpu
                servers[side] += server_cpu(server) - before
                results.append(hash(repr(found)))
            if results[0] != results[1]:
                raise SystemExit("the back ends do not give the same results")
    count = len(texts) - WARM_UP
    # What the server does while it is not asked, such as compiling, was still caused by asking it.
    seconds = {"embedded": own["embedded"], "server": own["server"] + servers.total()}
    rates = {f"{side}_a_second": round(count / seconds[side], 1) for side in sides}
    shares = {"cpu": seconds["embedded"] / seconds["server"], "wall": wall["embedded"] / wall["server"]}
    figures = {f"share_by_{clock}": round(share, 2) for clock, share in shares.items()}
    print(
        json.dumps({"method": method, "abstracts": count, **rates, **figures, "server_cpu": round(servers.total(), 1)})
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("url")
    parser.add_argument("abstracts", type=Path, nargs="+")
    parser.add_argument("--methods", nargs="+", default=["learned"])
    arguments = parser.parse_args()
    with httpx.Client(base_url=Address.parse(arguments.url).nodes[0], trust_env=False) as server:
        for method in arguments.methods:
            compare(arguments.url, server, method, abstracts(arguments.abstracts))


if __name__ == "__main__":
    main()
