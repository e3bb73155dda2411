"""The forms under which a name in text may stand in the lexicon, from the plainest to the loosest."""

import re
from enum import IntEnum
from typing import NamedTuple

from normaliser.tuples import new


class Change(IntEnum):
    NONE = 0
    PLURAL = 1
    ASIDE = 2
    GENERIC_WORD = 3
    SPECIES_PREFIX = 4
    TAG = 5
    MICRO_RNA = 6
    RECEPTOR = 7
    CLAUSE = 8
    FIRST_OF_SERIES = 9
    ISOFORM = 10
    PART_OF_NAME = 11
    FIRST_WORDS = 12
    LAST_WORDS = 13
    FAMILY_MEMBER = 14
    INITIALS = 15
    REMEMBERED = 16


class Form(NamedTuple):
    text: str
    change: Change


SPECIES_PREFIXES = {
    9606: "h hu Hu Hs hs rh rhu hsa- Hsa-",
    10090: "m mu Mm rm mmu- Mmu-",
    10116: "r rno-",
    7227: "d D Dm dm dme-",
    7955: "z zf Dr dre-",
    4932: "y Sc sc",
    4896: "Sp",
    6239: "Ce ce cel-",
    3702: "At ath-",
    8355: "x X Xl",
    4530: "Os",
    9913: "b",
    9031: "c ch",
    9823: "po",
}
_TAXON_OF_PREFIX = {prefix: tax_id for tax_id, prefixes in SPECIES_PREFIXES.items() for prefix in prefixes.split()}
_PREFIX = re.compile(
    r"(?:[A-Za-z][a-z]{2}-(?=mi|let)|[a-z]{1,3}-?(?=[A-Z])|[A-Z][a-z]-?(?=[A-Z])|[DXH]-?(?=[A-Z]?[a-z]{2})|h(?=p\d))(?=..)"
)
_PLAIN_WORD = re.compile("[A-Za-z][a-z]+")
_TAGS = "[EeMm]?[GYRC]FP|FLAG|Flag|GST|HA|His6?|mCherry|[Ll]uc|[Ll]acZ|Fc"
_STATES = "p|P|Ad|AAV|[Aa]nti|[Pp]hospho|[Pp]ro|[Pp]re|DN|sh|si|c|v"
_ISOFORM = r"\d+|alpha|beta|gamma|delta|[αβγδ]|(?<=[\d -])[A-Za-z]{1,2}|(?<=[A-Z])[a-zLS]"
_MUTATION = r"[A-Z]\d{1,4}[A-Z]|(?:[A-Z][a-z]{2}|[STY])\d{2,4}(?:[A-Z][a-z]{2})?"
_GENERIC = "genes?|proteins?|mRNAs?|cDNAs?|transcripts?|promoter|enzyme|antigen|molecule|subunit|isoforms?|homologs?"
_DESCRIPTIVE = (
    "human|mouse|murine|rat|yeast|bovine|mammalian|recombinant|soluble|mutant|wild-type|phospho(?:rylated)?|cleaved"
    "|(?:proto-?)?oncogene|Drosophila|Arabidopsis|zebrafish"
)


def _rules(*rows: tuple[Change, str, str]) -> list[tuple[Change, re.Pattern[str], str]]:
    return [(change, re.compile(pattern), replacement) for change, pattern, replacement in rows]


# Each of these works on the result of those before it.
_TRIMS = _rules(
    (Change.ASIDE, r" ?\([^()]*\)", ""),
    (Change.GENERIC_WORD, rf"^(?:(?i:{_DESCRIPTIVE})[ -])+|(?:[ -](?:{_GENERIC}))+$", ""),
    (Change.TAG, rf"^(?:(?:{_TAGS}|{_STATES})-|pro(?=[a-z]{{5}}))(?=..)", ""),
    (Change.TAG, r"^(?:p|s|sh|si|dn|ca|wt|mut|pro|t|f|c|n|Delta|Δ|(?:g|γ|gamma)-?(?=H2))(?=[A-Z].)", ""),
    (Change.TAG, rf"(?<=..)(?:[ -]?(?:[-+−]/[-+−]|fl/fl|f/f|flox(?:/flox)?|c?KO|WT|[Cc]re(?:ERT?2?)?|Δ\w*|[Dd]elta\d+)"
                 rf"|[ :-]+(?:{_TAGS}|null|siRNA|shRNA)|(?:[ -]|(?<=\w{{3}}))(?:{_MUTATION})|\+)$", ""),
    (Change.TAG, r"(?<=[a-z]{2})(\d+)p$", r"\1"),
    (Change.PLURAL, r"(?<=[A-Z0-9]|(?<=[a-z]{2})[a-rt-z])s$", ""),
)  # fmt: skip
_MICRO_RNA = re.compile(
    r"(?i)(?:micro-? ?RNA|miRNA|miR)[ -]?(\d+)-?([a-z](?![a-z]))?(-\d(?!p))?|let-?(7)([a-z])?(-\d(?!p))?"
)
_RESPELLINGS = _rules(
    (Change.ASIDE, r"^.*\((\w+)\)(?=[ -]?\w)", r"\1"),
    (Change.RECEPTOR, r"(?<=\w)[ -]receptor\b", "R"),
    (Change.RECEPTOR, r"^(?:[Tt]he )?(.+?) (?:of|for) (?:the )?(.+)", r"\2 \1"),
    (Change.GENERIC_WORD, r"(?<=tumo)ur", "r"),
)
_GUESSES = _rules(
    (Change.FIRST_OF_SERIES, r"(?<=\D)$", " 1"),
    (Change.FIRST_OF_SERIES, r"(?<=\D)$", " 2"),
    (Change.FIRST_OF_SERIES, r"$", " A"),
    (Change.FIRST_OF_SERIES, r"(?<=\d)$", "-1"),
    (Change.FIRST_OF_SERIES, r"(?<=[a-z]{4})$", " like"),
    (Change.RECEPTOR, r"(?<=\w[A-Z\d])-?R(?=[ -]?(?:\d|I+|alpha|beta|$))", " receptor "),
    (Change.ISOFORM, rf"(?<=\w{{3}})[ .-]?(?:{_ISOFORM})$", ""),
    (Change.FIRST_WORDS, r"^[^ /-]+[ /-](?=...)", ""),
    (Change.FIRST_WORDS, r"^\S+ \S+ (?=...)", ""),
    (Change.LAST_WORDS, r"(?<=...)[ /-][^ /-]+$", ""),
    (Change.LAST_WORDS, r"(?<=...) \S+ \S+$", ""),
)  # fmt: skip


def species_prefix(name: str) -> str:
    """What may be a species' prefix, such as the h of hMAD."""
    return found[0] if (found := _PREFIX.match(name)) else ""


def prefix_taxon(name: str) -> int:
    prefix = species_prefix(name)
    return _TAXON_OF_PREFIX.get(prefix) or _TAXON_OF_PREFIX.get(prefix.rstrip("-").lower(), 0)


def close_forms(name: str) -> list[Form]:
    """The name, and what is left of it without prefixes, tags, alleles and plurals. The barest comes last."""
    forms = [Form(name, Change.NONE)]
    bare = name
    for change, pattern, replacement in _TRIMS:
        trimmed = pattern.sub(replacement, bare)
        if trimmed != bare and len(trimmed) > 1:
            bare = trimmed
            forms.append(Form(bare, max(change, forms[-1].change)))
    if (prefix := species_prefix(bare)) and (prefix_taxon(bare) or prefix.istitle()):
        stripped = Form(bare[len(prefix) :], max(Change.SPECIES_PREFIX, forms[-1].change))
        # The H of Hsp70 and the D of Dicer are seldom prefixes, so such a name stays the one to guess from.
        forms.insert(len(forms) - (len(prefix) == 1 and prefix.isupper()), stripped)
        bare = forms[-1].text
    respelled = [
        Form(pattern.sub(replacement, source, 1), change)
        for change, pattern, replacement in _RESPELLINGS
        if pattern.search(source := name if change is Change.ASIDE else bare)
    ]
    return _micro_rna_forms(bare) + respelled + forms


def loose_forms(bare: str) -> list[Form]:
    """Guesses, for a name whose close forms match nothing."""
    forms = [
        new(Form, (text, change))
        for change, pattern, replacement in _GUESSES
        if (text := pattern.sub(replacement, bare, 1)) != bare
    ]
    if bare.count(" ") > 1:
        initials = "".join(word[0] if _PLAIN_WORD.fullmatch(word) else word for word in re.split("[ -]", bare))
        forms.append(Form(initials.upper(), Change.INITIALS))
    return forms


def _micro_rna_forms(name: str) -> list[Form]:
    """A mature miRNA such as miR-125b-5p belongs to a gene such as MIR125B1."""
    if not (found := _MICRO_RNA.match(name)):
        return []
    number, letter, copy = (part or "" for part in (found.groups()[:3] if found[1] else found.groups()[3:]))
    stem = f"MIR{number}" if found[1] else "MIRLET7"
    endings = [letter + copy] if copy else [letter, f"{letter}-1", *([] if letter else ["a", "a-1"])]
    return [Form(stem + ending, Change.MICRO_RNA) for ending in endings]
