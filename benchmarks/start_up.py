"""Seconds from starting a command to its first line of output, beside Python alone.

python -m benchmarks.start_up
"""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

GENEPIN = Path(sys.executable).with_name("genepin")
ANNOTATE = [GENEPIN, "annotate", Path(__file__).parents[1] / "examples" / "abstract.txt"]
COMMANDS = {
    "`python -c 'print()'`": [sys.executable, "-c", "print()"],
    "`genepin --help`": [GENEPIN, "--help"],
    '`genepin query "IL-1 alpha" --species human`': [GENEPIN, "query", "IL-1 alpha", "--species", "human"],
    "`genepin annotate examples/abstract.txt`": ANNOTATE,
}
ROUNDS = 7


def first_line(command, environment):
    began = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, env=environment) as process:
        process.stdout.readline()
        seconds = time.perf_counter() - began
        process.communicate()
    if process.returncode:
        raise SystemExit(f"{command} failed")
    return seconds


def main():
    with tempfile.TemporaryDirectory() as scratch:
        # As after `pip install`, which writes bytecode.
        environment = os.environ | {"PYTHONDONTWRITEBYTECODE": "", "PYTHONPYCACHEPREFIX": f"{scratch}/bytecode"}
        print(f"load {os.getloadavg()[0]:.1f}\n\n| Command | Seconds |\n|---|--:|")
        for name, command in COMMANDS.items():
            _, *times = (first_line(command, environment) for _ in range(1 + ROUNDS))
            print(f"| {name} | {statistics.median(times):.2f} |")
        compiling = first_line(ANNOTATE, environment | {"NUMBA_CACHE_DIR": f"{scratch}/numba"})
        print(f"| The same, the first time after installing | {compiling:.0f} |")


if __name__ == "__main__":
    main()
