"""The named characters of the JATS and PubMed DTDs, which are never loaded."""

import unicodedata
from html.entities import html5

# ISO 8879's first two Greek sets, which HTML lacks: &bgr; is β, &Dgr; is Δ, and &aacgr; is ά.
_GREEK = "a b g d e z ee th i k l m n x o p r sf s t u ph kh ps oh"
_ACCENTS = {"": "", "ac": "\u0301", "di": "\u0308", "dia": "\u0308\u0301"}
_OTHERS = {"gcaron": "ǧ", "Hmacr": "H\u0304", "franc": "₣", "Thetas": "Θ", "b.epsi": "ε", "b.upsi": "υ"}

_ENTITIES = _OTHERS | {
    f"{case(name)}{mark}gr": unicodedata.normalize("NFC", case(chr(code)) + accent)
    for code, name in enumerate(_GREEK.split(), ord("α"))
    for case in (str.lower, str.upper)
    for mark, accent in _ACCENTS.items()
}


def entity_text(name: str) -> str | None:
    """The fourth Greek set is the same letters in bold: &b.beta; is β too."""
    return _ENTITIES.get(name) or html5.get(f"{name.removeprefix('b.')};")
