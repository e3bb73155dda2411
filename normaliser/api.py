"""The public entry point."""

from __future__ import annotations

import os
import threading
from collections.abc import Iterable, Iterator
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from indexer.opening import open_lexicon
from normaliser.documents import Document, check_sections
from normaliser.errors import GenepinError
from normaliser.methods import METHODS, SHIPPED_MODELS, check_method
from normaliser.results import Result
from normaliser.stages import Method, Options

if TYPE_CHECKING:
    from normaliser.lookup.answers import Answer
    from normaliser.lookup.records import GeneRecord
    from species.finder import SpeciesFinder

BATCH_CHARACTERS = 200_000
BATCH_DOCUMENTS = 256


class Normaliser:
    """Links gene names to NCBI Gene IDs. Make one and keep it: models load on first use.

    `index` is a file or a server's URL; the default is `GENEPIN_INDEX`, or else the starter lexicon.
    `models` is a folder written by `genepin train`. Threads may share one, and take turns to annotate.
    """

    def __init__(
        self,
        index: str | os.PathLike[str] | None = None,
        *,
        method: str = "learned",
        models: str | os.PathLike[str] | None = None,
    ) -> None:
        check_method(method)
        self._method_name = method
        self._models = Path(models) if models else SHIPPED_MODELS
        self._lexicon = open_lexicon(index)
        self._turn = threading.Lock()  # A method's caches are not synchronised.

    def annotate(
        self,
        text: str | Document,
        *,
        species: str | int | None = None,
        prefer_species: str | int | None = None,
        min_confidence: float | None = None,
        given_mentions: bool = False,
        sections: Iterable[str] | None = None,
        allow: Iterable[str] = (),
        block: Iterable[str] = (),
        keep_hits: bool = False,
    ) -> Result:
        """Find and link the genes of one text. The options are those of `annotate_many`."""
        [result] = self.annotate_many(
            [text],
            species=species,
            prefer_species=prefer_species,
            min_confidence=min_confidence,
            given_mentions=given_mentions,
            sections=sections,
            allow=allow,
            block=block,
            keep_hits=keep_hits,
        )
        return result

    def annotate_many(
        self,
        texts: Iterable[str | Document],
        *,
        species: str | int | None = None,
        prefer_species: str | int | None = None,
        min_confidence: float | None = None,
        given_mentions: bool = False,
        sections: Iterable[str] | None = None,
        allow: Iterable[str] = (),
        block: Iterable[str] = (),
        keep_hits: bool = False,
    ) -> Iterator[Result]:
        """Stream a result for each text, in order. Plain strings are numbered from 1.

        `species` forces a species and `prefer_species` leans toward one; each is a name or a TaxID.
        `given_mentions` links the documents' own gene spans and finds no others.
        Names in `allow` are always tagged, and names in `block` never are.
        `keep_hits` keeps every candidate that was weighed, in `Result.hits`.
        """
        if min_confidence is not None and not 0 <= min_confidence <= 1:
            raise GenepinError(f"the least confidence must be from 0 to 1, not {min_confidence}")
        chosen = _as_set(sections) if sections else None
        check_sections(chosen or ())
        options = Options(
            species=self._tax_id(species),
            prefer_species=self._tax_id(prefer_species),
            min_confidence=min_confidence,
            given_mentions=given_mentions,
            sections=chosen,
            allow=_as_set(allow) | self._user_names,
            block=_as_set(block),
            keep_hits=keep_hits,
        )
        return self._stream([texts] if isinstance(texts, str | Document) else texts, options)

    def query(
        self,
        name: str | int,
        *,
        species: str | int | None = None,
        chromosome: str | int | None = None,
        top: int | None = None,
        explain: bool = False,
    ) -> Answer:
        """Look up one name or identifier. The options are those of `query_many`."""
        [answer] = self.query_many([name], species=species, chromosome=chromosome, top=top, explain=explain)
        return answer

    def query_many(
        self,
        names: Iterable[str | int],
        *,
        species: str | int | None = None,
        chromosome: str | int | None = None,
        top: int | None = None,
        explain: bool = False,
    ) -> Iterator[Answer]:
        """Stream an answer for each name or identifier, in order, with at most `top` genes.

        With no `species`, each name is taken as human, unless it is written as another species writes it.
        `chromosome` prefers the genes on it. `explain` adds the tokens, the pattern and every hit.
        """
        from normaliser.lookup.queries import query_many

        tax_id, method = self._tax_id(species), self._method_name
        return query_many(self._lexicon, names, tax_id, chromosome=chromosome, top=top, explain=explain, method=method)

    def map_names(
        self, names: Iterable[object], *, species: str | int | None = None, chromosomes: Iterable[object] | None = None
    ) -> Any:
        """Clean a column of genes as `genepin map` does, with one row out for each row in.

        A pandas column or index gives a data frame with the same index; anything else, a list of `MappedName`.
        With no `species`, the names suggest one for the whole column. `chromosomes` has a hint for each name.
        """
        from normaliser.tables.mapping import map_names

        return map_names(self._lexicon, names, self._tax_id(species), chromosomes)

    def gene(self, gene_id: int | str) -> GeneRecord | None:
        """A gene with its names and orthologues, or None if it is not indexed. A retired ID gives its successor."""
        from normaliser.lookup.records import find_gene

        return find_gene(self._lexicon, gene_id)

    def close(self) -> None:
        self._lexicon.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _stream(self, texts: Iterable[str | Document], options: Options) -> Iterator[Result]:
        from normaliser import pipeline

        for batch in batches(texts):
            with self._turn:
                results = pipeline.annotate(batch, self._method, self._finder, options)
            yield from results

    def _tax_id(self, species: str | int | None) -> int | None:
        return None if species is None else self._lexicon.taxonomy().resolve(species)

    @cached_property
    def _method(self) -> Method:
        return METHODS[self._method_name](self._lexicon, self._models)

    @cached_property
    def _finder(self) -> SpeciesFinder:
        from species.finder import SpeciesFinder

        return SpeciesFinder(self._lexicon.taxonomy())

    @cached_property
    def _user_names(self) -> frozenset[str]:
        return frozenset(entry.name for entry in self._lexicon.user_names())


def _as_set(names: Iterable[str]) -> frozenset[str]:
    return frozenset([names] if isinstance(names, str) else names)


def batches(texts: Iterable[str | Document]) -> Iterator[list[Document]]:
    batch: list[Document] = []
    size = 0
    for number, text in enumerate(texts, 1):
        if not isinstance(text, str | Document):
            advice = "read a file with read_documents" if isinstance(text, os.PathLike) else "give a str or a Document"
            raise GenepinError(f"text {number} is a {type(text).__name__}; {advice}")
        batch.append(text if isinstance(text, Document) else Document(str(number), text))
        size += len(batch[-1].text)
        if size >= BATCH_CHARACTERS or len(batch) >= BATCH_DOCUMENTS:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch
