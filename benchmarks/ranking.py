"""nDCG@10 across languages and within one, beside BM25 with a person's translation of the query."""

from __future__ import annotations

import math
import shutil
from collections import Counter, defaultdict
from pathlib import Path

from benchmarks.report import arguments, table
from benchmarks.tasks import MIXED, Task, is_for_tuning
from clir import Clir
from clir.evaluation.retrieval import Qrels, Run, mean, measure, ranked_ids
from clir.store import blobs
from clir.store.tables.corpus import trained_models
from clir.text import analysis
from clir.text.languages import Pair
from clir.translation import setup

TARGETS = {
    Task("squad", "ja", "en"): 0.78,
    Task("debian-ja", "ja", "en"): 0.70,
    Task("debian-ja", "en", "ja"): 0.68,
    Task("kyoto", "ja", "en"): 0.49,
    Task("kyoto", "en", "ja"): 0.47,
    Task("squad", "fr", "en"): 0.76,
    Task("xquad-2k", "de", "en"): 0.81,
    Task("xquad-2k", "es", "en"): 0.85,
    Task("xquad-2k", "ru", "en"): 0.74,
    Task("xquad-2k", "ar", "en"): 0.63,
}
GROUPS = {
    "across": list(TARGETS),
    "others": [
        Task("xquad-2k", "zh", "en"),
        Task("debian-de", "de", "en"),
        Task("debian-de", "en", "de"),
        *(Task("xquad", "en", lang) for lang in ("de", "es", "ru", "ar", "zh")),
    ],
    "within": [
        *(Task(name, "en", "en") for name in ("squad", "xquad-2k", "debian-ja", "kyoto")),
        *(Task(name, "ja", "ja") for name in ("debian-ja", "kyoto")),
    ],
    "mixed": [Task("debian-ja", lang, MIXED) for lang in ("ja", "en")],
    "japanese": list(TARGETS)[:5],
    "trained": list(TARGETS)[:7],
}


def bm25(task: Task, data: Path, k1: float = 0.9, b: float = 0.4) -> Run:
    """The yardstick: the queries as a person wrote them in the documents' language."""
    postings = defaultdict(list)
    lengths = {}
    for document in task.documents(data):
        terms = analysis.terms(f"{document.title} {document.text}", task.written_in)
        lengths[document.id] = len(terms)
        for term, count in Counter(terms).items():
            postings[term].append((document.id, count))
    usual = sum(lengths.values()) / len(lengths)
    run = {}
    for name, query in task._replace(asked_in=task.written_in).queries(data).items():
        scores: Counter[str] = Counter()
        for term in analysis.terms(query, task.written_in):
            idf = math.log(1 + (len(lengths) - len(postings[term]) + 0.5) / (len(postings[term]) + 0.5))
            for key, count in postings[term]:
                scores[key] += idf * count / (count + k1 * (1 - b + b * lengths[key] / usual))
        run[name] = [key for key, _ in scores.most_common(10)]
    return run


def ndcg(run: Run, qrels: Qrels) -> list[str]:
    """On all queries, and on the half that was not tuned on."""
    scores = measure(run, qrels)["nDCG@10"]
    unseen = {query: score for query, score in scores.items() if not is_for_tuning(qrels[query])}
    return [f"{mean(scores):.3f}", f"{mean(unseen):.3f}"]


def equipped(app: Clir, model: Path | None, trained: Path | None) -> Clir:
    """A copy of the home, with a neural model and another home's trained tables."""
    home = app.settings.home.with_name("equipped")
    shutil.rmtree(home, ignore_errors=True)
    copy = Clir(shutil.copytree(app.settings.home, home))
    if model:
        for pair in (Pair("ja", "en"), Pair("en", "ja")):
            setup.add(copy, "neural", pairs=[pair], model=str(model))
    if trained:
        source = Clir(trained)
        with source.db.read() as theirs, copy.db.write() as ours:
            for row in theirs.execute(trained_models.select().where(trained_models.c.part == "processed")).mappings():
                blobs.put(ours, blobs.fetch(source.db, row["digest"], trained / "models"))
                ours.execute(trained_models.insert(), dict(row))
    return copy


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--homes", type=Path, default=Path("build/homes"), help="where indexed collections are kept")
    parser.add_argument("--groups", nargs="+", choices=GROUPS, default=["across", "others", "within", "mixed"])
    parser.add_argument("--model", type=Path, help="a Japanese-English model for the neural engine")
    parser.add_argument("--trained", type=Path, help="a home in which `clir train` has run")
    options = parser.parse_args()

    def row(task: Task, aimed: bool) -> list[object]:
        app = task.open(options.data, options.homes)
        if options.model or options.trained:
            app = equipped(app, options.model, options.trained)
        qrels, queries = task.qrels(options.data), task.queries(options.data)
        run = {name: list(ranked_ids(app, query, 10, lang=task.asked_in)) for name, query in queries.items()}
        yardstick = [] if task.written_in == MIXED else ndcg(bm25(task, options.data), qrels)[:1]
        return [task, *ndcg(run, qrels), *([f"{TARGETS[task]:.2f}"] if aimed else []), *yardstick]

    for group in options.groups:
        aimed = group == "across"
        header = ["Task", "All queries", "Untuned half", *["Target"] * aimed, *["Yardstick"] * (group != "mixed")]
        table(group, header, (row(task, aimed) for task in GROUPS[group]))


if __name__ == "__main__":
    main()
