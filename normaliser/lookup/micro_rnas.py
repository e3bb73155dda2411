"""miRBase names a mature microRNA (hsa-miR-16-5p), and NCBI names the genes that it is cut from (MIR16-1, MIR16-2)."""

import re

from es_mappings.keys import name_key
from species.mentions import HUMAN, MOUSE, RAT

TAXA_BY_PREFIX = {"hsa": HUMAN, "mmu": MOUSE, "rno": RAT, "dre": 7955, "dme": 7227, "cel": 6239, "gga": 9031}
MOST_COPIES = 4

_MATURE = re.compile(
    rf"(?:(?P<prefix>{'|'.join(TAXA_BY_PREFIX)})[-_.])?(?:mi(?:r|rna|crorna)|(?P<let>let))[-_. ]?"
    r"(?P<number>[0-9]+[a-z]{0,2})(?P<copy>[-_.][0-9]+)?(?:[-_.][35]p|\*)?",
    re.IGNORECASE,
)


def micro_rna_taxon(name: str) -> int | None:
    found = _MATURE.fullmatch(name)
    return TAXA_BY_PREFIX[found["prefix"].lower()] if found and found["prefix"] else None


def micro_rna_keys(name: str, tax_id: int) -> tuple[str, ...]:
    """The keys of the symbols that its genes would have."""
    found = _MATURE.fullmatch(name)
    if not found or micro_rna_taxon(name) not in (None, tax_id):
        return ()
    copies = [found["copy"]] if found["copy"] else ["", *(f"-{copy}" for copy in range(1, MOST_COPIES + 1))]
    stems = ("mirlet", "let") if found["let"] else ("mir",)
    return tuple(name_key(f"{stem}{found['number']}{copy}") for stem in stems for copy in copies)
