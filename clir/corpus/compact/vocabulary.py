"""Numbered strings in a hash table made of arrays, so that opening a model builds no dictionary."""

from __future__ import annotations

from array import array
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import count, pairwise
from zlib import crc32

import numpy as np

from clir.corpus.compact.arrays import Array, offsets


class Vocabulary:
    def __init__(self, arrays: Mapping[str, Array]) -> None:
        self.arrays = arrays
        # A memoryview is indexed several times faster than an array.
        self._text, self._starts, self._buckets, self._members = (
            arrays[name].data for name in ("text", "starts", "buckets", "members")
        )

    @classmethod
    def of(cls, strings: Iterable[str]) -> Vocabulary:
        encoded = [string.encode(errors="replace") for string in strings]
        size = len(encoded) + 1
        bucket = np.fromiter(map(crc32, encoded), np.int64) % size
        return cls(
            {
                "text": np.frombuffer(b"".join(encoded), np.uint8),
                "starts": offsets(list(map(len, encoded))).astype(np.uint32),
                "buckets": offsets(np.bincount(bucket, minlength=size)).astype(np.int32),
                "members": np.argsort(bucket, kind="stable").astype(np.int32),
            }
        )

    def __len__(self) -> int:
        return len(self._members)

    def __getitem__(self, number: int) -> str:
        return str(self._text[self._starts[number] : self._starts[number + 1]], "utf-8")

    def strings(self) -> list[str]:
        text = bytes(self._text)
        return [text[start:end].decode() for start, end in pairwise(self._starts)]

    def find(self, string: str) -> int:
        """Its number; an unknown string gets `len(self)`."""
        encoded = string.encode(errors="replace")
        unknown = len(self._members)
        bucket = crc32(encoded) % (unknown + 1)
        for number in self._members[self._buckets[bucket] : self._buckets[bucket + 1]]:
            if self._text[self._starts[number] : self._starts[number + 1]] == encoded:
                return number
        return unknown

    def numbers(self, strings: Iterable[str]) -> Array:
        strings = list(strings)
        found = {string: self.find(string) for string in set(strings)}
        return np.fromiter(map(found.__getitem__, strings), np.int32, len(strings))


def number(sentences: Iterable[Sequence[str]]) -> tuple[list[str], Array, Array]:
    """The distinct tokens, the number of every token in turn, and where each sentence starts."""
    known: dict[str, int] = defaultdict(count().__next__)
    numbers, starts = array("i"), array("q", [0])
    for sentence in sentences:
        numbers.extend(map(known.__getitem__, sentence))
        starts.append(len(numbers))
    return list(known), np.array(numbers, np.int32), np.array(starts, np.int64)
