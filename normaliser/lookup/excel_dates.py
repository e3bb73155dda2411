"""The symbols that a spreadsheet may have turned into a date (Ziemann et al. 2016; Abeysooriya et al. 2021)."""

import re
from collections.abc import Collection, Sequence
from datetime import date, timedelta

from indexer.lexicon import Lexicon
from normaliser.lookup.answers import Answer
from normaliser.lookup.names import match_names, name_keys
from normaliser.lookup.ranking import GRADE, LAST_CLOSE, Match, decide

# For each month, the stems of symbols that are read as it, and how spreadsheets of other languages show it.
MONTHS = (
    ("JAN", "january janv ene gen jän"),
    ("FEB", "february févr fev"),
    ("MARCH MARC MAR", "mars märz mrz mär mrt marzo"),
    ("APR APRIL", "avr abr"),
    ("MAY", "mai mag mei maj"),
    ("JUN JUNE", "juin giu"),
    ("JUL", "july juil lug"),
    ("AUG", "august août ago"),
    ("SEPT SEP", "september set"),
    ("OCT", "october okt ott out"),
    ("NOV", "november"),
    ("DEC", "december déc dez dic des"),
)
SERIAL_EPOCH = date(1899, 12, 30)
SERIALS = range((date(1995, 1, 1) - SERIAL_EPOCH).days, (date(2050, 1, 1) - SERIAL_EPOCH).days)
# Some languages read SEPT9 as September 2009. No such symbol has a number above 15.
YEARS_FROM_NUMBERS = range(2001, 2016)

_MONTH_BY_WORD = {word.lower(): month for month, words in enumerate(MONTHS, 1) for word in " ".join(words).split()}
_MONTH = rf"(?P<month>{'|'.join(_MONTH_BY_WORD)})\.?"
_GAP = r"[-‐‑–./ ]{1,2}"
_MIDNIGHT = r"(?:[T ](?:0?0:00(?::00(?:\.0+)?)?Z?|12:00(?::00)? AM))?"
_ANY_YEAR = rf"(?:,?{_GAP}(?:[0-9]{{2}}){{1,2}})?"
_DAY_FIRST = re.compile(rf"(?P<day>[0-9]{{1,2}}){_GAP}{_MONTH}{_ANY_YEAR}", re.IGNORECASE)
_MONTH_FIRST = re.compile(rf"{_MONTH}{_GAP}(?P<day>[0-9]{{1,2}}){_ANY_YEAR}", re.IGNORECASE)
_YEAR_FIRST = re.compile(rf"([0-9]{{4}})[-/.]([0-9]{{1,2}})[-/.]([0-9]{{1,2}}){_MIDNIGHT}")
_YEAR_LAST = re.compile(rf"([0-9]{{1,2}})([-/.])([0-9]{{1,2}})\2([0-9]{{4}}|[0-9]{{2}}){_MIDNIGHT}")


def symbols_of_date(text: str) -> list[str]:
    """Every symbol that could have become this date, whether or not a gene has it."""
    if named := _DAY_FIRST.fullmatch(text) or _MONTH_FIRST.fullmatch(text):
        return _symbols([(_MONTH_BY_WORD.get(named["month"].lower(), 0), int(named["day"]))])
    if numbers := _YEAR_FIRST.fullmatch(text):
        return _symbols(_readings(*map(int, numbers.groups())))
    if numbers := _YEAR_LAST.fullmatch(text):
        first, second, year = int(numbers[1]), int(numbers[3]), int(numbers[4]) % 100 + 2000
        month_first = _readings(year, first, second) if numbers[2] != "." else []
        return _symbols(month_first + _readings(year, second, first))
    return []


def symbols_of_serial(number: int) -> list[str]:
    if number not in SERIALS:
        return []
    day = SERIAL_EPOCH + timedelta(number)
    return _symbols(_readings(day.year, day.month, day.day))


def repair_date(
    lexicon: Lexicon, text: str, symbols: Collection[str], tax_id: int, chromosome: str | None
) -> Answer | None:
    """The answer of the symbol that matches best. Symbols that match equally well, for other genes, are ambiguous."""
    found = match_names(lexicon, {symbol: name_keys(symbol) for symbol in symbols}, tax_id)
    close = {symbol: [m for m in matches.values() if m.grade <= LAST_CLOSE] for symbol, matches in found.items()}
    readings = [(_standing(m, chromosome), decide(symbol, m, chromosome)) for symbol, m in close.items() if m]
    if not readings:
        return None
    readings.sort(key=lambda reading: reading[0])
    best = [answer for standing, answer in readings if standing == readings[0][0]]
    genes = {answer.genes[0].gene_id: answer.genes[0] for answer in best}
    sure = len(genes) == 1 and all(answer.status == "matched" for answer in best)
    for _, answer in readings:
        genes |= {gene.gene_id: gene for gene in answer.genes if gene.gene_id not in genes}
    meanings = "; or ".join(f"{answer.query}, {answer.reason}" for answer in best)
    reason = f"a date made by a spreadsheet from {meanings}"
    return Answer(text, "matched" if sure else "ambiguous", tuple(genes.values()), reason, "excel_date")


def _standing(matches: Sequence[Match], chromosome: str | None) -> tuple[bool, int]:
    """The table may be of any age, so today's symbol is no likelier than a former one, nor SEP2 than Sep-2."""
    oldest = GRADE["former_symbol", "case"]
    elsewhere = not any(match.gene.chromosome.upper() == chromosome for match in matches)
    return elsewhere, min(
        oldest if match.match.endswith("symbol") and match.via is None else max(match.grade, oldest)
        for match in matches
    )


def _readings(year: int, month: int, day: int) -> list[tuple[int, int]]:
    return [(month, day), (month, year - 2000)] if day == 1 and year in YEARS_FROM_NUMBERS else [(month, day)]


def _symbols(readings: Sequence[tuple[int, int]]) -> list[str]:
    possible = [(month, number) for month, number in readings if 1 <= month <= 12 and 1 <= number <= 31]
    return list(dict.fromkeys(f"{stem}{number}" for month, number in possible for stem in MONTHS[month - 1][0].split()))
