"""What a worker is asked to do, and the proof that it has the same data as the process that asks."""

import hashlib
import threading
from collections.abc import Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from functools import lru_cache
from importlib.metadata import version
from pathlib import Path
from typing import Any, NamedTuple, Self

from indexer.lexicon import LexiconError
from indexer.opening import is_url, open_lexicon
from normaliser.api import Normaliser
from normaliser.documents import Document
from normaliser.errors import GenepinError
from normaliser.formats.records import Failure
from normaliser.methods import SHIPPED_MODELS
from normaliser.results import Result

# These say nothing against a document.
_FAULTS_OF_THE_RUN = (GenepinError, LexiconError, OSError, MemoryError)
_BORROWED_MODELS = {"wang2008": ["kuo2011"]}
# A Dask worker may run several tasks at once.
_OPENING = threading.Lock()


class Versions(NamedTuple):
    """`gene_data` and `models` are fingerprints of their content, wherever they are kept."""

    genepin: str
    gene_data: str
    models: str


@dataclass(frozen=True)
class Job:
    """`choices` are the options of `Normaliser.annotate_many`, spelled one way. Equal jobs share a `Normaliser`."""

    index: str | None
    method: str
    models: Path | None
    versions: Versions
    choices: Mapping[str, Any] = field(compare=False)

    @classmethod
    def prepare(cls, index: str | None, method: str, models: Path | None, choices: Mapping[str, Any]) -> Self:
        """A wrong option is found here, and the starter lexicon is built here, and not by every worker."""
        with Normaliser(index, method=method, models=models) as normaliser:
            normaliser.annotate_many([], **choices)
        spelled = dict(choices) | {name: sorted(set(choices.get(name, ()))) for name in ("sections", "allow", "block")}
        with closing(open_lexicon(index)) as lexicon:
            for name in ("species", "prefer_species"):
                spelled[name] = None if choices.get(name) is None else lexicon.taxonomy().resolve(choices[name])
        if index and not is_url(index):
            index = str(Path(index).expanduser().absolute())
        models = models and models.absolute()
        return cls(index, method, models, _versions(index, method, models), spelled)

    def annotate(self, documents: Sequence[Document]) -> list[Result | Failure]:
        """A document that trips a bug of ours fails alone, so that it cannot bar the way to a million others."""
        with _OPENING:
            normaliser = _open(self)
        try:
            return list(normaliser.annotate_many(documents, **self.choices))
        except _FAULTS_OF_THE_RUN:
            raise
        except Exception as error:
            if len(documents) == 1:
                return [Failure("genepin", documents[0].id, f"a bug in genepin, please report it: {error!r}")]
        return [outcome for document in documents for outcome in self.annotate([document])]


@lru_cache(maxsize=1)
def _open(job: Job) -> Normaliser:
    normaliser = Normaliser(job.index, method=job.method, models=job.models)
    own = _versions(job.index, job.method, job.models)
    for name, here, asked in zip(Versions._fields, own, job.versions, strict=True):
        if here != asked:
            raise GenepinError(
                f"a worker has {name.replace('_', ' ')} {here} and this command {asked}; they must agree"
            )
    # What fails on every document is no document's fault.
    normaliser.annotate("Human IL-6")
    return normaliser


def _versions(index: str | None, method: str, models: Path | None) -> Versions:
    folders = [(models or SHIPPED_MODELS) / name for name in (method, *_BORROWED_MODELS.get(method, ()))]
    digest = hashlib.sha256()
    for path in sorted(path for folder in folders for path in folder.iterdir()):
        if path.is_file() and not path.name.startswith("."):
            digest.update(path.read_bytes())
    with closing(open_lexicon(index)) as lexicon:
        return Versions(version("genepin"), lexicon.info().fingerprint, digest.hexdigest()[:16])
