"""Everything that one `annotate` command is asked to read."""

import io
import re
import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

from normaliser.errors import GenepinError
from normaliser.formats.containers import files_under
from normaliser.formats.plain_text import text_document
from normaliser.formats.reading import ReadOptions, checked, read_file, read_stream
from normaliser.formats.records import Record
from normaliser.tables.reading import read_table

STDIN = Path("-")
# What is typed in place of a file's name.
_NO_FILE = {
    r"^\d+$": "to fetch an abstract from PubMed, use --pmid",
    r"^PMC\d+$": "to fetch an article from PubMed Central, use --pmcid",
    " ": "to annotate the words themselves, use --text",
}


@dataclass(frozen=True)
class Inputs:
    texts: Sequence[str]
    paths: Sequence[Path]
    pmids: Sequence[str]
    pmcids: Sequence[str]
    options: ReadOptions

    def check(self, output: Path | None) -> None:
        """A slip of the keyboard is found before any work is done."""
        for path in self.paths:
            if path == STDIN:
                continue
            try:
                path.stat()
            except OSError as error:
                hint = next((f"; {hint}" for pattern, hint in _NO_FILE.items() if re.search(pattern, str(path))), "")
                raise GenepinError(f"{str(path)[:200]}: {error.strerror}{hint}") from error
            if output and output.is_file() and output.samefile(path):
                raise GenepinError(f"{output}: the output would replace an input; choose another name")

    def records(self, output: Path | None = None) -> Iterator[Record]:
        """An earlier run's `output` in an input folder is not read."""
        fetched = self._fetched()
        for number, text in enumerate(self.texts, 1):
            yield checked(text_document(str(number), text), "--text")
        for path in self.paths:
            if path == STDIN:
                yield from read_stream(sys.stdin.buffer, "stdin", self.options)
            elif not path.is_dir():
                yield from read_file(path, self.options)
            else:
                for file in files_under(path):
                    if not (output and file.resolve() == output.resolve()):
                        yield from read_file(file, self.options, found=True)
        yield from fetched

    def _fetched(self) -> Iterator[Record]:
        if not (self.pmids or self.pmcids):
            return iter(())
        from normaliser.formats.eutils import PMC, PUBMED, EUtilities, parse_ids

        service = EUtilities()
        pmids, pmcids = parse_ids(_expanded(self.pmids), PUBMED), parse_ids(_expanded(self.pmcids), PMC)
        return chain(service.fetch(pmids, PUBMED), service.fetch(pmcids, PMC))


def read_list(path: Path) -> list[str]:
    """One entry a line, or a table of one column. Empty lines and those that begin with # are left out."""
    entries = []
    for row in read_table(io.BytesIO(path.read_bytes()), str(path)).rows:
        cells = [text for text in row.texts if text]
        if cells and not cells[0].startswith("#"):
            if len(cells) > 1:
                advice = "give one entry a line, in quotation marks if it holds a comma"
                raise GenepinError(f"{path}: line {row.number} has {len(cells)} columns; {advice}")
            entries += cells
    return entries


def _expanded(values: Sequence[str]) -> list[str]:
    """`@FILE` stands for the IDs in that file."""
    return [each for value in values for each in (read_list(Path(value[1:])) if value.startswith("@") else [value])]
