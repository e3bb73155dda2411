"""The words that authors use for species, which NCBI Taxonomy lacks or files elsewhere."""


def _by_word(table: dict[int, str]) -> dict[str, int]:
    return {word.strip(): tax_id for tax_id, words in table.items() for word in words.split(",")}


# The strain under which NCBI files a species' genes, where several strains have some.
REFERENCE_STRAINS = {562: 511145, 4932: 559292, 4896: 284812, 9612: 9615, 1423: 224308, 1773: 83332, 4530: 39947}

USUAL_SPECIES = {"Drosophila": 7227, "Xenopus": 8355, "Arabidopsis": 3702}

COMMON_NAMES = _by_word(
    {
        9606: "human, humans",
        10090: "mouse, mice, murine",
        10116: "rat, rats",
        7227: "fly, flies, fruit fly, fruit flies, fruitfly",
        6239: "worm, worms",
        4932: "yeast, budding yeast",
        562: "e. coli, e.coli, e coli",
    }
)
