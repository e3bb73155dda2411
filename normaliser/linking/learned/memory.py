"""What curators did with each name in the training corpora, counted in documents."""

import json
from typing import NamedTuple, Self


class Usage(NamedTuple):
    """How often a name was seen, called a gene and called a family; and (concept, as gene, as family) for its links."""

    seen: int = 0
    as_gene: int = 0
    as_family: int = 0
    concepts: tuple[tuple[int, int, int], ...] = ()


class Memory(NamedTuple):
    """`names` is by `name_key`. `concepts` counts the documents that list each concept under any name."""

    names: dict[str, Usage]
    concepts: dict[int, int]

    def to_json(self) -> str:
        return json.dumps([sorted(self.names.items()), sorted(self.concepts.items())], separators=(",", ":"))

    @classmethod
    def from_json(cls, text: str) -> Self:
        names, concepts = json.loads(text)
        return cls({key: Usage(*counts, tuple(map(tuple, links))) for key, (*counts, links) in names}, dict(concepts))  # type: ignore[call-arg]
