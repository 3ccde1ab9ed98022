"""Collections and queries of shapes that nothing was tuned to."""

from __future__ import annotations

import gzip
import itertools
import random
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from more_itertools import batched

from benchmarks.indexing import bulk
from benchmarks.report import read_jsonl
from clir.text import analysis

Rows = list[dict[str, Any]]
_PAGE = 2_000
_PATENT = 10_000
"""Characters."""


class Workload(NamedTuple):
    name: str
    rows: Rows
    until: str
    """The last stage that is run: vectors for all of the bulk documents would take most of an hour."""


def _news(data: Path, lang: str) -> list[str]:
    with gzip.open(data / "bitext" / f"test.ntrex.{'ja' if lang == 'en' else lang}-en.tsv.gz", "rt") as lines:
        return [line.rstrip("\n").split("\t")[lang == "en"] for line in lines]


def _joined(texts: Iterator[str], length: int) -> str:
    text = ""
    while len(text) < length:
        text += next(texts) + "\n\n"
    return text[:length]


def _eight_languages(data: Path) -> Rows:
    rows = [
        row | {"id": f"{lang}/{row['id']}"}
        for lang in ("en", "de", "es", "ru", "ar", "zh")
        for row in read_jsonl(data / "collections/xquad" / f"docs.{lang}.jsonl.gz")[:120]
    ]
    for lang in ("ja", "fr"):
        paragraphs = map(" ".join, batched(_news(data, lang)[-600:], 5))
        rows += [{"id": f"{lang}/{n}", "title": "", "text": text, "lang": lang} for n, text in enumerate(paragraphs)]
    return rows


def workloads(data: Path) -> Iterator[Workload]:
    rows = bulk(data, None)
    texts = {lang: iter([row["text"] for row in reversed(rows) if row["lang"] == lang]) for lang in ("en", "ja")}
    books = [
        {"id": str(n), "title": f"Volume {n}", "text": _joined(texts[lang], 200 * _PAGE), "lang": lang}
        for n, lang in enumerate(("en", "ja"))
    ]
    yield Workload("100 documents", random.Random(1).sample(rows, 100), "vectors")
    yield Workload("two of 200 pages", books, "vectors")
    yield Workload("960 in eight languages", _eight_languages(data), "vectors")
    yield Workload(f"{len(rows):,} documents", rows, "searchable")


def queries(data: Path) -> dict[str, Iterator[str]]:
    """News, in English and Japanese by turns. No query comes twice."""
    news = {lang: _news(data, lang)[:-600] for lang in ("en", "ja")}
    words = [dict.fromkeys(max(analysis.words(one, lang), key=len, default="x") for one in news[lang]) for lang in news]
    patents = (
        _joined(itertools.cycle(random.Random(n).sample(sentences, len(sentences))), _PATENT)
        for n, sentences in enumerate(itertools.cycle(news.values()))
    )
    return {
        "one word": itertools.chain.from_iterable(zip(*words, strict=False)),
        "a sentence": itertools.chain.from_iterable(zip(*news.values(), strict=True)),
        f"{_PATENT:,} characters": patents,
    }
