"""What a look-up gives back."""

from typing import Any, Literal, NamedTuple

from normaliser.results import Hit

Status = Literal["matched", "ambiguous", "not_found"]
Repair = Literal["excel_date", "retired_id"]


class Candidate(NamedTuple):
    """A gene that a query may mean, and the lexicon's name and column that led to it.

    `match` says what that name is to the gene, and `spelling` how it differs from the query.
    `via` is the human orthologue that lent the name.
    """

    gene_id: int
    tax_id: int
    symbol: str
    description: str
    chromosome: str
    name: str
    column: str
    match: str
    spelling: str
    via: int | None = None


class Explanation(NamedTuple):
    """`hits` are the entries retrieved, with those that the post-filter's `pattern` removed."""

    tokens: tuple[str, ...]
    keys: tuple[str, ...]
    pattern: str
    hits: tuple[Hit, ...]


class Answer(NamedTuple):
    """`genes` are best first. Only if `status` is `matched` is the first the answer; the rest are alternatives."""

    query: str
    status: Status
    genes: tuple[Candidate, ...]
    reason: str
    repair: Repair | None = None
    family: str | None = None
    explanation: Explanation | None = None

    @property
    def gene(self) -> Candidate | None:
        """The one gene that the query means, or None if there are several or none."""
        return self.genes[0] if self.status == "matched" else None

    def to_dict(self) -> dict[str, Any]:
        """The record that `query --format jsonl` writes."""
        record: dict[str, Any] = self._asdict() | {"genes": [gene._asdict() for gene in self.genes]}
        del record["explanation"]
        if explanation := self.explanation:
            record["explanation"] = {
                "tokens": list(explanation.tokens),
                "keys": list(explanation.keys),
                "pattern": explanation.pattern,
                "hits": [hit._asdict() for hit in explanation.hits],
            }
        return record
