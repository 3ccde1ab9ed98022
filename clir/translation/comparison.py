"""Every engine's candidates for a test set, with what they cost."""

from __future__ import annotations

import itertools
import logging
import time
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from clir.corpus.sources import formats
from clir.engines.base import GLOSS, Candidate
from clir.errors import UnavailableError
from clir.evaluation.translation import Usage
from clir.selection.choice import Example
from clir.selection.examples import read_examples
from clir.text.languages import Pair
from clir.translation import pieces

if TYPE_CHECKING:
    from clir.app import Clir

log = logging.getLogger(__name__)


def examples(
    app: Clir, file: Path, pair: Pair, names: Sequence[str], limit: int | None
) -> tuple[list[Example], dict[str, Usage]]:
    if {".jsonl", ".json"} & {suffix.lower() for suffix in file.suffixes}:
        ready = read_examples(file)[:limit]
        kept = [[each for each in row.candidates if not names or each.engine in names] for row in ready]
        return [row._replace(candidates=candidates) for row, candidates in zip(ready, kept, strict=True)], {}
    rows = read_test_set(file, pair, limit)
    app.translator.download_defaults([pair])
    candidates, usage = run_engines(app, [source for source, _ in rows], pair, names)
    return [Example(source, [reference], candidates[source]) for source, reference in rows], usage


def read_test_set(file: Path, pair: Pair, limit: int | None = None) -> list[tuple[str, str]]:
    """Sources and references, from any bilingual file that a corpus can be read from."""
    return list(itertools.islice(formats.read([file], pair, log.warning), limit))


def run_engines(
    app: Clir, sources: Sequence[str], pair: Pair, names: Sequence[str] = ()
) -> tuple[dict[str, list[Candidate]], dict[str, Usage]]:
    """Unchecked output for each source, with no cache, memory or glossary. By default every engine that is ready."""
    roster = app.translator.roster
    routes = [roster.route_named(name, pair) for name in names] or [*roster.routes(pair)]
    if not names and roster.ready(GLOSS, pair):
        routes.append(roster.route_named(GLOSS, pair))
    cut = {source: pieces.cut(source) for source in sources}
    sentences = list(dict.fromkeys(piece.sentence for each in cut.values() for piece in each))
    characters = sum(map(len, sentences))
    candidates: dict[str, list[Candidate]] = {source: [] for source in cut}
    usage = {}
    for route in routes:
        if not route.web:
            route.answers(sentences[:1])  # so that loading is not timed
        started = time.perf_counter()
        replies, failure = route.answers(sentences)
        if failure:
            raise UnavailableError(f"engine {failure}")
        usage[route.name] = Usage(time.perf_counter() - started, characters, characters * route.price / 1e6)
        for source, own in cut.items():
            parts = [reply for piece in own if (reply := replies[piece.sentence])]
            if parts and len(parts) == len(own):
                whole = Candidate(route.name, pieces.joined(own, [part.text for part in parts], pair.target))
                candidates[source].append(parts[0] if len(parts) == 1 else whole)
    return candidates, usage
