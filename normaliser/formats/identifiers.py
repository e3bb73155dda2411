"""The identifier column of annotated corpora, in its many spellings."""

import re
from collections.abc import Iterable

_TAXON = re.compile(r"\((?:tax|species):(\d+)\)", re.IGNORECASE)
_NUMBER = re.compile(r"(?<![-\w])\d+")


def gene_ids(identifier: str) -> list[int]:
    return [int(number) for number in _NUMBER.findall(_TAXON.sub("", identifier))]


def tax_ids(identifier: str) -> list[int]:
    return [int(number) for number in _TAXON.findall(identifier)]


def spell_ids(ids: Iterable[int]) -> str:
    """As PubTator spells several IDs, and none."""
    return ";".join(map(str, dict.fromkeys(ids))) or "-"
