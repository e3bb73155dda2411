"""Rebuilds the methods' models from a folder of corpora."""

import os
from collections.abc import Callable, Iterable, Sequence
from contextlib import closing
from importlib.util import find_spec
from itertools import chain
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from indexer.lexicon import Lexicon
from indexer.opening import open_lexicon
from normaliser.documents import Document
from normaliser.errors import GenepinError
from normaliser.formats.pubtator import read_pubtator
from normaliser.formats.reading import read_documents

_BC2GM = ("bc2gm/train.in", "bc2gm/GENE.eval", "bc2gm/ALTGENE.eval")
_LINKED = ("nlm_gene.pubtator", "gnormplus.pubtator", "biored.pubtator")
_SPECIES = ("species_assignment.pubtator", *_LINKED)


class _Trainer(NamedTuple):
    """`train` takes the corpora, the method's own folder, the lexicon, the extra documents and the seed."""

    train: Callable[[Path, Path, Lexicon, Sequence[Document], int], object]
    files: tuple[str, ...]


def train_models(
    corpora: str | os.PathLike[str],
    models: str | os.PathLike[str],
    *,
    methods: Iterable[str] = (),
    extra: Iterable[str | os.PathLike[str]] = (),
    index: str | os.PathLike[str] | None = None,
    seed: int = 0,
    on_start: Callable[[str], object] = lambda method: None,
) -> None:
    """Train the `methods`, or all of them, into a folder that `Normaliser(models=...)` opens.

    `extra` are annotated BioC or PubTator files to learn from as well. A method's old models stay until its new ones
    are whole. `on_start` is called with each method's name in turn.
    """
    corpora, models = Path(corpora), Path(models)
    chosen = _choose({methods} if isinstance(methods, str) else set(methods), models)
    _check(corpora, chosen)
    documents = read_extra([extra] if isinstance(extra, str | os.PathLike) else extra)
    with closing(open_lexicon(index)) as lexicon:
        for method in chosen:
            (models / method).mkdir(parents=True, exist_ok=True)
            on_start(method)
            with TemporaryDirectory(prefix=".training-", dir=models) as drafts:
                _TRAINERS[method].train(corpora, Path(drafts) / method, lexicon, documents, seed)
                for file in (Path(drafts) / method).iterdir():
                    file.replace(models / method / file.name)


def read_extra(paths: Iterable[str | os.PathLike[str]]) -> list[Document]:
    """Every document of the files. One that is given twice, as by a second export, counts once: the last."""
    documents: dict[tuple[str, str], Document] = {}
    for path in paths:
        found = list(read_documents(path))
        if not any(annotation.is_gene for document in found for annotation in document.annotations):
            raise GenepinError(f"{path}: no gene is annotated, so there is nothing to learn; give BioC or PubTator")
        documents |= {(document.id, document.text): document for document in found}
    return list(documents.values())


def _choose(methods: set[str], models: Path) -> list[str]:
    if unknown := methods - _TRAINERS.keys():
        raise GenepinError(f"unknown method {min(unknown)!r}; choose from {', '.join(_TRAINERS)}")
    # wang2008 takes its mentions from the tagger of kuo2011.
    if "wang2008" in methods and not any((models / "kuo2011").glob("*.npz")):
        methods = methods | {"kuo2011"}
    return [method for method in _TRAINERS if method in methods or not methods]


def _check(corpora: Path, methods: Sequence[str]) -> None:
    """Fail now, and not after minutes of training."""
    needed = dict.fromkeys(file for method in methods for file in _TRAINERS[method].files)
    if missing := [file for file in needed if not (corpora / file).is_file()]:
        raise GenepinError(f"{corpora}: the folder of training corpora lacks {', '.join(missing)}")
    if "learned" in methods and not find_spec("lightgbm"):
        raise GenepinError('training the method learned needs LightGBM: pip install ".[train]"')


def _learned(corpora: Path, models: Path, lexicon: Lexicon, extra: Sequence[Document], seed: int) -> None:
    from normaliser.training.learned import train

    train(corpora, models, lexicon, extra, seed)


def _kuo2011(corpora: Path, models: Path, _lexicon: Lexicon, extra: Sequence[Document], seed: int) -> None:
    from normaliser.training.kuo2011 import train

    train(corpora, models, extra, seed)


def _wang2008(corpora: Path, models: Path, lexicon: Lexicon, extra: Sequence[Document], seed: int) -> None:
    from normaliser.training.wang2008 import train_wang2008

    train_wang2008(chain(extra, *(read_pubtator(corpora / file) for file in _SPECIES)), lexicon, models, seed)


_TRAINERS = {
    "learned": _Trainer(_learned, (*_SPECIES, "craft.pubtator", *_BC2GM)),
    "kuo2011": _Trainer(_kuo2011, (*_LINKED, "craft.pubtator", *_BC2GM)),
    "wang2008": _Trainer(_wang2008, _SPECIES),
}
