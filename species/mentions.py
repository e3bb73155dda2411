"""What the species finder reports."""

from typing import Literal, NamedTuple

HUMAN, MOUSE, RAT = 9606, 10090, 10116

Kind = Literal["name", "genus", "implied", "cell_line", "reagent"]


class SpeciesMention(NamedTuple):
    """Words that point to a species.

    `implied` is a word such as "patients" or "C57BL/6". `reagent` is a species named only as the source of an
    antibody, a serum or an expression host; it says nothing about the genes of the document.
    """

    start: int
    end: int
    text: str
    tax_id: int
    kind: Kind
