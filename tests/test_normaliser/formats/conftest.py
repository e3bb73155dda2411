import io
import re

import pytest

from normaliser import GeneMatch, Mention, Result
from normaliser.centrality import rank_genes
from normaliser.formats.reading import ReadOptions, read_stream
from normaliser.formats.writing import write_results
from normaliser.sentences import split_sentences
from normaliser.stages import Reading

GENES = {"KRAS": 3845, "EGFR": 1956, "BRCA1": 672, "SEPT2": 4735}


@pytest.fixture(scope="session")
def read():
    """The records of a file with this content and name."""

    def records(content, name="input", **options):
        content = content.encode() if isinstance(content, str) else content
        return list(read_stream(io.BytesIO(content), name, ReadOptions(**options)))

    return records


@pytest.fixture(scope="session")
def written():
    def content(results, format, **options):
        out = io.BytesIO()
        write_results(results, out, format=format, **options)
        return out.getvalue()

    return content


@pytest.fixture(scope="session")
def marked():
    """A result in which each match of a pattern is a human gene, so that writers are tested with no model."""

    def result(document, pattern="KRAS|EGFR|BRCA1|SEPT2"):
        mentions = []
        for start, end, _ in document.passages:
            for found in re.compile(pattern).finditer(document.text, start, end):
                gene = GeneMatch(GENES.get(found[0], 1), found[0], 9606, 0.9, found[0], "symbol")
                mentions.append(Mention(*found.span(), found[0], "gene", 0.9, (9606,), (gene,)))
        reading = Reading(document, document.text, split_sentences(document.text, document.passages), (), ())
        return Result(document, tuple(mentions), genes=rank_genes(reading, mentions))

    return result


@pytest.fixture(scope="session")
def parts():
    return lambda document: [(section, document.text[start:end]) for start, end, section in document.passages]
