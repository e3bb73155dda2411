import pytest

from species.sources import build_taxonomy

TAXA = """\
1 1 no_rank root
40674 1 class Mammalia:mammals
9605 40674 genus Homo
9606 9605 species Homo sapiens:human
10088 40674 genus Mus:mice
10090 10088 species Mus musculus:house mouse
10091 10090 subspecies Mus musculus castaneus
10116 40674 species Rattus norvegicus:Norway rat
9796 40674 species Equus caballus:horse
9365 40674 species Erinaceus europaeus:hedgehog
76720 40674 species Pekania pennanti:pekan
4930 1 genus Saccharomyces
4932 4930 species Saccharomyces cerevisiae:baker's yeast
559292 4932 strain Saccharomyces cerevisiae S288C
562 1 species Escherichia coli
83333 562 strain Escherichia coli K-12
511145 83333 no_rank Escherichia coli str. K-12 substr. MG1655
386585 562 strain Escherichia coli O157:H7 str. Sakai
4853 1 species Cunninghamella elegans
6239 1 species Caenorhabditis elegans
7215 1 genus Drosophila
7220 7215 species Drosophila erecta
7227 7215 species Drosophila melanogaster:fruit fly
8353 1 genus Xenopus
8355 8353 species Xenopus laevis
8364 8353 species Xenopus tropicalis
6754 1 genus Cancer
6755 6754 species Cancer pagurus:edible crab
8295 1 genus Ambystoma
8296 8295 species Ambystoma mexicanum:axolotl
11176 1 species Newcastle disease virus
"""
GENES = {9606: 900, 10090: 900, 10091: 13, 10116: 800, 4932: 36, 559292: 600, 511145: 400, 386585: 500}
GENES |= {6239: 500, 7220: 600, 7227: 500, 8364: 500, 6755: 20}


@pytest.fixture(scope="session")
def table(tmp_path_factory):
    rows = ["tax_id\tparent\trank\tscientific_name\tcommon_name"]
    for line in TAXA.splitlines():
        *place, names = line.split(" ", 3)
        rows.append("\t".join([*place, *([names, ""] if "O157" in names else names.partition(":")[::2])]))
    path = tmp_path_factory.mktemp("taxonomy") / "taxa.tsv"
    path.write_text("\n".join(rows) + "\n")
    return path


@pytest.fixture(scope="session")
def taxonomy(table):
    return build_taxonomy([table], GENES)
