"""Every name by which a species may be known, keyed by its words in lower case (Kuo et al.'s species dictionary)."""

import re
from functools import lru_cache
from itertools import compress
from typing import Literal

from species.cell_lines import CELL_LINES, DOUBTFUL_CELL_LINES, spellings
from species.taxonomy import NameClass, Taxonomy
from species.words import ACRONYMS, COMMON_NAMES, IMPLIED_WORDS, MOUSE_STRAINS, ORDINARY_WORDS, USUAL_SPECIES, by_word

# A rare word is a one-word common name that only the taxonomy has; with a capital it is mostly a surname.
Source = Literal[
    "latin", "genus", "common", "rare_word", "implied", "acronym", "strain", "cell_line", "doubtful_cell_line"
]

SHORTEST_LONE_WORD = 5
# A few stray names begin with these, and would have half the search spent on them.
NEVER_FIRST = frozenset({"a", "the", "this", "not", "our", "only", "previously"})
VIRUS_ACRONYM = re.compile(r"[A-Z][A-Za-z]{2,}V(?:-?\d)?")

_FOLDED = bytes(ord(chr(code).lower()) if code < 128 and chr(code).isalnum() else 32 for code in range(256))
_FOLDED_LINES = _FOLDED[:10] + b"\n" + _FOLDED[11:]


def fold(text: str) -> str:
    """Lower case, with a space for all but ASCII letters and digits. Offsets are kept."""
    return text.encode("ascii", "replace").translate(_FOLDED).decode()


def _keys(lines: str) -> list[str]:
    folded = lines.encode("ascii", "replace").translate(_FOLDED_LINES).decode()
    return (
        folded.replace("   ", " ").replace("  ", " ").replace(" \n", "\n").replace("\n ", "\n").strip(" ").split("\n")
    )


class SpeciesDictionary:
    """`first_words` and `first_pairs` (of names of three words or more) let a search give up early."""

    def __init__(self, taxonomy: Taxonomy) -> None:
        self._taxonomy = taxonomy
        self._latin = self._taxonomy_names("synonym") | self._taxonomy_names("scientific")
        self._common = self._taxonomy_names("common")
        self._common = {f"{key}s": tax_id for key, tax_id in self._common.items()} | self._common
        self._listed: dict[str, tuple[int, Source]] = {}
        self._cased: dict[str, tuple[int, Source]] = {}
        self._add_tables()
        for word in ORDINARY_WORDS:
            self._latin.pop(word, None)
            self._common.pop(word, None)

        lines = "\n".join(["", *self._latin, *self._common, *self._listed])
        self.first_words = frozenset(re.findall(r"\n([^ \n]+)", lines)) - NEVER_FIRST
        self.first_pairs = frozenset(re.findall(r"\n([^ \n]++ [^ \n]++) ", lines))
        self.keys = frozenset(self._latin).union(self._common, self._listed)
        names, tax_ids = taxonomy.names("cell_line")
        self.added_cell_lines = dict(zip(names.split("\n"), tax_ids, strict=False))
        self.species_with_epithet = lru_cache(maxsize=4096)(self._species_with_epithet)

    def look_up(self, key: str, written: str) -> tuple[int, Source] | None:
        """The meaning of `written`, whose folded words are `key`."""
        if listed := self._listed.get(key):
            if listed[1] in ("common", "implied", "genus"):
                return listed
            return self._cased.get("".join(filter(str.isalnum, written)))
        if " " not in key and len(key) < SHORTEST_LONE_WORD:
            return None
        if (tax_id := self._latin.get(key)) and " " in key:
            return tax_id, "latin"
        if common := self._common.get(key):
            return self._taxonomy.usual_species(common), "common" if " " in key or self._taxonomy.has_genes(
                common
            ) else "rare_word"
        return (tax_id, "genus") if tax_id else None

    def _taxonomy_names(self, name_class: NameClass) -> dict[str, int]:
        """A name of several taxa goes to one with genes, or else to the lowest TaxID."""
        lines, tax_ids = self._taxonomy.names(name_class)
        keys, genes = _keys(lines), self._taxonomy.genes
        names = dict(zip(reversed(keys), reversed(tax_ids), strict=False))
        indexed = list(compress(zip(keys, tax_ids, strict=False), map(genes.__contains__, tax_ids)))
        names.update(reversed(indexed))
        return names

    def _add_tables(self) -> None:
        acronyms, tax_ids = self._taxonomy.names("acronym")
        viruses = {a: t for a, t in zip(acronyms.split("\n"), tax_ids, strict=False) if VIRUS_ACRONYM.fullmatch(a)}
        cased: tuple[tuple[dict[str, int], Source], ...] = (
            (viruses | ACRONYMS, "acronym"),
            (by_word({10090: MOUSE_STRAINS}), "strain"),
            (DOUBTFUL_CELL_LINES, "doubtful_cell_line"),
            (CELL_LINES, "cell_line"),
        )
        for table, source in cased:
            for name, tax_id in table.items():
                forms = spellings(name)
                self._cased[forms[0]] = tax_id, source
                self._listed.update({form.lower(): (tax_id, source) for form in forms})
        uncased: tuple[tuple[dict[str, int], Source], ...] = (
            (USUAL_SPECIES, "genus"),
            (IMPLIED_WORDS, "implied"),
            (COMMON_NAMES, "common"),
        )
        for table, source in uncased:
            self._listed.update({fold(name): (tax_id, source) for name, tax_id in table.items()})

    def _species_with_epithet(self, epithet: str) -> list[tuple[str, int]]:
        """The genus and TaxID of each "Genus epithet", those with genes first."""
        found = []
        classes: tuple[NameClass, ...] = ("scientific", "synonym")
        for name_class in classes:
            lines = self._taxonomy.names(name_class)[0]
            for match in re.finditer(f" {epithet}$", lines, re.MULTILINE):
                genus = lines[lines.rfind("\n", 0, match.start()) + 1 : match.start()]
                if tax_id := genus.isalpha() and self._latin.get(f"{genus.lower()} {epithet}"):
                    found.append((genus, tax_id))
        return sorted(found, key=lambda pair: not self._taxonomy.has_genes(pair[1]))
