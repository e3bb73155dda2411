"""Everything that one `annotate` command is asked to read."""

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

STDIN = Path("-")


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
                hint = "; to annotate the words themselves, use --text" if " " in str(path) else ""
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
    """One entry a line. Empty lines and those that begin with # are left out."""
    try:
        lines = [line.strip() for line in path.read_text(encoding="utf-8-sig").splitlines()]
    except UnicodeDecodeError as error:
        raise GenepinError(f"{path}: byte {error.start} is not UTF-8; save the file as UTF-8") from error
    return [line for line in lines if line and not line.startswith("#")]


def _expanded(values: Sequence[str]) -> list[str]:
    """`@FILE` stands for the IDs in that file."""
    return [each for value in values for each in (read_list(Path(value[1:])) if value.startswith("@") else [value])]
