"""The JSON record as Parquet: a row for each document, with the same names and nesting."""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import IO, Any

from normaliser.errors import GenepinError
from normaliser.results import Result

try:
    import pyarrow as pa
    from pyarrow import parquet
except ModuleNotFoundError as error:
    raise GenepinError('Parquet needs PyArrow: pip install ".[parquet]" in a clone of genepin') from error

# Records are turned into columns a few at a time, since they take ten times the memory as Python's objects.
SLICE_DOCUMENTS = 32
ROW_GROUP_BYTES = 4_000_000

_INTEGER, _REAL, _TEXT = pa.int64(), pa.float64(), pa.string()


def _list_of(**fields: Any) -> Any:
    return pa.list_(pa.struct(fields))


_SPAN = {"start": _INTEGER, "end": _INTEGER}
_GENE = {"gene_id": _INTEGER, "symbol": _TEXT, "tax_id": _INTEGER}
_MATCHES = _list_of(**_GENE, confidence=_REAL, name=_TEXT, column=_TEXT, via=_INTEGER)
_COLUMNS = {
    "id": _TEXT,
    "metadata": pa.map_(_TEXT, _TEXT),
    "mentions": _list_of(
        **_SPAN,
        text=_TEXT,
        type=_TEXT,
        confidence=_REAL,
        tax_ids=pa.list_(_INTEGER),
        genes=_MATCHES,
        alternatives=_MATCHES,
        members=_MATCHES,
        species_evidence=_list_of(tax_id=_INTEGER, reason=_TEXT, **_SPAN, text=_TEXT),
        variants=_list_of(**_SPAN, score=_REAL, family_score=_REAL),
    ),
    "species": _list_of(**_SPAN, text=_TEXT, tax_id=_INTEGER, kind=_TEXT),
    "genes": _list_of(
        **_GENE, score=_REAL, confidence=_REAL, mentions=_INTEGER, sections=pa.list_(_TEXT), evidence=_TEXT
    ),
}
_TEXT_COLUMNS = {"text": _TEXT, "passages": _list_of(**_SPAN, section=_TEXT)}


def write_parquet(results: Iterable[Result], out: IO[bytes], include_text: bool) -> None:
    schema = pa.schema(_COLUMNS | (_TEXT_COLUMNS if include_text else {}))
    records = (result.to_dict(include_text=include_text) for result in results)
    with parquet.ParquetWriter(out, schema, compression="zstd") as writer:
        for group in _row_groups(records, schema):
            writer.write_table(pa.Table.from_batches(group))


def _row_groups(records: Iterator[dict[str, Any]], schema: Any) -> Iterator[list[Any]]:
    group, size = [], 0
    while some := list(islice(records, SLICE_DOCUMENTS)):
        group.append(pa.RecordBatch.from_pylist(some, schema))
        size += group[-1].nbytes
        if size >= ROW_GROUP_BYTES:
            yield group
            group, size = [], 0
    if group:
        yield group
