"""A trained model is a flat set of named arrays in one safetensors file, which every process maps and shares."""

from __future__ import annotations

import json
import mmap
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
Arrays = dict[str, Array]

STEPS_PER_NAT = 8

_KINDS = {"F": "f", "I": "i", "U": "u"}


def save(arrays: Mapping[str, Array], path: Path) -> None:
    from safetensors.numpy import save_file

    save_file({name: np.ascontiguousarray(array) for name, array in arrays.items()}, path)


def load(path: Path) -> Arrays:
    """Views of the file, where the library would copy. Copy-on-write, as numba compiles again for read-only arrays."""
    with path.open("rb") as file:
        mapped = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_COPY)
    start = 8 + int.from_bytes(mapped[:8], "little")
    arrays = {}
    for name, entry in json.loads(mapped[8:start]).items():
        dtype = "?" if entry["dtype"] == "BOOL" else f"<{_KINDS[entry['dtype'][0]]}{int(entry['dtype'][1:]) // 8}"
        arrays[name] = np.ndarray(entry["shape"], dtype, mapped, start + entry["data_offsets"][0])
    return arrays


def nest(prefix: str, arrays: Mapping[str, Array]) -> Arrays:
    return {f"{prefix}.{name}": array for name, array in arrays.items()}


def under(prefix: str, arrays: Mapping[str, Array]) -> Arrays:
    """What `nest` was given."""
    return {name[len(prefix) + 1 :]: array for name, array in arrays.items() if name.startswith(prefix + ".")}


def costs(log_probabilities: Array) -> Array:
    """Each in a byte, as so many steps below zero."""
    return np.asarray(np.clip(np.rint(log_probabilities * -STEPS_PER_NAT), 0, 255), np.uint8)


def offsets(lengths: Array | list[int]) -> Array:
    """Where each of a row of runs starts, and where the last one ends."""
    starts = np.zeros(len(lengths) + 1, np.int64)
    np.cumsum(lengths, out=starts[1:])
    return starts


def tally(numbers: Array, weights: Array | None = None) -> Array:
    """`np.bincount` in a quarter of the memory, and at least as long as `numbers`."""
    totals = np.zeros(max(numbers.max(initial=-1) + 1, len(numbers)), np.int32)
    np.add.at(totals, numbers, np.int32(1) if weights is None else weights)
    return totals


def ranks(groups: Array) -> Array:
    """Each item's place in its run of equal neighbours."""
    places = np.arange(len(groups))
    begins = np.ones(len(groups), bool)
    begins[1:] = groups[1:] != groups[:-1]
    return places - np.maximum.accumulate(places * begins)
