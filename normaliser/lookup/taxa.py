"""Which species to look in when the user names none."""

from collections import Counter
from collections.abc import Collection

from es_mappings.keys import name_key
from indexer.lexicon import Entry, Lexicon
from normaliser.families import find_family
from normaliser.lookup.micro_rnas import micro_rna_taxon
from species.mentions import HUMAN, MOUSE, RAT

# Human, mouse, rat, zebrafish, fly, worm, budding yeast, Arabidopsis, fission yeast, E. coli K-12.
MODEL_ORGANISMS = (HUMAN, MOUSE, RAT, 7955, 7227, 6239, 559292, 3702, 284812, 511145)
# An index may hold 50,000 taxa, and a name that is looked for in all of them is ambiguous in every way.
MOST_TAXA = 25
BEST_FIT = 4
SYMBOL_COLUMNS = frozenset({"authority_symbol", "symbol"})


def usual_taxa(lexicon: Lexicon) -> list[int]:
    """The indexed model organisms, and then the taxa with the most genes."""
    genes = lexicon.info().genes
    largest = sorted(genes, key=lambda tax_id: (-genes[tax_id], tax_id))
    return [tax_id for tax_id in dict.fromkeys([*MODEL_ORGANISMS, *largest]) if tax_id in genes][:MOST_TAXA]


def assume_taxa(lexicon: Lexicon, names: Collection[str], taxa: list[int]) -> dict[str, int]:
    """For each name the first of `taxa`, unless it does not know the name, or knows it less well than another.

    Only the mouse takes a name that the first has letter for letter: Pten is the mouse's, but p53 is not the fly's.
    """
    first = taxa[0]
    keys = {name: name_key(name) for name in names}
    entries = lexicon.lookup(set(keys.values()), [tax_id for tax_id in taxa if tax_id in (first, MOUSE)])
    assumed, loosely_known = {}, set()
    for name, key in keys.items():
        listed = entries.get(key, ())
        owners = [entry.tax_id for entry in listed if entry.name == name and entry.column in SYMBOL_COLUMNS]
        own = [entry for entry in listed if entry.tax_id == first]
        if owners:
            assumed[name] = first if first in owners else MOUSE
        elif any(entry.name.lower() == name.lower() or entry.column in SYMBOL_COLUMNS for entry in own):
            assumed[name] = first
        elif own or (first == HUMAN and find_family(name, key)):
            loosely_known.add(name)
    entries = lexicon.lookup({key for name, key in keys.items() if name not in assumed}, taxa)
    for name in keys.keys() - assumed.keys():
        fits = ((_fit(name, entry), -taxa.index(entry.tax_id)) for entry in entries.get(keys[name], ()))
        fit, place = max(fits, default=(0, 0))
        assumed[name] = first if name in loosely_known and fit < BEST_FIT else taxa[-place]
        if not fit and (prefixed := micro_rna_taxon(name)):
            assumed[name] = prefixed
    return assumed


def suggest_taxon(lexicon: Lexicon, names: Collection[str], taxa: list[int]) -> int:
    """The taxon that a whole list fits best. Of those that fit about as well, the earliest in `taxa`."""
    entries = lexicon.lookup({name_key(name) for name in names}, taxa)
    fits: Counter[int] = Counter()
    for name in names:
        best: Counter[int] = Counter()
        for entry in entries.get(name_key(name), ()):
            best[entry.tax_id] = max(best[entry.tax_id], _fit(name, entry))
        fits += best
    # A species with older data has a few more of an old list's symbols, and must not win by that.
    enough = 0.8 * max(fits.values(), default=0)
    return next(tax_id for tax_id in taxa if fits[tax_id] >= enough)


def _fit(name: str, entry: Entry) -> int:
    if entry.name != name:
        return 2 if entry.name.lower() == name.lower() else 1
    return BEST_FIT if entry.column in SYMBOL_COLUMNS or entry.column == "previous_symbol" else 3
