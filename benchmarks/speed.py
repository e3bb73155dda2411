"""genepin beside Gilda on one core, with the time of each stage and a bare Aho-Corasick scan as the limit.

    pip install ".[benchmark]"
    python -m benchmarks.speed [--only genepin] [--rounds 3] [--index PATH_OR_URL] [--method METHOD]

Every timing has a fresh process, which loads its code on one made-up sentence and then sees each input once, so
nothing is answered from an earlier round. Times are CPU seconds, except against a server, where waiting counts too.
"""

import argparse
import io
import logging
import multiprocessing
import os
import pkgutil
import re
import statistics
import tempfile
import time
from collections import Counter
from pathlib import Path
from typing import NamedTuple

from benchmarks import workloads
from normaliser.api import batches
from normaliser.documents import Document

WARM_UP = "Human interleukin-6 (IL-6) binds Smad2/3 in mice."
TEXTS = {
    "abstracts": workloads.abstracts,
    "unseen abstracts": workloads.unseen_abstracts,
    "general abstracts": workloads.general_abstracts,
    "full texts": workloads.articles,
}
NAMES = {"names from papers": workloads.written_names, "names from the lexicon": workloads.lexicon_names}
IN_DETAIL = ("abstracts", "full texts")
STAGES = {
    "sentences": ["normaliser.pipeline:split_sentences"],
    "abbreviations": ["normaliser.pipeline:find_abbreviations"],
    "species words": ["species.finder:SpeciesFinder.find"],
    "tagging": ["normaliser.tagging.learned:LearnedTagger.tag"],
    "index lookups": [
        f"indexer.embedded.lexicon:EmbeddedLexicon.{question}"
        for question in ("lookup", "search", "genes", "names", "orthologs")
    ],
    "candidates": ["normaliser.linking.learned.candidates:CandidateFinder.find"],
    "rankers": ["normaliser.linking.learned.scorer:Scorer.predict"],
    "features and decisions": ["normaliser.linking.learned.linker:LearnedLinker.link"],
    "ranking the genes": ["normaliser.pipeline:rank_genes"],
    "writing JSON Lines": ["normaliser.formats.writing:write_json_lines"],
    "the rest": ["normaliser.pipeline:annotate"],
}


class Timing(NamedTuple):
    seconds: float
    found: int
    megabytes: float
    stages: dict[str, float]


def genepin(arguments):
    from normaliser import Normaliser

    normaliser = Normaliser(arguments.index, method=arguments.method)

    def annotate(documents):
        return sum(len(result.mentions) for result in normaliser.annotate_many(documents))

    def look_up(names):
        return sum(bool(answer.genes) for answer in normaliser.query_many(names, species=9606))

    return annotate, look_up


def stages(arguments):
    from normaliser import Normaliser
    from normaliser.formats.writing import write_results

    normaliser = Normaliser(arguments.index, method=arguments.method)
    return lambda documents: write_results(normaliser.annotate_many(documents), io.BytesIO()) or 0, None


def gilda(_):
    # Gilda makes folders on import. With no models of its own it has nothing to download.
    os.environ["PYSTOW_HOME"] = os.environ["ADEFT_HOME"] = str(Path(tempfile.gettempdir(), "genepin-gilda"))
    from gilda import Grounder, Term, ner, process

    statuses = {"authority_symbol": "name", "symbol": "name", "previous_symbol": "former_name"}
    grounder = Grounder(
        Term(key, name, "EGID", gene_id, symbol, statuses.get(column, "synonym"), "genepin", str(tax_id))
        for (name, tax_id, gene_id, column), symbol in workloads.peer_entries()
        if (key := process.normalize(name)).strip()
    )
    grounder.gilda_disambiguators = grounder.adeft_disambiguators = {}
    organisms = [str(tax_id) for tax_id in workloads.PEER_TAXA]

    def annotate(documents):
        return sum(len(ner.annotate(read_text(d), grounder=grounder, organisms=organisms)) for d in documents)

    return annotate, lambda names: sum(bool(grounder.ground(name)) for name in names)


def aho_corasick(_):
    import ahocorasick

    automaton = ahocorasick.Automaton(ahocorasick.STORE_LENGTH)
    for entry, _ in workloads.peer_entries():
        if len(entry.name) > 2:
            automaton.add_word(entry.name)
    automaton.make_automaton()
    return lambda documents: sum(len(list(automaton.iter(read_text(d)))) for d in documents), None


CONTENDERS = {"genepin": genepin, "Gilda": gilda, "Aho-Corasick": aho_corasick, "stages": stages}


def read_text(document):
    """What genepin reads of a document, so that the others get no more. Gilda's tokeniser fails on some quotes."""
    passages = (document.text[start:end] for start, end, section in document.passages if section != "references")
    return " ".join(passages).replace('"', " ").replace("''", "  ").replace("``", "  ")


def time_stages(clock):
    """Wrap each stage's functions. A stage's time leaves out the stages that it calls."""
    spent, inner = Counter(), [0.0]

    def timed(stage, function):
        def wrapper(*arguments, **options):
            inner.append(0.0)
            began = clock()
            try:
                return function(*arguments, **options)
            finally:
                took = clock() - began
                spent[stage] += took - inner.pop()
                inner[-1] += took

        return wrapper

    for stage, paths in STAGES.items():
        for path in paths:
            owner, name = re.fullmatch(r"(.*)[:.](\w+)", path).groups()
            owner = pkgutil.resolve_name(owner)
            setattr(owner, name, timed(stage, getattr(owner, name)))
    return spent


def contend(contender, kind, arguments, pipe):
    """Work on each turn's inputs, and answer with the totals so far."""
    clock = time.perf_counter if "://" in (arguments.index or "") else time.process_time
    spent = time_stages(clock) if contender is stages else Counter()
    annotate, look_up = contender(arguments)
    work, first = (annotate, Document("0", WARM_UP)) if kind in TEXTS else (look_up, "IL-6")
    work([first])
    spent.clear()
    seconds = found = 0
    pipe.send("ready")
    while inputs := pipe.recv():
        began = clock()
        found += work(inputs)
        seconds += clock() - began
        peak = re.search(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())
        pipe.send(Timing(seconds, found, int(peak[1]) * 1024 / 1e6, dict(spent)))


def one_round(contenders, kind, inputs, arguments):
    """The contenders take turns a batch at a time, so that a slow minute of the machine slows them all."""
    context, pipes, timings = multiprocessing.get_context("spawn"), {}, {}
    for name, contender in contenders.items():
        pipes[name], theirs = context.Pipe()
        with theirs:
            context.Process(target=contend, args=(contender, kind, arguments, theirs), daemon=True).start()
        pipes[name].recv()
    for turn in batches(inputs) if kind in TEXTS else [inputs]:
        for name, pipe in pipes.items():
            pipe.send(turn)
            timings[name] = pipe.recv()
    for pipe in pipes.values():
        pipe.send(None)
    return timings


def median_round(contenders, kind, inputs, arguments):
    """The middle one by the ratio of genepin's time to Gilda's, or by the sum if one of them is left out."""
    rounds = [one_round(contenders, kind, inputs, arguments) for _ in range(arguments.rounds)]
    if {"genepin", "Gilda"} <= contenders.keys():
        rounds.sort(key=lambda timings: timings["Gilda"].seconds / timings["genepin"].seconds)
    else:
        rounds.sort(key=lambda timings: sum(timing.seconds for timing in timings.values()))
    return rounds[len(rounds) // 2]


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--only", nargs="+", choices=CONTENDERS, default=list(CONTENDERS))
    parser.add_argument("--inputs", nargs="+", choices=[*TEXTS, *NAMES], default=[*TEXTS, *NAMES])
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--index")
    parser.add_argument("--method", default="learned")
    arguments = parser.parse_args()
    logging.disable(logging.WARNING)
    os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
    for kind in arguments.inputs:
        inputs = (TEXTS | NAMES)[kind]()
        size = statistics.mean(len(read_text(each) if kind in TEXTS else each) for each in inputs)
        print(f"\n{len(inputs):,} distinct {kind}, of {size:,.0f} characters; load {os.getloadavg()[0]:.1f}\n")
        print("| Tool | A second | Found | Peak memory, MB |\n|---|--:|--:|--:|")
        chosen = [name for name in arguments.only if kind in IN_DETAIL or name in ("genepin", "Gilda")]
        timings = median_round({name: CONTENDERS[name] for name in chosen}, kind, inputs, arguments)
        staged = timings.pop("stages", None)
        for name, timing in timings.items():
            print(f"| {name} | {len(inputs) / timing.seconds:,.1f} | {timing.found:,} | {timing.megabytes:.0f} |")
        if {"genepin", "Gilda"} <= timings.keys():
            print(f"\ngenepin is {timings['Gilda'].seconds / timings['genepin'].seconds:.2f} times as fast as Gilda.")
        if timing := staged:
            print("\n| Stage | ms a document | Share |\n|---|--:|--:|")
            for stage in STAGES:
                seconds = timing.stages.get(stage, 0)
                print(f"| {stage} | {seconds / len(inputs) * 1000:.2f} | {seconds / timing.seconds:.0%} |")


if __name__ == "__main__":
    main()
