"""Hashes of text, and a table to look them up in. Models store hashes, so these functions must never change."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast
from zlib import crc32

import numba
import numpy as np

from normaliser.model_files import Array

_Function = TypeVar("_Function", bound=Callable[..., Any])

SEED = np.uint64(0xCBF29CE484222325)
PRIME = np.uint64(0x9E3779B97F4A7C15)
VALUE_BITS = np.uint64(24)
VALUE_MASK = np.uint64(2**24 - 1)
# Numba notices a change only in a function's own file, and code that holds a stale copy of a function from one of
# these files crashes. So their content is part of the name under which all code is kept.
_CALLEES = crc32(b"".join(Path(__file__).with_name(name).read_bytes() for name in ("hashing.py", "crf.py")))


def compiled(function: _Function) -> _Function:
    """Compile with Numba on first use, and keep the machine code on disk."""
    function.__qualname__ += f"_{_CALLEES:08x}"
    return cast(_Function, numba.njit(cache=True, nogil=True, error_model="numpy")(function))


@compiled
def hash_slices(characters: Array, starts: Array, ends: Array, collapse: bool) -> Array:
    """A hash for each slice. With `collapse`, a run of equal characters counts once."""
    hashes = np.empty(len(starts), np.uint64)
    for i in range(len(starts)):
        value = SEED
        for j in range(starts[i], ends[i]):
            if not (collapse and j > starts[i] and characters[j] == characters[j - 1]):
                value = (value ^ np.uint64(characters[j])) * PRIME
        hashes[i] = value
    return hashes


def combine(first: Array, *others: Array) -> Array:
    """One hash for a conjunction of columns."""
    value = first.astype(np.uint64, copy=False)
    for other in others:
        value = ((value ^ (value >> np.uint64(29))) + SEED) * PRIME + other.astype(np.uint64, copy=False)
    return value


@compiled
def _home(tag: np.uint64) -> np.uint64:
    return (tag * PRIME) >> np.uint64(34)


@compiled
def slot_of(table: Array, key: np.uint64) -> int:
    """Where the top 40 bits of `key` are in the table, or the empty slot where they belong."""
    tag = key >> VALUE_BITS
    mask = len(table) - 1
    slot = np.int64(_home(tag) & np.uint64(mask))
    while table[slot] != 0 and table[slot] >> VALUE_BITS != tag:
        slot = (slot + 1) & mask
    return slot  # type: ignore[return-value]


@compiled
def _fill(table: Array, entries: Array) -> None:
    for entry in entries:
        table[slot_of(table, entry)] = entry


@compiled
def look_up(table: Array, keys: Array) -> Array:
    """The value of each key, or 0. All keys probe in step, with no branch, so that their cache misses overlap."""
    values: Array = np.empty(len(keys), np.int32)
    pending = np.arange(len(keys)).astype(np.uint32)
    mask, step, count = np.uint64(len(table) - 1), np.uint64(0), len(keys)
    while count:
        left = 0
        for place in range(count):
            i = pending[place]
            tag = keys[i] >> VALUE_BITS
            entry = table[(_home(tag) + step) & mask]
            values[i] = entry & VALUE_MASK
            pending[np.uint64(left)] = i
            left += (entry != 0) & (entry >> VALUE_BITS != tag)
        step, count = step + np.uint64(1), left
    return values


def pack_entries(keys: Array, values: Array) -> Array:
    """Each key's top 40 bits with a value from 1 to 2**24 - 1 below them."""
    return np.asarray((keys & ~VALUE_MASK) | values.astype(np.uint64))


def build_table(entries: Array) -> Array:
    table = np.zeros(1 << max(4, (2 * len(entries)).bit_length()), np.uint64)
    _fill(table, entries)
    return table
