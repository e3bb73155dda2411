"""Tells a species that is studied from one that only supplied an antibody, a serum, a reporter or a host."""

import re
from functools import cache
from typing import NamedTuple

from species.mentions import HUMAN

REACH = 48

SERUM_DONORS = frozenset({9913, 9796, 9925, 9793, 9940, 9986, 10141})
YEASTS = frozenset({4932, 559292})
BACTERIAL_HOSTS = frozenset({562, 83333, 511145})
OTHER_HOSTS = frozenset({4922, 8355, 10029, 9534, 10036})
VECTOR_VIRUSES = frozenset({10359, 10633, 11757, 10298, 11276})
# Sf9 cells, Renilla, the firefly and horseradish are hardly ever the subject of a paper that names genes.
ALWAYS = frozenset({7108, 6136, 7054, 3704})

EXPRESSED_IN = (
    r"(?:express\w+|produc\w+|synthesi[sz]ed|purified|transfect\w+|transform\w+|cloned|injected|propagated)"
    r"(?: [\w-]+){0,4} (?:in|into|from)(?: the)?(?: transfected| recombinant)? "
)
HOST_STRAINS = r"BL21|DH5|DH10|XL\W?1|TOP10|JM109|Rosetta|competent"
NOT_AN_ANTIBODY = r"inflamm|apopt|tumou?r|cancer|oxid|vir[au]|microb|bacter|m[uü]ller|sense|gen|thromb|tryps|angio"


class Rule(NamedTuple):
    """What stands just before or after the species' name. No `taxa` means every species."""

    before: str = ""
    after: str = ""
    taxa: frozenset[int] | None = None
    spares_human: bool = False


RULES = (
    Rule(before=r"(?:anti|α)\W?(?:(?:mouse|rabbit|rat|goat|human)(?:/|-? (?:and|or) -?))?"),
    Rule(
        after=rf"(?:\W\w+clonal)?\W(?:anti\W(?!{NOT_AN_ANTIBODY})|anti(?:mouse|rabbit|rat|goat|human)|α-(?:mouse|rabbit))"
    ),
    Rule(after=r" (?:\w+clonal|antiser|antibod|secondary anti|primary anti|[mp]Abs?\b|IgG|isotype)", spares_human=True),
    Rule(before=r"(?:\w+clonal|raised in|immuni[sz]ing|antibod\w+ (?:from|in)) ", spares_human=True),
    Rule(after=r" (?:pre-?immune |immune )?(?:serum|sera)\b", taxa=SERUM_DONORS),
    Rule(after=r" (?:reticulocyte|red blood|erythrocytes|thymus (?:DNA|histone)|pituitary extract)", taxa=SERUM_DONORS),
    Rule(after=r" (?:intestin\w+ (?:alkaline )?phosphatase|growth hormone poly|complement\b)", taxa=SERUM_DONORS),
    Rule(
        after=r" (?:serum albumin|sperm DNA|germ (?:agglutinin|extract|lysate)|etch|egg\W(?:white )?lysozyme)",
        spares_human=True,
    ),
    Rule(after=r" (?:luciferase|(?:beta|β|b)\W?(?:actin promoter|galactosidase|globin (?:intron|poly))|lacZ)"),
    Rule(after=r"(?:\Wbased)?\W(?:(?:one|two|three|tri|[123])\W?hybrid|extract\b|tRNA\b|artificial chr)", taxa=YEASTS),
    Rule(after=r" (?:interaction\W(?:trap|mating)|surface display|nitrogen base|strain (?:AH109|Y187))", taxa=YEASTS),
    Rule(before=r"hybrid (?:\w+ ){0,2}in ", taxa=YEASTS),
    Rule(before=EXPRESSED_IN, taxa=BACTERIAL_HOSTS | OTHER_HOSTS),
    Rule(after=rf"(?: strain| cells)?\W+(?:{HOST_STRAINS}|express|derived|host|LPS|lipopolys)", taxa=BACTERIAL_HOSTS),
    Rule(before=rf"(?:{HOST_STRAINS})\w*(?:\W+(?:DE3|pLys\w))*\W+", after=r" codon\Woptimi", taxa=BACTERIAL_HOSTS),
    Rule(after=r"(?: laevis)? oocytes? (?:express|inject|system)", taxa=OTHER_HOSTS),
    Rule(after=r"\W(?:\w+\W){0,2}(?:promoter|enhancer|poly|LTR|Cre\b|tk\b|driven|pseudotyp)", taxa=VECTOR_VIRUSES),
)


def is_reagent(text: str, start: int, end: int, tax_id: int) -> bool:
    before, after = _patterns(tax_id if tax_id in _NAMED_IN_RULES else 0)
    return bool(tax_id in ALWAYS or after.match(text, end) or before.search(text, max(start - REACH, 0), start))


_NAMED_IN_RULES = frozenset({HUMAN}).union(*(rule.taxa or () for rule in RULES))


@cache
def _patterns(tax_id: int) -> tuple[re.Pattern[str], re.Pattern[str]]:
    rules = [r for r in RULES if (not r.taxa or tax_id in r.taxa) and not (r.spares_human and tax_id == HUMAN)]
    before = "|".join(rule.before for rule in rules if rule.before).replace(" ", r"\s")
    after = "|".join(rule.after for rule in rules if rule.after).replace(" ", r"\s")
    return re.compile(rf"\b(?:{before})\Z", re.IGNORECASE), re.compile(after, re.IGNORECASE)
