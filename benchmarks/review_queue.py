"""The review queue's time with many translations, as a ratio to its time with 5,000; and how soon a review shows."""

from __future__ import annotations

import gzip
import itertools
import multiprocessing
import random
import statistics
import tempfile
import time
from collections.abc import Sequence
from functools import partial
from multiprocessing.connection import Connection
from pathlib import Path

import sqlalchemy as sa

from benchmarks.report import arguments, seconds, table
from clir.app import Clir
from clir.documents.collections import ensure_collection
from clir.documents.summaries import add_summaries
from clir.review.decisions import Decision, Reviewer, decide
from clir.selection.choice import rank_of
from clir.store.tables.documents import document_translations, documents
from clir.store.tables.translations import translations
from clir.translation.model import digest
from webapp.access import accounts, tokens
from webapp.app import create_app

SMALL = 5_000
PAGES = {
    "The queue": "/admin/",
    "A page deep in the queue": "/admin/?after=0_0.2_1",
    "By kind": "/admin/?kind=query",
    "By rank": "/admin/?rank=A",
    "By an engine that made 1 in 50": "/admin/?engine=example",
    "By a pair that has none": "/admin/?pair=fr-en",
    "Approved": "/admin/?state=approved",
    "By a common word": "/admin/?text=temple",
    "By a word that 1 in 500 has": "/admin/?text=Sesshu",
    "By a word that none has": "/admin/?text=xqzvk",
    "By two characters that none has": "/admin/?text=鯖鰯",
    "One review screen": "/admin/review/1",
}


def fill(app: Clir, pairs: Sequence[list[str]], count: int) -> None:
    """Each translation has a document of its own, so that the check on a reviewer's collections has work to do."""
    chance = random.Random(0)
    collection = ensure_collection(app.db, "default")
    blank = dict.fromkeys(("source", "digest", "title", "url", "summary", "text"), "")
    for start in range(1, count + 1, SMALL):
        numbers = range(start, min(start + SMALL, count + 1))
        rows = []
        for number in numbers:
            source, text = pairs[number % len(pairs)][:2]
            confidence, seen = chance.random(), int(chance.paretovariate(1.5)) - 1
            rows.append(
                {"id": number, "pair": "ja-en", "digest": digest(str(number)), "source": source, "text": text}
                | {"kind": chance.choice(["query", "title", "summary"]), "created": 0, "updated": 0}
                | {"engine": "neural" if number % 50 else "example", "state": "machine" if number % 33 else "approved"}
                | {"confidence": confidence, "rank": rank_of(confidence), "seen": seen}
                | {"priority": (seen + 1) * (1 - confidence)}
            )
        links = [{"document_id": n, "lang": "en", "part": "title", "translation_id": n} for n in numbers]
        with app.db.write() as connection:
            connection.exec_driver_sql("PRAGMA cache_size = -500000")
            connection.execute(translations.insert().returning(translations.c.id), rows)  # many rows to a statement
            connection.execute(
                documents.insert(), [blank | {"id": n, "collection_id": collection, "key": str(n)} for n in numbers]
            )
            connection.execute(document_translations.insert(), links)
    app.db.engine.dispose()  # so that the pages are timed with the usual cache


def median_times(home: Path, pairs: Sequence[list[str]], count: int, repeats: int) -> list[float]:
    app = Clir(home, offline=True, encoder="none", database_url=None)
    fill(app, pairs, count)
    token = tokens.create(app.db, accounts.add(app.db, "reviewer", "benchmarks", "reviewer"), "")
    get = partial(create_app(app).test_client().get, headers={"Authorization": f"Bearer {token}"})
    times = []
    for path in PAGES.values():
        if (status := get(path).status_code) != 200:
            raise SystemExit(f"{path} answered {status}")
        times.append(statistics.median(seconds(partial(get, path)) for _ in range(repeats)))
    return times


def await_words(home: Path, searcher: Connection) -> None:
    """Another process: search for each word that is sent until it is found, and say when that was."""
    app = Clir(home, offline=True, encoder="none", database_url=None)
    while word := searcher.recv():
        app.search(word, lang="en")
        searcher.send("searching")
        while not app.search(word, lang="en").total:
            time.sleep(0.01)
        searcher.send(time.time())


def approval_delays(home: Path, pairs: Sequence[list[str]], repeats: int) -> list[float]:
    """From the start of an approval until another process finds the document by a word of the approved title."""
    app = Clir(home, offline=True, encoder="none", database_url=None)
    numbers = app.add([{"title": source, "text": source, "lang": "ja"} for source, *_ in pairs], "reviewed")[:repeats]
    add_summaries(app, numbers)
    with app.db.read() as connection:
        links = document_translations.c
        titles = sa.select(links.translation_id).where(links.document_id.in_(numbers), links.part == "title")
        ids = set(connection.scalars(titles))
    searcher, its_end = multiprocessing.Pipe()
    multiprocessing.get_context("spawn").Process(target=await_words, args=(home, its_end), daemon=True).start()
    delays = []
    for number in ids:
        searcher.send(word := f"zq{number}")
        searcher.recv()
        started = time.time()
        decide(app, Reviewer("reviewer"), Decision(number, 0, "approve", f"The {word} temple"))
        delays.append(searcher.recv() - started)
    searcher.send("")
    return delays


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--size", type=int, default=500_000)
    parser.add_argument("--repeats", type=int, default=15)
    options = parser.parse_args()
    with gzip.open(next(options.data.glob("bitext/train.kyoto*")), "rt", encoding="utf-8") as lines:
        pairs = [line.rstrip("\n").split("\t") for line in itertools.islice(lines, SMALL)]
    with tempfile.TemporaryDirectory() as scratch:
        small = median_times(Path(scratch, "small"), pairs, SMALL, options.repeats)
        large = median_times(Path(scratch, "large"), pairs, options.size, options.repeats)
        delays = approval_delays(Path(scratch, "large"), pairs, options.repeats)
    table(
        "Whole pages for a reviewer, on SQLite (median ms)",
        ["Page", f"{SMALL:,} translations", f"{options.size:,}", "Ratio"],
        [
            (name, f"{1000 * few:.1f}", f"{1000 * many:.1f}", f"{many / few:.2f}")
            for name, few, many in zip(PAGES, small, large, strict=True)
        ],
    )
    table(
        f"From an approval until another process's search finds it, with {options.size:,} translations (seconds)",
        ["Approvals", "Median", "Slowest"],
        [(str(len(delays)), f"{statistics.median(delays):.2f}", f"{max(delays):.2f}")],
    )


if __name__ == "__main__":
    main()
