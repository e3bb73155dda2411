"""Many clients against `genepin serve`: python -m benchmarks.service_load CORPUS... [--clients 32] [--seconds 60]

Each client posts one abstract after another, and every reply is compared with the command's record. The exit status
is 1 if a request fails or a reply differs. The command's own rate on the same abstracts is the yardstick.
"""

import argparse
import http.client
import json
import resource
import statistics
import subprocess
import sys
import time
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from itertools import cycle

from normaliser import read_documents
from tests.web_service import COMMAND, running_service


def children_seconds() -> float:
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])


def client(port: int, cases: Iterator[tuple[bytes, object]], deadline: float) -> list[tuple[str, float]]:
    """Each request's outcome and seconds."""
    outcomes = []
    with closing(http.client.HTTPConnection("127.0.0.1", port, timeout=60)) as connection:
        while (start := time.monotonic()) < deadline:
            body, expected = next(cases)
            try:
                connection.request("POST", "/api/annotate", body, {"Content-Type": "application/json"})
                reply = connection.getresponse()
                is_equal = json.load(reply) == expected
                outcome = "equal" if is_equal else "different" if reply.status == 200 else f"HTTP {reply.status}"
            except (OSError, http.client.HTTPException, ValueError) as error:
                outcome = type(error).__name__
                connection.close()
            outcomes.append((outcome, time.monotonic() - start))
    return outcomes


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", nargs="+")
    parser.add_argument("--clients", type=int, default=32)
    parser.add_argument("--seconds", type=float, default=60)
    options = parser.parse_args()

    texts = dict.fromkeys(document.text for corpus in options.corpora for document in read_documents(corpus))
    bodies = [json.dumps({"id": str(number), "text": text}).encode() for number, text in enumerate(texts)]
    annotate = [*COMMAND, "annotate", "--format", "jsonl"]
    written = subprocess.run(annotate, input=b"\n".join(bodies), stdout=subprocess.PIPE, check=True).stdout
    command_seconds = children_seconds()
    cases = cycle(list(zip(bodies, map(json.loads, written.splitlines()), strict=True)))

    with running_service() as service, ThreadPoolExecutor(options.clients) as clients:
        start = time.monotonic()
        arguments = service.base_url.port, cases, start + options.seconds
        running = [clients.submit(client, *arguments) for _ in range(options.clients)]
        outcomes, waits = zip(*(request for each in running for request in each.result()), strict=True)
        elapsed = time.monotonic() - start
    service_seconds, percentiles = children_seconds() - command_seconds, statistics.quantiles(waits, n=100)

    print(f"{options.clients} clients, {elapsed:.0f} s, {len(bodies):,} distinct abstracts: {dict(Counter(outcomes))}")
    print(f"{len(waits) / elapsed:.0f} requests a second", end="; ")
    print(f"median wait {percentiles[49]:.2f} s, 99th percentile {percentiles[98]:.2f} s")
    print(f"CPU for an abstract, with start-up: service {1000 * service_seconds / len(waits):.1f} ms", end=", ")
    print(f"command {1000 * command_seconds / len(bodies):.1f} ms")
    sys.exit(set(outcomes) != {"equal"})


if __name__ == "__main__":
    main()
