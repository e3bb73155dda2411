"""The commonest cell lines by species. Model-labelled; an index can add Cellosaurus for the rest."""

import re

from species.words import by_word

# Names that mean a cell line wherever they stand. Hyphens and spaces between their parts are free.
CELL_LINES = by_word(
    {
        9606: """HeLa, Hela, HELA, HeLa-S3, HEK, HEK293, Hek293, HEK293T, HEK293FT, 293T, 293FT, Jurkat, HepG2, Hep-G2,
            Hep3B, Huh7, HuH7, Huh7.5, HepaRG, SMMC-7721, BEL-7402, Bel-7402, MHCC97H, HCCLM3, SK-Hep-1, PLC/PRF/5,
            MCF7, MCF10A, MDA-MB-231, MDA-MB-468, MDA-MB-435, MDA-MB-453, MDA-MB-436, MDA-MB-361, T-47-D, SK-BR-3,
            SkBr3, BT474, BT549, ZR-75-1, Hs578T, SUM149, SUM159, HCC1937, HCC1954, HCC1143, HCC827, A549, H1299,
            H460, H1975, H1650, H358, H292, NCI-H460, NCI-H292, NCI-H1299, H295R, Calu-1, Calu-3, Calu-6, BEAS-2B,
            16HBE, HCT116, HCT15, HCT8, HT29, SW480, SW620, SW48, SW1116, SW1990, SW1353, Caco2, CaCo2, LoVo, DLD-1,
            LS174T, COLO205, Colo205, NCM460, LNCaP, DU145, 22Rv1, VCaP, DUCaP, C4-2B, RWPE-1, PANC-1, Panc-1,
            MIA-PaCa-2, Mia-PaCa-2, BxPC-3, AsPC-1, Capan-1, CAPAN-1, Capan-2, CFPAC-1, SGC7901, BGC823, MGC803, MKN45,
            MKN28, HGC27, GES-1, KATO-III, Eca109, KYSE150, KYSE30, K562, HL60, U937, THP-1, MOLT-4, Molt-4, CCRF-CEM,
            MV4-11, MOLM-13, Kasumi-1, OCI-AML3, NALM-6, Nalm-6, Raji, Daudi, Namalwa, BJAB, RPMI8226, U266, UT-7,
            HMC-1, NK-92, MEG-01, SH-SY5Y, SK-N-SH, SK-N-MC, SK-N-BE, SK-N-AS, IMR32, IMR90, U87, U87MG, U251, U373,
            U118, T98G, LN229, A172, Daoy, DAOY, U2-OS, Saos-2, SaOS-2, SAOS-2, MG63, 143B, HT1080, A431, HaCaT, A375,
            SK-MEL-28, SK-MEL-2, SK-OV-3, OVCAR-3, OVCAR-8, A2780, Caov-3, SiHa, CaSki, C-33-A, Ishikawa, HEC-1-A,
            HEC-1-B, BeWo, JEG-3, HTR-8/SVneo, NTERA-2, NTera2, Ntera2, Caki-1, Caki-2, 786-O, ACHN, UM-UC-3,
            HUVEC, HUVECs, HUVE, HMEC-1, EA.hy926, HASMC, HASMCs, HAECs, ARPE-19, hTERT-RPE1, WERI-Rb1, Weri-Rb1, WI-38,
            MRC-5, LX-2, FaDu, CAL27, Cal27, SCC25, HEp-2, Hep-2, CNE-2, TPC-1, hESC, hESCs, hiPSC, hiPSCs, hMSC,
            hMSCs""",
        10090: """NIH-3T3, 3T3, 3T3-L1, 3T3-F442A, MC3T3, MC3T3-E1, C2C12, RAW264, RAW264.7, Raw264.7, J774, J774A.1,
            Ba/F3, BaF3, FDC-P1, WEHI-231, WEHI-3, EL4, P815, CTLL-2, L929, L1210, L5178Y, B16-F10, B16-F1, 4T1, CT26,
            MC38, Neuro-2a, Neuro-2A, N2a, N1E-115, HT22, BV2, NSC-34, GT1-7, GT1-1, AtT-20, LbetaT2, MIN6, Min6,
            Hepa1-6, Hepa-1c1c7, AML12, ATDC5, C3H10T1/2, 10T1/2, MLO-Y4, NMuMG, HC11, mIMCD3, IMCD3, mpkCCD, bEnd.3,
            MLE-12, GL261, CMT-93, MA-10, 661W, HL-1, MEFs, mESC, mESCs, BMDM, BMDMs""",
        10116: """PC12, H9c2, H9C2, INS-1, INS-1E, RINm5F, RBL-2H3, NRK-52E, NRK-49F, IEC-6, IEC-18, A7r5, AR42J,
            H4IIE, H4IIEC3, BRL-3A, McA-RH7777, RH7777, FRTL-5, UMR-106, ROS17/2.8, HSC-T6, GH4C1, NR8383, RGC-5""",
        10029: "CHO-K1, Chinese hamster ovary",
        10036: "BHK, BHK-21, HIT-T15",
        9534: "COS-1, COS-7, Cos-1, Cos-7, CV-1, BSC-1",
        60711: "Vero, Vero-E6",
        9615: "MDCK",
        9823: "LLC-PK1, PK-15, IPEC-J2",
        9913: "MDBK, BAECs, MAC-T",
        9031: "DT40",
        7227: "Kc167",
        7108: "Sf9, Sf21",
    }
)

# Names that are also genes, chemicals or numbers, and so count only beside the word "cell".
DOUBTFUL_CELL_LINES = by_word(
    {
        9606: """293, PC3, PC9, HK2, RKO, AGS, KB, HEL, NB4, KG-1, TF-1, CEM, Ramos, T24, T84, RT4, J82, 5637, Y79, NT2,
            RD, HOS, BJ, RPE1, L02, LO2, PA-1, KGN, JAR, IM-9, TE-1, TK6, HFF, A498, SF188, HMEC, NHEK""",
        10090: "MEF, B16, RAW, 32D, P19, F9, MEL, LLC, A20, Y1, TM3, TM4, ST2, OP9, JB6, C127, G1E, S49, STO",
        10116: "C6, L6, GH3, NRK, RBL, Rat-1, Rat-2, RIN, A10, FAO, Fao, 3Y1, 832/13",
        10029: "CHO, V79",
        9534: "COS, Cos",
        9031: "DF-1, LMH",
        7227: "S2, SL2, Kc, Schneider",
        8355: "A6",
    }
)

# Cellosaurus has lines that share their names with kinds of cell and with the markers by which cells are sorted.
CELL_KINDS = re.compile(r"(?:CD|T[hHcr]|CA|ILC|NK|[BTMGS]-?)\d+[ab]?|p\d+|\d+|\D{1,4}|[A-Z]?[a-z]+")


def spellings(name: str) -> list[str]:
    """The name with and without a space at each joint: "HEK293T" gives "HEK 293T", "HEK293 T" and the rest."""
    first, *parts = re.findall(r"[A-Za-z]+|[0-9]+", name)
    found = [first]
    for part in parts:
        found = [start + joint + part for start in found for joint in ("", " ")]
    return found
