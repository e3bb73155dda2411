"""How fast files are read, how cost grows with a document's size, and how soon a file past a limit is refused.

python benchmarks/formats.py ../shared/data/formats
"""

import gzip
import io
import os
import re
import sys
import time
import tracemalloc
from collections.abc import Callable
from functools import partial
from pathlib import Path

from bioc import biocjson, biocxml
from lxml import etree

from normaliser import Normaliser
from normaliser.formats.reading import ReadOptions, read_documents, read_stream
from normaliser.formats.records import Failure
from normaliser.formats.writing import write_results


def seconds(work: Callable[[], object], repeats: int = 3) -> float:
    times = []
    for _ in range(repeats):
        start = time.process_time()
        work()
        times.append(time.process_time() - start)
    return min(times)


def count(content: bytes) -> int:
    return sum(1 for _ in read_documents(io.BytesIO(content)))


def repeated(content: bytes, tag: bytes, times: int) -> bytes:
    """The file with everything from the first such element to the last written several times."""
    found = re.search(rb"<%s[\s>].*</%s>" % (tag, tag), content, re.DOTALL)
    assert found
    return content[: found.start()] + found[0] * times + content[found.end() :]


def bare_parse(content: bytes, tag: str) -> None:
    for _, element in etree.iterparse(io.BytesIO(content), tag=tag, resolve_entities=False):
        element.clear()


def reading(samples: Path) -> None:
    pubmed = repeated((samples / "pubmed-xml/NCBIdevset-example.pxml").read_bytes(), b"PubmedArticle", 200)
    article = (samples / "jats/pone.0046493.nxml").read_bytes()
    jats = b"<pmc-articleset>%s</pmc-articleset>" % (article[article.index(b"<article") :] * 50)
    xml = repeated((samples / "bioc-xml/SpeAss_Example_input.xml").read_bytes(), b"document", 30)
    as_json = biocjson.dumps(biocxml.loads(xml.decode())).encode()
    print("| Format | Documents a second | Peer | Its documents a second | Peak of Python's heap, MB |")
    for name, content, peer, work in (
        ("PubMed XML", pubmed, "lxml, parsing only", lambda: bare_parse(pubmed, "PubmedArticle")),
        ("JATS", jats, "lxml, parsing only", lambda: bare_parse(jats, "article")),
        ("BioC XML", xml, "bioc", lambda: biocxml.loads(xml.decode())),
        ("BioC JSON", as_json, "bioc", lambda: biocjson.loads(as_json.decode())),
    ):
        ours, theirs = seconds(partial(count, content)), seconds(work)
        tracemalloc.start()
        documents = count(content)
        peak = tracemalloc.get_traced_memory()[1] / 1e6
        tracemalloc.stop()
        print(f"| {name} | {documents / ours:,.0f} | {peer} | {documents / theirs:,.0f} | {peak:.1f} |")


def growth(samples: Path) -> None:
    article = (samples / "jats/journal.pbio.1001315.xml").read_bytes()
    print("\n| Body repeated | Characters | Seconds to read, annotate and write HTML |")
    with Normaliser() as normaliser:

        def run(content: bytes) -> None:
            write_results(normaliser.annotate_many(read_documents(io.BytesIO(content))), io.BytesIO(), format="html")

        for times in (1, 10, 100):
            content = repeated(article, b"body", times)
            [document] = read_documents(io.BytesIO(content))
            cost = seconds(partial(run, content), 1 if times == 100 else 3)
            print(f"| {times} | {len(document.text):,} | {cost:.2f} |")


def refusals() -> None:
    print("\n| Input | Seconds to refuse |")
    for name, content in {
        "11 million characters of text": b"word " * 2_200_000,
        "An XML record of 150 MB": b"<article><body>" + b"<p>word</p>" * 14_000_000,
        "XML nested a million deep": b"<article>" + b"<p>" * 10**6 + b"</p>" * 10**6 + b"</article>",
        "JSON nested a million deep": b'{"a":' * 10**6,
        "A gigabyte of spaces in a megabyte of gzip": gzip.compress(b" " * 10**7) * 100,
    }.items():
        start = time.process_time()
        [failure] = read_stream(io.BytesIO(content), "input", ReadOptions())
        assert isinstance(failure, Failure)
        print(f"| {name} | {time.process_time() - start:.2f} |")


if __name__ == "__main__":
    print(f"CPU seconds; load {os.getloadavg()[0]:.1f} on {os.cpu_count()} cores\n")
    reading(Path(sys.argv[1]))
    refusals()
    growth(Path(sys.argv[1]))
