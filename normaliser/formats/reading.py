"""Documents out of any file, folder or stream."""

import io
import logging
import os
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from typing import IO, Any, Literal, NamedTuple

from normaliser.documents import Document
from normaliser.errors import GenepinError
from normaliser.formats import limits
from normaliser.formats.containers import FILE_FAULTS, HEAD_BYTES, Input, fault_of, files_under, unpack
from normaliser.formats.recognition import DOCUMENT_SUFFIXES, UnknownFormatError, check_is_text, recognise
from normaliser.formats.records import Failure, Record, only_documents

log = logging.getLogger(__name__)


class _Parser(NamedTuple):
    """`function` is in a module of this package, imported when its format is met."""

    function: str
    takes: Literal["bytes", "lines", "untouched text"]
    has_keys: bool = False


_PARSERS = {
    "text": _Parser("plain_text.parse_text", "untouched text"),
    "pubtator": _Parser("pubtator.parse_pubtator", "lines"),
    "medline": _Parser("medline.parse_medline", "lines"),
    "pubmed-xml": _Parser("pubmed.parse_pubmed", "bytes"),
    "jats": _Parser("jats.parse_jats", "bytes"),
    "bioc-xml": _Parser("bioc_xml.parse_bioc_xml", "bytes"),
    "bioc-json": _Parser("json_documents.parse_json", "bytes", has_keys=True),
    "jsonl": _Parser("json_documents.parse_json_lines", "lines", has_keys=True),
}
INPUT_FORMATS = (*_PARSERS, "table")
_SURROGATE = re.compile("[\ud800-\udfff]")


@dataclass(frozen=True)
class ReadOptions:
    """With no `format`, each file's own is recognised. The columns are those of a table, or the keys of JSON."""

    format: str | None = None
    text_columns: tuple[str, ...] = ()
    id_column: str | None = None

    def __post_init__(self) -> None:
        if self.format not in (None, *INPUT_FORMATS):
            raise GenepinError(f"unknown input format {self.format!r}; choose from {', '.join(INPUT_FORMATS)}")


def read_documents(
    source: str | os.PathLike[str] | IO[bytes],
    *,
    format: str | None = None,
    text_column: str | Iterable[str] = (),
    id_column: str | None = None,
    on_error: Callable[[GenepinError], object] | None = None,
) -> Iterator[Document]:
    """Stream the documents of a file, a folder, an archive or an open binary file.

    A record that cannot be read raises `GenepinError`, unless `on_error` is given: that is called with the error,
    and the rest are read. PubMed's deletions are passed over.
    """
    options = ReadOptions(format, (text_column,) if isinstance(text_column, str) else tuple(text_column), id_column)
    if isinstance(source, str | os.PathLike):
        return only_documents(read_path(Path(source), options), on_error)
    return only_documents(read_stream(source, str(getattr(source, "name", "input")), options), on_error)


def read_path(path: Path, options: ReadOptions) -> Iterator[Record]:
    if not path.is_dir():
        yield from read_file(path, options)
        return
    for file in files_under(path):
        yield from read_file(file, options, found=True)


def read_file(path: Path, options: ReadOptions, *, found: bool = False) -> Iterator[Record]:
    """A file that was `found` in a folder, and not named by the user, is skipped if it holds no documents."""
    try:
        with path.open("rb") as stream:
            yield from read_stream(stream, str(path), options, found=found)
    except OSError as error:
        yield Failure(str(path), "", fault_of(error))


def read_stream(stream: IO[bytes], name: str, options: ReadOptions, *, found: bool = False) -> Iterator[Record]:
    """Never raises for what the stream holds. `name` is for messages, and gives the extension."""
    skipped: list[str] = []
    for file in unpack(stream, name, found):
        if isinstance(file, Failure):
            yield file
            continue
        last = ""
        try:
            file.meter.start_record()
            for record in _parse(file, options):
                yield checked(record, file.name) if isinstance(record, Document) else record
                last = record.id
                file.meter.start_record()
        except UnknownFormatError as error:
            if file.found and file.path.suffix.lower() not in DOCUMENT_SUFFIXES:
                skipped.append(f"{file.name}: skipped: {error}")
            else:
                yield Failure(file.name, "", str(error))
        except (*FILE_FAULTS, GenepinError) as error:
            reason = fault_of(error).removeprefix(file.name).lstrip(":, ")
            yield Failure(file.name, "", f"{reason}; nothing after document {last} was read" if last else reason)
    if skipped:
        log.warning("%s%s", skipped[0], f" (and {len(skipped) - 1} more in {name})" if len(skipped) > 1 else "")


def _parse(file: Input, options: ReadOptions) -> Iterator[Record]:
    head = file.stream.peek(HEAD_BYTES)
    format = options.format or recognise(head, file.path.suffix.lower(), any_text=not file.found)
    if format == "table" or (format == "text" and options.text_columns and not (options.format or file.found)):
        if file.found and not (options.text_columns or options.format):
            raise UnknownFormatError("a table in a folder is read only with --text-column")
        from normaliser.formats.text_column import parse_table

        return parse_table(file, options.text_columns, options.id_column)
    check_is_text(head)
    parser = _PARSERS[format]
    module, function = parser.function.split(".")
    parse: Callable[..., Iterator[Record]] = getattr(import_module(f"normaliser.formats.{module}"), function)
    content: IO[Any] = file.stream
    if parser.takes != "bytes":
        # Bytes that are not UTF-8 are carried as surrogates, so that they fail only the record that holds them.
        content = io.TextIOWrapper(file.stream, "utf-8-sig", "surrogateescape", None if parser.takes == "lines" else "")
    return parse(content, file.name, *((options.text_columns, options.id_column) if parser.has_keys else ()))


def checked(document: Document, source: str) -> Document | Failure:
    try:
        limits.check_length(len(document.text))
    except ValueError as error:
        return Failure(source, document.id, str(error))
    if found := _SURROGATE.search(document.text) or _SURROGATE.search(document.id):
        return Failure(source, document.id, f"character {found.start()} is not UTF-8; save the file as UTF-8")
    return document
