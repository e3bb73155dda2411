import re
from pathlib import Path

from normaliser import GeneMatch, Mention, RankedGene
from normaliser.formats.reading import INPUT_FORMATS
from normaliser.formats.rows import GeneRow, MentionRow
from normaliser.formats.writing import OUTPUT_FORMATS
from normaliser.results import SpeciesEvidence, Variant
from species.mentions import SpeciesMention


def quoted_in(page):
    return set(re.findall(r"`([\w-]+)`", (Path(__file__).parents[3] / "docs" / page).read_text(encoding="utf-8")))


def test_every_key_and_column_is_documented():
    records = (GeneMatch, RankedGene, SpeciesEvidence, SpeciesMention, Variant, GeneRow, MentionRow)
    keys = {*Mention.__slots__, *(field for record in records for field in record._fields)}
    assert keys - quoted_in("output.md") == set()


def test_every_format_is_documented():
    assert {*INPUT_FORMATS, *OUTPUT_FORMATS} - quoted_in("formats.md") == set()
