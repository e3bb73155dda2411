"""The three configurations of the pipeline. Each loads only its own models."""

from collections.abc import Callable
from pathlib import Path

from indexer.lexicon import Lexicon
from normaliser.errors import GenepinError
from normaliser.stages import Method

SHIPPED_MODELS = Path(__file__).parent / "models"


def learned(lexicon: Lexicon, models: Path) -> Method:
    from normaliser.linking.learned import load_method

    return load_method(lexicon, models / "learned")


def kuo2011(lexicon: Lexicon, models: Path) -> Method:
    from normaliser.linking.kuo2011 import load_method

    return load_method(lexicon, models / "kuo2011")


def wang2008(lexicon: Lexicon, models: Path) -> Method:
    from normaliser.linking.wang2008 import load_method

    return load_method(lexicon, models / "wang2008")


METHODS: dict[str, Callable[[Lexicon, Path], Method]] = {"learned": learned, "kuo2011": kuo2011, "wang2008": wang2008}


def check_method(name: str) -> None:
    if name not in METHODS:
        raise GenepinError(f"unknown method {name!r}; choose from {', '.join(METHODS)}")
