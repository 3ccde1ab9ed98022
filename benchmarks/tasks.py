"""The test collections, each indexed into a home of its own."""

from __future__ import annotations

import random
import zlib
from pathlib import Path
from typing import NamedTuple

from benchmarks.report import read_jsonl
from clir.app import Clir
from clir.documents.adding import add
from clir.documents.model import Document
from clir.documents.vectors import add_vectors
from clir.evaluation.retrieval import Qrels, read_qrels, read_queries

MIXED = "mixed"
"""In place of a language: each document is in English or Japanese, by a hash of its id."""


class Task(NamedTuple):
    name: str
    asked_in: str
    written_in: str

    def __str__(self) -> str:
        return f"{self.name} {self.asked_in}→{self.written_in}"

    @property
    def collection(self) -> str:
        return f"{'squad' if self.name == 'xquad-2k' else self.name}.{self.written_in}"  # the same documents

    def documents(self, data: Path) -> list[Document]:
        languages = ("en", "ja") if self.written_in == MIXED else (self.written_in,)
        return [
            Document(row["id"], row["text"], row["title"], row["lang"])
            for n, lang in enumerate(languages)
            for row in read_jsonl(data / "collections" / self.name / f"docs.{lang}.jsonl.gz")
            if zlib.adler32(row["id"].encode()) % len(languages) == n
        ]

    def queries(self, data: Path) -> dict[str, str]:
        return read_queries(data / "collections" / self.name / f"queries.{self.asked_in}.tsv")

    def qrels(self, data: Path) -> Qrels:
        return read_qrels(data / "collections" / self.name / "qrels.txt")

    def open(self, data: Path, homes: Path) -> Clir:
        return indexed(homes / self.collection, self.documents(data))


def indexed(home: Path, documents: list[Document]) -> Clir:
    """A home with these documents and their vectors, and no corpus. It is kept for next time."""
    app = Clir(home)
    numbers = add(app, documents)
    for start in range(0, len(numbers), 500):
        add_vectors(app, numbers[start : start + 500])
    return app


def is_for_tuning(relevant: dict[str, int]) -> bool:
    """Half of the queries, by a hash of the relevant document's id. The other half is only ever reported."""
    return zlib.crc32(min(relevant).encode()) % 2 == 0


def bulk_sample(data: Path, count: int) -> list[Document]:
    """A seeded sample. A smaller sample is a part of a larger one."""
    rows = [row for path in sorted((data / "bulk").glob("*.jsonl.gz")) for row in read_jsonl(path)]
    random.Random(0).shuffle(rows)
    return [Document(row["id"], row["text"], row["title"], row["lang"]) for row in rows[:count]]
