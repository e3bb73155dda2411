"""JSON: BioC in each of its wrappings, and plain objects such as {"id": "1", "text": "..."}."""

import io
import json
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import IO, Any

from normaliser.documents import SECTIONS, Annotation, Document, Passage
from normaliser.formats import limits
from normaliser.formats.bioc import bioc_document
from normaliser.formats.records import Failure
from normaliser.formats.text_column import column_document, usual_id_column, usual_text_columns

_COLLECTION_KEYS = ("documents", "PubTator3")
_TOO_DEEP = f"the JSON is nested deeper than the limit of {limits.NESTING}"


def parse_json_lines(
    lines: Iterable[str], source: str, text_keys: Sequence[str], id_key: str | None
) -> Iterator[Document | Failure]:
    for number, line in enumerate(lines, 1):
        if not line.strip():
            continue
        try:
            found = json.loads(line.lstrip("\ufeff"))
        except (ValueError, RecursionError) as error:
            cause = _TOO_DEEP if isinstance(error, RecursionError) else f"not JSON ({getattr(error, 'msg', error)})"
            yield Failure(source, _identifier_in(line), f"line {number}: {cause}")
            continue
        members = [found[key] for key in _COLLECTION_KEYS if key in found] if isinstance(found, dict) else []
        for member in members[0] if members and isinstance(members[0], list) else [found]:
            yield _record(member, source, text_keys, id_key, number, f"line {number}")


def parse_json(
    stream: IO[bytes], source: str, text_keys: Sequence[str], id_key: str | None
) -> Iterator[Document | Failure]:
    for number, found in enumerate(_objects(stream), 1):
        yield _record(found, source, text_keys, id_key, number, f"record {number}")


def _objects(stream: IO[bytes]) -> Iterator[Any]:
    """The members of each collection, and each outermost object that is no collection, one at a time."""
    import ijson

    if isinstance(stream, io.BufferedReader) and stream.peek(3).startswith(b"\xef\xbb\xbf"):
        stream.read(3)
    # Each open container, with the key that it has in its parent. A list of records is None: it keeps nothing.
    stack: list[tuple[Any, Any]] = [(None, None)]
    key = None
    try:
        for event, value in ijson.basic_parse(stream, use_float=True, multiple_values=True):
            if event == "map_key":
                key = value
                continue
            if event in ("start_map", "start_array"):
                if len(stack) > limits.NESTING:
                    raise ValueError(_TOO_DEEP)
                parent = stack[-1][0]
                streams = parent is None or (isinstance(parent, dict) and key in _COLLECTION_KEYS and len(stack) <= 3)
                stack.append(({} if event == "start_map" else None if streams else [], key))
                continue
            if event in ("end_map", "end_array"):
                value, key = stack.pop()
            parent = stack[-1][0]
            if isinstance(parent, dict):
                parent[key] = value
            elif parent is not None:
                parent.append(value)
            elif event != "end_array" and not _is_spent_collection(value):
                yield value
    except ijson.JSONError as error:
        cause = error.args[0].decode(errors="replace") if isinstance(error.args[0], bytes) else str(error)
        raise ValueError(f"malformed JSON ({cause.splitlines()[0].strip()})") from error


def _is_spent_collection(value: Any) -> bool:
    return isinstance(value, dict) and any(value.get(key, ()) is None for key in _COLLECTION_KEYS)


def _record(
    found: Any, source: str, text_keys: Sequence[str], id_key: str | None, number: int, place: str
) -> Document | Failure:
    if not isinstance(found, dict):
        return Failure(source, "", f"{place}: not a JSON object")
    identifier = found.get(id_key or usual_id_column(list(found)))
    identifier = str(number if identifier in (None, "") else identifier)
    try:
        if "passages" in found and "text" not in found:
            return bioc_document(found | {"id": identifier}, source)
        if id_key and id_key not in found:
            raise KeyError(id_key)
        return _plain_document(found, identifier, text_keys or usual_text_columns(list(found)))
    except KeyError as error:
        return Failure(source, identifier, f"{place}: the key {error} is missing")
    except (TypeError, AttributeError, OverflowError) as error:
        return Failure(source, identifier, f"{place}: a value is of the wrong type ({error})")
    except ValueError as error:
        return Failure(source, identifier, f"{place}: {error}")


def _plain_document(found: dict[str, Any], identifier: str, text_keys: Sequence[str]) -> Document:
    """Also reads back what `--include-text` writes, with its passages and the spans of its mentions."""
    for key in text_keys:
        if not isinstance(found[key], str | None):
            raise ValueError(f"{key!r} is not a string")
    if all(found[key] is None for key in text_keys):
        raise ValueError(f"{text_keys[0]!r} is null")
    document = column_document(identifier, [(key, found[key]) for key in text_keys])
    passages = [Passage(*_span(each, document), each["section"]) for each in _spanned(found, "passages")]
    if any(
        p.section not in SECTIONS or p.start < q.end
        for q, p in zip([Passage(0, 0, ""), *passages], passages, strict=False)
    ):
        raise ValueError(f"passages must be in order, each in one of the sections {', '.join(SECTIONS)}")
    mentions = [
        Annotation(*_span(each, document), str(each.get("type", "gene"))) for each in _spanned(found, "mentions")
    ]
    metadata = found["metadata"] if isinstance(found.get("metadata"), dict) else {}
    return replace(
        document,
        passages=tuple(passages) or document.passages,
        annotations=tuple(mentions),
        metadata={key: str(value) for key, value in metadata.items() if isinstance(value, str | int | float)},
    )


def _spanned(found: dict[str, Any], key: str) -> list[dict[str, Any]]:
    """Users' own records may hold something else under the same key."""
    values = found[key] if isinstance(found.get(key), list) else []
    return [value for value in values if isinstance(value, dict) and "start" in value]


def _span(value: dict[str, Any], document: Document) -> tuple[int, int]:
    start, end = int(value["start"]), int(value["end"])
    if not 0 <= start <= end <= len(document.text):
        raise ValueError(f"{start} to {end} is no span of a text of {len(document.text)} characters")
    return start, end


def _identifier_in(line: str) -> str:
    found = re.search(r'"(?:id|pmid)"\s*:\s*"?([^",}]{1,80})', line[:1000])
    return found[1] if found else ""
