"""Whether the embedded set-up and the one on servers, with two workers, give the same results on debian-ja.

Each language is indexed by itself, and searched from the other. A third collection is 90% English and 10% Japanese;
it is searched after the mix has been drawn again, which changes about a fifth of it, and a twentieth has been pruned.
"""

from __future__ import annotations

import argparse
import random
from collections.abc import Iterator
from contextlib import ExitStack
from statistics import fmean
from typing import Any

from benchmarks import report
from benchmarks.installations import Installation, Servers, installation, running_servers, write_jsonl
from benchmarks.tasks import Task
from clir.evaluation.retrieval import Qrels, Run, mean, measure, ranked_ids
from indexer import jobs

Rows = list[dict[str, Any]]
NAME = "debian-ja"


def overlap(one: Run, other: Run) -> float:
    """The mean share of the top ten that two runs have in common, over the queries that either answers."""
    tops = [(set(one[query][:10]), set(other[query][:10])) for query in one]
    return fmean(len(a & b) / max(len(a), len(b)) for a, b in tops if a or b)


def versions(options: argparse.Namespace, qrels: Qrels) -> dict[str, list[Rows]]:
    """For each collection, the exports that are indexed in turn. A slice has the relevant documents first."""
    folder = options.data / "collections" / NAME
    rows = {lang: {r["id"]: r for r in report.read_jsonl(folder / f"docs.{lang}.jsonl.gz")} for lang in ("en", "ja")}
    relevant = {name for judged in qrels.values() for name in judged}
    ids = sorted(rows["en"], key=lambda name: name not in relevant)[: options.documents]
    chance = random.Random(0)

    def mixed(names: list[str]) -> Rows:
        return [rows["ja" if chance.random() < 0.1 else "en"][name] for name in names]

    kept = [name for name in ids if name in relevant or chance.random() > 0.05]
    return {lang: [[rows[lang][name] for name in ids]] for lang in rows} | {"90/10": [mixed(ids), mixed(kept)]}


def filled(stack: ExitStack, on: Servers | None, exports: list[Rows], options: argparse.Namespace) -> Installation:
    one = stack.enter_context(installation(on, offline="1", **({"encoder": "none"} if options.no_encoder else {})))
    if options.neural:
        model = options.data.absolute() / "models" / "small-ja-en"
        one.run("engines", "add", "neural", "--pair", "ja-en", "--pair", "en-ja", "--model", model)
    if on:
        stack.enter_context(one.workers(2, "queries,bulk" if options.neural else "bulk"))
    for rows in exports:
        one.run("index", write_jsonl(one.folder / "export.jsonl", rows), "--prune")
    assert all(job.state == "done" for job in jobs.recent(one.app) if job.kind == "index")
    return one


def comparisons(servers: Servers, options: argparse.Namespace) -> Iterator[list[str]]:
    qrels = dict(list(Task(NAME, "en", "ja").qrels(options.data).items())[: options.queries])
    for written_in, exports in versions(options, qrels).items():
        with ExitStack() as stack:
            both = [filled(stack, on, exports, options) for on in (None, servers)]
            for asked_in in sorted({"en", "ja"} - {written_in}):
                queries = Task(NAME, asked_in, written_in).queries(options.data)
                runs = [{q: list(ranked_ids(one.app, queries[q], 10, lang=asked_in)) for q in qrels} for one in both]
                scores = [f"{mean(measure(run, qrels)['nDCG@10']):.3f}" for run in runs]
                yield [f"{asked_in}→{written_in}", f"{len(exports[-1]):,}", f"{overlap(*runs):.3f}", *scores]


def main() -> None:
    parser = report.arguments(__doc__)
    parser.add_argument("--documents", type=int, help="default: all")
    parser.add_argument("--queries", type=int, help="default: all")
    parser.add_argument("--no-encoder", action="store_true")
    parser.add_argument("--neural", action="store_true", help="translate with small-ja-en instead of glosses")
    options = parser.parse_args()
    with running_servers() as servers:
        report.table(
            f"Agreement on {NAME}, {'without' if options.no_encoder else 'with'} the encoder, "
            f"neural {'on' if options.neural else 'off'}",
            ["Queries→documents", "Documents", "Top-ten overlap", "nDCG@10 embedded", "nDCG@10 on servers"],
            comparisons(servers, options),
        )


if __name__ == "__main__":
    main()
