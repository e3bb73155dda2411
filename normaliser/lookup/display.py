"""Answers as text for a person to read."""

from collections.abc import Iterator, Sequence

from indexer.lexicon import Lexicon
from normaliser.formats.labels import aligned
from normaliser.lookup.answers import Answer, Explanation

MOST_SPECIES_NAMED = 4


def answer_lines(answers: Sequence[Answer]) -> Iterator[str]:
    """A row for each gene. The name, the status and the reason stand on a name's first row."""
    rows = [("query", "status", "gene_id", "symbol", "tax_id", "why")]
    for answer in answers:
        if not answer.genes:
            rows.append((answer.query, answer.status, "", "", "", answer.reason))
        for place, gene in enumerate(answer.genes):
            why = f"{gene.match.replace('_', ' ')} {gene.name}" + (" in human" if gene.via else "")
            query, status, why = ("", "", f"or: {why}") if place else (answer.query, answer.status, answer.reason)
            rows.append((query, status, str(gene.gene_id), gene.symbol, str(gene.tax_id), why))
    return aligned(rows)


def explanation_lines(answer: Answer, explanation: Explanation) -> Iterator[str]:
    outcome = f"{answer.gene.symbol} ({answer.gene.gene_id}) won" if answer.gene else answer.status.replace("_", " ")
    removed = sum(not hit.kept for hit in explanation.hits)
    yield from aligned(
        [
            ("query", answer.query),
            ("tokens", " ".join(explanation.tokens)),
            ("keys", " ".join(explanation.keys)),
            ("pattern", explanation.pattern),
            ("outcome", f"{outcome}: {answer.reason}"),
            ("hits", f"{len(explanation.hits)}, of which the post-filter removed {removed}"),
        ]
    )
    rows = [("", "outcome", "score", "gene_id", "symbol", "tax_id", "column", "name")]
    for hit in explanation.hits:
        fate = "won" if hit.won else "kept" if hit.kept else "removed"
        score = f"{hit.search_score:.2f}"
        rows.append(("", fate, score, str(hit.gene_id), hit.symbol, str(hit.tax_id), hit.column, hit.name))
    if explanation.hits:
        yield from aligned(rows)


def data_dates(lexicon: Lexicon, tax_ids: Sequence[int]) -> str:
    """Each species with the date of its gene data."""
    dates, taxonomy = lexicon.info().dates, lexicon.taxonomy()
    named = [
        f"{taxonomy.name(tax_id)} ({tax_id}), gene data of {dates.get(tax_id) or 'unknown date'}"
        for tax_id in tax_ids[:MOST_SPECIES_NAMED]
    ]
    more = len(tax_ids) - len(named)
    return "; ".join([*named, f"{more} more"] if more else named)
