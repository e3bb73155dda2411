"""The whole command on folders of PubMed XML: two workers against one, a worker's memory, and all of PubMed and PMC.

    python -m benchmarks.corpus_runs workers [--plot docs/projection.svg]
    python -m benchmarks.corpus_runs memory [--format parquet]

Times are by the clock, from the start of the command to its end.
"""

import argparse
import io
import json
import logging
import multiprocessing
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import psutil

from benchmarks import workloads
from normaliser import Normaliser
from normaliser.formats.reading import read_documents
from normaliser.formats.writing import write_results

ROUNDS, FILES, CITATIONS = 3, 8, 1000
CHECKPOINTS = (10_000, 25_000, 50_000, 75_000, 100_000)
# Round figures for the size of each collection.
PUBMED, PMC = 40_000_000, 7_000_000
CORES = (1, 2, 8, 64, 512)


def start(*arguments):
    command = [sys.executable, "-m", "normaliser.cli", "annotate", *map(str, arguments)]
    return psutil.Popen(command, stderr=subprocess.DEVNULL)


def finish(*processes):
    if any([process.wait() for process in processes]):  # noqa: C419  # Every one is waited for.
        raise SystemExit("a run failed")


def timed(folder, output, *options, copies=1):
    shutil.rmtree(output, ignore_errors=True)
    files, began = sorted(folder.iterdir()), time.perf_counter()
    finish(*[start(*files[n::copies], "--output-dir", output / str(n), *options) for n in range(copies)])
    return time.perf_counter() - began


def part_bytes(output):
    return json.loads((output / "0" / "manifest.json").read_text())["inputs"][0]["part_bytes"] / CITATIONS


def article_seconds():
    with Normaliser() as normaliser:
        normaliser.annotate("Human IL-6 binds Smad2/3.")
        began = time.perf_counter()
        documents = list(read_documents(workloads.DATA / "formats" / "jats"))
        write_results(normaliser.annotate_many(documents), io.BytesIO())
        return (time.perf_counter() - began) / len(documents)


def workers(scratch, arguments):
    folder, output = workloads.write_pubmed_files(scratch / "in", FILES, CITATIONS), scratch / "out"
    ways = {
        "One worker": lambda: timed(folder, output),
        "Two workers": lambda: timed(folder, output, "--workers", 2),
        "Two separate commands on half each, as the limit": lambda: timed(folder, output, copies=2),
    }
    rounds = [[way() for way in ways.values()] for _ in range(ROUNDS)]
    seconds = dict(zip(ways, map(statistics.median, zip(*rounds, strict=True)), strict=True))
    as_json = part_bytes(output)
    seconds["Two workers, Parquet (one round)"] = timed(folder, output, "--workers", 2, "--format", "parquet")
    print(f"{FILES} files of {CITATIONS:,} citations; load {os.getloadavg()[0]:.1f}\n")
    print("| Run | Abstracts a second | Against one worker |\n|---|--:|--:|")
    for name, own in seconds.items():
        print(f"| {name} | {FILES * CITATIONS / own:.0f} | {seconds['One worker'] / own:.2f} |")
    print(f"\nBytes an abstract: {as_json:,.0f} as JSON Lines, {part_bytes(output):,.0f} as Parquet")

    with multiprocessing.get_context("spawn").Pool(1, maxtasksperchild=1) as pool:
        article = statistics.median(pool.apply(article_seconds) for _ in range(ROUNDS))
    # A busy machine is slower for each core, so the cost is that of two workers.
    busy = 2 * seconds["Two workers"] / seconds["One worker"]
    costs = {"PubMed": (PUBMED, busy * seconds["One worker"] / (FILES * CITATIONS)), "PMC": (PMC, busy * article)}
    hours = {name: count * each / 3600 for name, (count, each) in costs.items()}
    print("\n| Hours for | Documents | ms each |", *(f"{cores} core{'s' * (cores > 1)} |" for cores in CORES))
    for name, (count, each) in costs.items():
        print(f"| {name} | {count:,} | {each * 1000:.1f} |", *(f"{hours[name] / cores:.1f} |" for cores in CORES))
    if arguments.plot:
        plot(hours, arguments.plot)


def plot(hours, path):
    from matplotlib import rc_context
    from matplotlib.figure import Figure

    figure = Figure((6.4, 3.8), layout="constrained")
    axes = figure.add_subplot(xscale="log", yscale="log", xlabel="Cores", ylabel="Hours")
    for name, total in hours.items():
        [line] = axes.plot(CORES, [total / cores for cores in CORES], "--", label=f"All of {name}, projected")
        axes.plot(2, total / 2, "o", color=line.get_color())
    axes.plot([], [], "o", color="grey", label="Where the rate was measured")
    for level, label in ((60, "a weekend"), (1, "an hour")):
        axes.axhline(level, color="grey", linewidth=0.6)
        axes.annotate(label, (CORES[-1], level), (0, 3), textcoords="offset points", ha="right", color="grey")
    axes.set_xticks(ticks := [2**n for n in range(10)], ticks)
    axes.yaxis.set_major_formatter("{x:g}")
    axes.minorticks_off()
    axes.spines[["top", "right"]].set_visible(False)
    axes.legend(loc="upper right", frameon=False)
    with rc_context({"svg.fonttype": "none", "svg.hashsalt": "genepin"}):
        figure.savefig(path, metadata={"Date": None})


def memory(scratch, arguments):
    folder = workloads.write_pubmed_files(scratch / "in", CHECKPOINTS[-1] // 5000, 5000)
    run, peaks = start(folder, "--output-dir", scratch / "out", "--format", arguments.format), [0, 0]
    print("| Documents | Peak of the worker, MB | Of the command, MB |\n|--:|--:|--:|")
    for checkpoint in CHECKPOINTS:
        while len(list((scratch / "out").glob(f"*.{arguments.format}"))) * 5000 < checkpoint:
            if run.poll():
                raise SystemExit("the run failed")
            peaks = [max([peaks[0], *map(peak, run.children())]), max(peaks[1], peak(run))]
            time.sleep(0.5)
        print(f"| {checkpoint:,} | {peaks[0]:.0f} | {peaks[1]:.0f} |", flush=True)
    finish(run)


def peak(process):
    """The kernel's own high-water mark, which misses nothing between two looks."""
    try:
        lines = Path(f"/proc/{process.pid}/status").read_text().splitlines()
    except OSError:
        return 0
    return sum(int(line.split()[1]) for line in lines if line.startswith("VmHWM")) * 1024 / 1e6


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("measure", choices=["workers", "memory"])
    parser.add_argument("--format", default="jsonl")
    parser.add_argument("--plot", type=Path)
    arguments = parser.parse_args()
    logging.disable(logging.WARNING)
    with tempfile.TemporaryDirectory() as scratch:
        (workers if arguments.measure == "workers" else memory)(Path(scratch), arguments)


if __name__ == "__main__":
    main()
