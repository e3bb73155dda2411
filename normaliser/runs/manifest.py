"""The record of a corpus run. docs/large-runs.md describes the file, and later releases must go on reading it."""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any, Self

from normaliser.errors import GenepinError

FORMAT_VERSION = 1


@dataclass(frozen=True)
class Receipt:
    """What became of one input. `part` is None if it holds no records at all, like a README or a checksum."""

    input: str
    input_bytes: int
    input_modified_ns: int
    input_sha256: str
    part: str | None
    part_bytes: int
    genepin: str
    documents_in: int
    documents_out: int
    deletions: list[dict[str, str]]
    failures: list[dict[str, str]]


@dataclass
class Manifest:
    """`unfinished` has the reason for each input that was tried and has no receipt."""

    versions: dict[str, str]
    options: dict[str, Any]
    receipts: dict[str, Receipt] = field(default_factory=dict)
    unfinished: dict[str, str] = field(default_factory=dict)
    complete: bool = False

    def totals(self) -> dict[str, int]:
        receipts = self.receipts.values()
        return {
            "parts": sum(receipt.part is not None for receipt in receipts),
            "documents_in": sum(receipt.documents_in for receipt in receipts),
            "documents_out": sum(receipt.documents_out for receipt in receipts),
            "deletions": sum(len(receipt.deletions) for receipt in receipts),
            "failures": sum(len(receipt.failures) for receipt in receipts),
        }

    def to_json(self) -> str:
        """It has no clock times and no order of arrival, so that it too is the same for any number of workers."""
        stored = {
            "format_version": FORMAT_VERSION,
            "complete": self.complete,
            "versions": self.versions,
            "options": self.options,
            "totals": self.totals(),
            "unfinished": [{"input": name, "reason": reason} for name, reason in sorted(self.unfinished.items())],
            "inputs": [asdict(receipt) for _, receipt in sorted(self.receipts.items())],
        }
        return json.dumps(stored, indent=1) + "\n"

    @classmethod
    def read(cls, path: Path, journal: Path) -> Self:
        """The `journal` has a line for each receipt since the manifest was written. Its last may be cut off."""
        try:
            stored = json.loads(path.read_bytes())
            if (version := stored["format_version"]) != FORMAT_VERSION:
                raise GenepinError(f"{path}: it has format {version} and this genepin reads format {FORMAT_VERSION}")
            lines = journal.read_bytes().split(b"\n")[:-1] if journal.exists() else []
            receipts = {each["input"]: Receipt(**each) for each in [*stored["inputs"], *map(json.loads, lines)]}
            unfinished = {each["input"]: each["reason"] for each in stored["unfinished"]}
            return cls(dict(stored["versions"]), dict(stored["options"]), receipts, unfinished, stored["complete"])
        except (ValueError, KeyError, TypeError) as error:
            raise GenepinError(f"{path}: not a genepin manifest, or a damaged one; choose another folder") from error
