"""Results into any output format, as a stream."""

import gzip
import json
import os
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from typing import IO, NamedTuple, cast

from normaliser.errors import GenepinError
from normaliser.results import Result
from normaliser.whole_files import replacing


class _Format(NamedTuple):
    """`writer` is a module of this package and its function, imported on use. `takes` are its `WriteOptions`."""

    suffixes: tuple[str, ...]
    writer: str
    takes: tuple[str, ...] = ()


_FORMATS = {
    "table": _Format((".txt",), "terminal.write_table", ("rows",)),
    "jsonl": _Format((".jsonl", ".ndjson"), "writing.write_json_lines", ("include_text",)),
    "parquet": _Format((".parquet",), "parquet.write_parquet", ("include_text",)),
    "pubtator": _Format((".pubtator",), "pubtator_output.write_pubtator"),
    "bioc-xml": _Format((".xml",), "bioc_xml.write_bioc_xml"),
    "bioc-json": _Format((".json",), "bioc_output.write_bioc_json"),
    "tsv": _Format((".tsv",), "rows.write_tsv", ("rows",)),
    "csv": _Format((".csv",), "rows.write_csv", ("rows",)),
    "xlsx": _Format((".xlsx",), "rows.write_xlsx", ("rows",)),
    "html": _Format((".html", ".htm"), "report.write_report"),
}
OUTPUT_FORMATS = tuple(_FORMATS)


@dataclass(frozen=True)
class WriteOptions:
    format: str
    rows: str = "mentions"
    include_text: bool = False

    def __post_init__(self) -> None:
        if self.format not in _FORMATS:
            raise GenepinError(f"unknown output format {self.format!r}; choose from {', '.join(_FORMATS)}")
        if self.rows not in ("mentions", "genes"):
            raise GenepinError(f"rows are mentions or genes, not {self.rows!r}")
        for name, asked in (("rows", self.rows != "mentions"), ("include_text", self.include_text)):
            if asked and name not in _FORMATS[self.format].takes:
                fitting = ", ".join(format for format, known in _FORMATS.items() if name in known.takes)
                raise GenepinError(f"--{name.replace('_', '-')} is for {fitting}, and the format is {self.format}")


def write_results(
    results: Result | Iterable[Result],
    target: str | os.PathLike[str] | IO[bytes],
    *,
    format: str | None = None,
    rows: str = "mentions",
    include_text: bool = False,
) -> None:
    """Stream results to a file, which appears only when whole, or to an open binary file.

    The format is the one of the file's extension, unless given. A table has `rows` of "mentions" or of "genes".
    `include_text` adds each document's text and passages to JSON Lines.
    """
    results = [results] if isinstance(results, Result) else results
    if isinstance(target, str | os.PathLike):
        write_file(results, Path(target), WriteOptions(format or format_of(Path(target)), rows, include_text))
    else:
        write_stream(results, target, WriteOptions(format or "jsonl", rows, include_text))


def format_of(path: Path) -> str:
    suffix = Path(path.name.lower().removesuffix(".gz")).suffix
    for format, known in _FORMATS.items():
        if suffix in known.suffixes:
            return format
    suffixes = ", ".join(known.suffixes[0] for known in _FORMATS.values())
    advice = f"end it with one of {suffixes}, or give --format" + ("" if suffix else "; for a folder, use --output-dir")
    raise GenepinError(f"{path}: the name does not say the format; {advice}")


def write_file(results: Iterable[Result], path: Path, options: WriteOptions) -> None:
    with replacing(path) as out:
        if path.suffix.lower() != ".gz":
            write_stream(results, out, options)
            return
        with gzip.GzipFile("", "wb", 6, out, mtime=0) as packed:
            write_stream(results, cast(IO[bytes], packed), options)


def write_stream(results: Iterable[Result], out: IO[bytes], options: WriteOptions) -> None:
    known = _FORMATS[options.format]
    module, function = known.writer.split(".")
    write: Callable[..., None] = getattr(import_module(f"normaliser.formats.{module}"), function)
    write(results, out, *(getattr(options, name) for name in known.takes))


def write_json_lines(results: Iterable[Result], out: IO[bytes], include_text: bool) -> None:
    for result in results:
        line = json.dumps(result.to_dict(include_text=include_text), ensure_ascii=False)
        # JSON allows these raw, but `str.splitlines` and some editors end a line at them.
        for separator in "\x85\u2028\u2029":
            line = line.replace(separator, f"\\u{ord(separator):04x}")
        out.write(line.encode(errors="backslashreplace") + b"\n")
