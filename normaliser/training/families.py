"""Repack FamPlex for `normaliser.families`: python -m normaliser.training.families FAMPLEX_FOLDER

The keys are stored so that loading is quick. Run this again when the naming rules change.
"""

import csv
import json
import sys
from collections import defaultdict
from pathlib import Path

from es_mappings.keys import name_key, plain_key
from normaliser.families import FAMILIES_FILE, FORMAT_VERSION

# Read as a numeral, the i of the G protein Gi would make the cell cycle's G1 a family.
# Nor may class II of the HDACs take the key of the gene HDAC2.
SHORTEST_KEY_WITH_NUMERAL = 4


def pack_families(folder: Path) -> str:
    parts: dict[str, list[tuple[str, str]]] = defaultdict(list)
    complexes = set()
    for namespace, part, relation, _, whole in _rows(folder / "relations.csv"):
        parts[whole].append((namespace, part))
        if relation == "partof":
            complexes.add(whole)

    def symbols(family: str) -> set[str]:
        own = {part for namespace, part in parts[family] if namespace == "HGNC"}
        return own.union(*(symbols(part) for namespace, part in parts[family] if namespace == "FPLX"))

    members = {family: found for [family] in _rows(folder / "entities.csv") if (found := symbols(family))}
    spellings = [(family, family) for family in members]
    for text, *references in _rows(folder / "grounding_map.csv"):
        if (family := dict(zip(references[::2], references[1::2], strict=True)).get("FPLX", "")) in members:
            spellings.append((text, family))

    # A family's own name comes first, and so keeps a key that another family's synonym shares.
    owners: dict[str, str] = {}
    gene_keys = {name_key(symbol) for found in members.values() for symbol in found}
    for text, family in spellings:
        owners.setdefault(plain_key(text), family)
        if len(key := name_key(text)) >= SHORTEST_KEY_WITH_NUMERAL and key not in gene_keys:
            owners.setdefault(key, family)
    keys = defaultdict(list)
    for key, family in sorted(owners.items()):
        keys[family].append(key)

    lines = ",\n".join(
        json.dumps(
            [family.replace("_", " "), " ".join(sorted(members[family])), " ".join(keys[family]), family in complexes]
        )
        for family in sorted(keys)
    )
    return f'{{"format_version": {FORMAT_VERSION}, "source": "FamPlex 0.0.5 (CC0)", "families": [\n{lines}\n]}}\n'


def _rows(path: Path) -> list[list[str]]:
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.reader(file))


if __name__ == "__main__":
    FAMILIES_FILE.write_text(pack_families(Path(sys.argv[1])), encoding="utf-8")
