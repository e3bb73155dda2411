"""The words that authors use for species, which NCBI Taxonomy lacks or files elsewhere. Model-labelled."""


def by_word(table: dict[int, str]) -> dict[str, int]:
    return {word.strip(): tax_id for tax_id, words in table.items() for word in words.split(",")}


# The strain under which NCBI files a species' genes, where several strains have some.
REFERENCE_STRAINS = {562: 511145, 4932: 559292, 4896: 284812, 9612: 9615, 1423: 224308, 1773: 83332, 4530: 39947}

USUAL_SPECIES = by_word(
    {
        3702: "Arabidopsis", 7227: "Drosophila", 8355: "Xenopus", 6239: "Caenorhabditis", 7955: "Danio",
        4932: "Saccharomyces", 4896: "Schizosaccharomyces", 562: "Escherichia", 44689: "Dictyostelium",
        3055: "Chlamydomonas", 5141: "Neurospora", 5833: "Plasmodium", 5811: "Toxoplasma", 5911: "Tetrahymena",
        7091: "Bombyx", 7070: "Tribolium", 7165: "Anopheles", 7719: "Ciona", 6500: "Aplysia", 4922: "Pichia",
        3880: "Medicago", 3218: "Physcomitrella", 28901: "Salmonella", 1639: "Listeria", 210: "Helicobacter",
        5476: "Candida", 6136: "Renilla", 31033: "Fugu, Takifugu", 45351: "Nematostella", 7787: "Torpedo",
    }
)  # fmt: skip

COMMON_NAMES = by_word(
    {
        9606: "human, humans", 10090: "mouse, mice, murine", 10116: "rat, rats",
        7227: "fly, flies, fruit fly, fruit flies, fruitfly, fruitflies",
        6239: "worm, worms, c elegans", 7955: "zebrafish, zebra fish",
        4932: "yeast, yeasts, budding yeast, baker's yeast, s cerevisiae", 4896: "fission yeast, s pombe",
        562: "e coli", 1280: "s aureus", 8355: "frog, frogs", 8364: "western clawed frog",
        9031: "chicken, chickens, chick, chicks, hen, hens, broiler, broilers",
        9913: "cattle, cow, cows, bovine, calves, heifer, heifers",
        9823: "pig, pigs, porcine, swine, piglet, piglets, sows, boar, boars, minipig, minipigs",
        9615: "dog, dogs, canine, beagle, beagles", 9685: "cat, cats, feline", 9796: "horse, horses, equine",
        9940: "sheep, ovine, lamb, lambs, ewe, ewes", 9925: "goat, goats, caprine", 9793: "donkey, donkeys",
        9986: "rabbit, rabbits", 10141: "guinea pig, guinea pigs", 10029: "chinese hamster, chinese hamsters",
        10036: "hamster, hamsters, syrian hamster, syrian hamsters", 10047: "gerbil, gerbils", 9669: "ferret, ferrets",
        9544: "rhesus, macaque, macaques, rhesus monkey, rhesus monkeys, rhesus macaque, rhesus macaques",
        9541: "cynomolgus, cynomolgus monkey, cynomolgus monkeys, cynomolgus macaque, cynomolgus macaques",
        9598: "chimpanzee, chimpanzees, chimp, chimps", 9483: "marmoset, marmosets", 9555: "baboon, baboons",
        93934: "quail", 8090: "medaka", 8022: "rainbow trout", 8030: "salmon", 31033: "fugu, pufferfish",
        7091: "silkworm, silkworms", 7460: "honeybee, honeybees", 7054: "firefly", 3704: "horseradish",
        4530: "rice", 4577: "maize, corn", 4565: "wheat", 4513: "barley", 4097: "tobacco", 4081: "tomato, tomatoes",
        4113: "potato, potatoes", 3847: "soybean, soybeans", 3635: "cotton", 3888: "pea", 4679: "onion",
        12721: "human immunodeficiency virus", 11320: "influenza a",
        11676: "human immunodeficiency virus type 1, human immunodeficiency virus 1",
        10376: "epstein-barr virus", 10359: "cytomegalovirus, human cytomegalovirus", 10566: "human papillomavirus",
        10298: "herpes simplex virus, herpes simplex virus type 1", 10407: "hepatitis b virus",
    }
)  # fmt: skip

IMPLIED_WORDS = by_word(
    {
        9606: """patient, patients, inpatient, inpatients, outpatient, outpatients, man, men, woman, women, people,
            persons, child, children, infant, infants, boy, boys, girl, girls, participants, volunteers, proband,
            probands""",
        10116: "sprague-dawley, wistar, long-evans, fischer 344, zucker",
        9913: "calf, holstein",
    }
)

# Matched with their case, as cell lines are.
MOUSE_STRAINS = """C57BL, C57Bl, C57BL/6, C57BL/6J, C57BL/6N, C57Bl/6, C57Bl/6J, C57/BL6, BALB/c, Balb/c, Balb/C,
    BALB/C, BALB/cJ, FVB/N, DBA/2, DBA/2J, DBA/1, C3H/HeJ, C3H/HeN, CBA/J, 129/Sv, 129/SvJ, 129/SvEv, SJL/J, MRL/lpr,
    NOD/SCID, ob/ob, db/db"""

ACRONYMS = by_word(
    {
        12721: "HIV", 11676: "HIV-1", 11709: "HIV-2", 11723: "SIV", 10407: "HBV", 11103: "HCV", 10376: "EBV",
        10359: "HCMV, CMV", 10633: "SV40", 10566: "HPV", 333760: "HPV16", 333761: "HPV18", 10298: "HSV-1",
        10310: "HSV-2", 37296: "KSHV", 11908: "HTLV-1, HTLV-I", 11276: "VSV", 10335: "VZV", 11757: "MMTV",
        694009: "SARS-CoV", 2697049: "SARS-CoV-2", 64320: "ZIKV", 12637: "DENV", 1773: "Mtb, M.tb",
    }
)  # fmt: skip

# These name a species only in lower case.
ALSO_SYMBOLS_OR_SURNAMES = frozenset({"cat", "men", "man", "pig", "hen", "pea", "lamb", "child", "cotton", "salmon"})

# Names of genera and common names in NCBI Taxonomy that are far more often ordinary words, places or people.
ORDINARY_WORDS = frozenset(
    """cancer permit permits turkey guinea orange olive prion prions bears major minor medics medic lotus
    spots names cones blues monarch emperor hobby swift ruffs laser lasers codon tapes axis basilica electra
    argentina virginia victoria india china tanga pandora proteus aurora janus hydra iris spea arena
    synthetic vector vectors plasmid plasmids hybrid hybrids unknown unidentified metagenome transposon transposons
    tiger mole moles sole soles drill drills ass asses rape scales scale seals dates pilot pilots manta gemma
    bacillus bacteria lens thymus areas delta alpha sigma helix nasa pinna lamina fossa sinus scleroderma ataxia
    purpura glomus dialysis stoma syrinx retina cornea aorta ileum caecum fovea tibia planum tuber
    beaver wells whiting weaver weavers hedgehog hedgehogs snail snails slug slugs dachshund comet comets cardinal
    twister tetra cline clines mates midge adder adders fisher graze skate slider sliders""".split()  # noqa: SIM905
) | {"desert hedgehog", "indian hedgehog"}
