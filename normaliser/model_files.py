"""Models on disk: named arrays with a format version, never pickles."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any
from zipfile import BadZipFile
from zlib import error as ZlibError

import numpy as np
from numpy.typing import NDArray

from normaliser.errors import GenepinError

Array = NDArray[Any]


def save_model(path: Path, version: int, arrays: Mapping[str, Array]) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_suffix(".draft.npz")
    np.savez_compressed(draft, allow_pickle=False, format_version=np.array(version), **arrays)
    draft.replace(path)


def load_model(path: Path, version: int) -> dict[str, Array]:
    try:
        with np.load(path, allow_pickle=False) as file:
            arrays = dict(file)
        found = int(arrays.pop("format_version"))
    except (OSError, ValueError, KeyError, EOFError, BadZipFile, ZlibError) as error:
        raise GenepinError(f"{path}: cannot read the model ({error}); make it with `genepin train`") from error
    if found != version:
        raise GenepinError(f"{path}: the model has format {found}, and this genepin reads format {version}")
    return arrays


def pack_text(text: str) -> Array:
    return np.frombuffer(text.encode(), np.uint8)


def unpack_text(array: Array) -> str:
    return array.tobytes().decode()
