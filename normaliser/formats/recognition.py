"""Which format a file has, from its first bytes, and from its extension where those do not say."""

import re
from codecs import BOM_UTF16_BE, BOM_UTF16_LE

_SUFFIXES = {
    ".csv": "table",
    ".tsv": "table",
    ".xlsx": "table",
    ".jsonl": "jsonl",
    ".ndjson": "jsonl",
    ".json": "bioc-json",
    ".xml": "jats",
    ".nxml": "jats",
    ".nbib": "medline",
    ".pubtator": "pubtator",
}
_TEXT_SUFFIXES = {"", ".txt", ".text", ".md"}
# In a folder, an unreadable file with one of these is a failure, and any other is a stray.
DOCUMENT_SUFFIXES = frozenset({".txt", ".nxml", ".nbib", ".pubtator", ".json", ".jsonl", ".ndjson"})

_XML_ROOTS = {
    "PubmedArticleSet": "pubmed-xml",
    "PubmedBookArticleSet": "pubmed-xml",
    "PubmedArticle": "pubmed-xml",
    "PubmedBookArticle": "pubmed-xml",
    "article": "jats",
    "pmc-articleset": "jats",
    "OAI-PMH": "jats",
    "collection": "bioc-xml",
}
_NOT_TEXT = {
    b"%PDF": "this is a PDF file; give its text, or its XML from PubMed Central (--pmcid)",
    b"PK\x03\x04": "this is a Word or zip file; save it as plain text, or unzip it",
    b"{\\rtf": "this is an RTF file; save it as plain text",
    BOM_UTF16_LE: "this is UTF-16 text; save it as UTF-8",
    BOM_UTF16_BE: "this is UTF-16 text; save it as UTF-8",
}

_XML_PROLOG = re.compile(r"<!--.*?(?:-->|\Z)|<\?.*?(?:\?>|\Z)", re.DOTALL)
_XML_ROOT = re.compile(r"<([A-Za-z][\w:.-]*)[\s>/]")
_JSON = re.compile(r'[\[\s]*\{\s*"')
_JSON_LINES = re.compile(r"\{.*\}\s*\n\s*\{")
_PUBTATOR = re.compile(r"(?:.*\n){0,20}?[^|\t\n]{1,200}\|(?:t|a|title|abstract|front)\|")
_MEDLINE = re.compile(r"(?:.*\n){0,5}?(?:PMID|PMC )- ")
_RIS = re.compile(r"TY  - ")


class UnknownFormatError(ValueError):
    """The file is of no format that is read."""


def recognise(head: bytes, suffix: str, *, any_text: bool) -> str:
    """With `any_text`, what is of no other format is plain text whatever its extension."""
    by_suffix = _SUFFIXES.get(suffix)
    if by_suffix == "table" or (head.startswith(b"PK\x03\x04") and b"xl/" in head):
        return "table"
    check_is_text(head)
    text = head.decode("utf-8-sig", "replace").replace("\r", "\n").lstrip()
    if text.startswith("<"):
        root = _XML_ROOT.search(_XML_PROLOG.sub("", text))
        if root and root[1] in _XML_ROOTS:
            return _XML_ROOTS[root[1]]
        if root and (text[1] in "?!" or suffix not in _TEXT_SUFFIXES):
            if root[1].lower() == "html":
                raise UnknownFormatError("this is a web page; give its text, or its XML from PubMed Central (--pmcid)")
            raise UnknownFormatError(f"<{root[1]}> is not the root of JATS, PubMed XML or BioC")
    if _JSON.match(text):
        return "jsonl" if (by_suffix == "jsonl" and text[0] == "{") or _JSON_LINES.match(text) else "bioc-json"
    if _PUBTATOR.match(text):
        return "pubtator"
    if _MEDLINE.match(text):
        return "medline"
    if _RIS.match(text):
        raise UnknownFormatError("this is an RIS file; export the references in PubMed's format or as CSV")
    if by_suffix or any_text or suffix in _TEXT_SUFFIXES:
        return by_suffix or "text"
    raise UnknownFormatError("its format is not known")


def check_is_text(head: bytes) -> None:
    for start, message in _NOT_TEXT.items():
        if head.startswith(start):
            raise UnknownFormatError(message)
    if b"\0" in head[:1024]:
        raise UnknownFormatError("this is not a text file")
