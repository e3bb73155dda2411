"""Protein families and complexes, from FamPlex (Bachman, Gyori and Sorger 2018; CC0).

`normaliser.training.families` writes the file that this module reads.
"""

import json
import re
from functools import cache
from pathlib import Path
from typing import NamedTuple

from es_mappings.keys import name_key
from normaliser.errors import GenepinError

FAMILIES_FILE = Path(__file__).with_name("families.json")
FORMAT_VERSION = 1

_GROUP_WORD = re.compile(r"(?:superfamily|subfamily|family|families|complex(?:es)?|isoforms|proteins|genes)$")
# ERKs and caspases are plurals; Fas, Ets and NOS are not.
_PLURAL = re.compile(r"(?:[A-Z0-9]|[a-z]{3})s$")


class Family(NamedTuple):
    """`symbols` are the human members, with those of nested families and complexes."""

    name: str
    symbols: tuple[str, ...]
    is_complex: bool


def find_family(name: str, key: str | None = None) -> Family | None:
    """The family that a name, its plural or "NAME family" stands for. `key` is its `name_key`, if that is at hand."""
    families = _families_by_key()
    key = name_key(name) if key is None else key
    if family := families.get(key):
        return family
    if not key.endswith(("s", "y", "x")):
        return None
    if _PLURAL.search(name) and (family := families.get(key[:-1])):
        return family
    return families.get(_GROUP_WORD.sub("", key))


def family_spellings() -> list[str]:
    """Every family's name, and the keys of its synonyms."""
    return sorted({spelling for key, family in _families_by_key().items() for spelling in (key, family.name)})


@cache
def _families_by_key() -> dict[str, Family]:
    packed = json.loads(FAMILIES_FILE.read_bytes())
    if packed["format_version"] != FORMAT_VERSION:
        raise GenepinError(f"{FAMILIES_FILE}: not of format {FORMAT_VERSION}; install genepin again")
    families = {}
    for name, symbols, keys, is_complex in packed["families"]:
        families.update(dict.fromkeys(keys.split(), Family(name, tuple(symbols.split()), is_complex)))
    return families
