"""The time of a query that has not been seen before, beside the two usual ways to search across languages."""

from __future__ import annotations

import random
import statistics
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
import tantivy

from benchmarks.report import arguments, headline, seconds, table
from benchmarks.tasks import Task, bulk_sample, indexed
from clir import Clir
from clir.documents.model import Document
from clir.evaluation.retrieval import ranked_ids
from clir.text import analysis

Searcher = Callable[[str, str], object]
_OTHER = {"ja": "en", "en": "ja"}
_WARM_UP = 20


def translate_then_bm25(documents: Sequence[Document], model: Path) -> Searcher:
    import ctranslate2
    import sentencepiece

    translator = ctranslate2.Translator(str(model), compute_type="int8")
    pieces = sentencepiece.SentencePieceProcessor(model_file=str(model / "joint.spm.model"))
    builder = tantivy.SchemaBuilder()
    builder.add_text_field("id", stored=True, tokenizer_name="raw")
    builder.add_text_field("terms", tokenizer_name="whitespace")
    index = tantivy.Index(schema := builder.build())
    writer = index.writer()
    for one in documents:
        writer.add_document(
            tantivy.Document(id=one.id, terms=analysis.analyse(f"{one.title} {one.text}", one.lang).terms)
        )
    writer.commit()
    writer.wait_merging_threads()
    index.reload()
    searcher = index.searcher()

    def search(query: str, lang: str) -> list[str]:
        (result,) = translator.translate_batch([[*pieces.encode(query, out_type=str), "</s>"]], beam_size=4)
        terms = analysis.terms(query, lang) + analysis.terms(pieces.decode(result.hypotheses[0]), _OTHER[lang])
        clauses = [(tantivy.Occur.Should, tantivy.Query.term_query(schema, "terms", term)) for term in terms]
        return [searcher.doc(at)["id"][0] for _, at in searcher.search(tantivy.Query.boolean_query(clauses), 10).hits]

    return search


def encode_then_scan(name: str) -> Callable[[int], Searcher]:
    """For so many documents. Their vectors are random: an exact scan takes the same time whatever they are."""
    from sentence_transformers import SentenceTransformer

    model = SentenceTransformer(name, device="cpu")

    def among(documents: int) -> Searcher:
        vectors = np.random.default_rng(0).standard_normal((documents, model.encode("a").size), np.float32)
        return lambda query, _lang: np.argpartition(vectors @ model.encode(query), -10)[-10:]

    return among


def queries(data: Path, count: int) -> list[tuple[str, str]]:
    tasks = [Task(name, lang, lang) for name in ("squad", "debian-ja", "kyoto") for lang in ("ja", "en")]
    found = sorted({(query, task.asked_in) for task in tasks for query in task.queries(data).values()})
    return random.Random(0).sample(found, count + _WARM_UP)


def milliseconds(search: Searcher, asked: Sequence[tuple[str, str]]) -> list[float]:
    return [1000 * seconds(lambda one=one: search(*one)) for one in asked][_WARM_UP:]


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--homes", type=Path, default=Path("build/homes"), help="where indexed samples are kept")
    parser.add_argument("--documents", type=int, default=50_000)
    parser.add_argument("--queries", type=int, default=300)
    options = parser.parse_args()
    documents = bulk_sample(options.data, options.documents)
    sizes = (options.documents, options.documents // 10)
    home, small = (indexed(options.homes / f"bulk{size}", documents[:size]).settings.home for size in sizes)
    asked = queries(options.data, options.queries)

    def ids(home: Path) -> Searcher:
        app = Clir(home)  # a new one for each row, so that no row finds another's words cached
        return lambda query, lang: ranked_ids(app, query, 10, lang=lang)

    def whole() -> Searcher:
        app = Clir(home)
        return lambda query, _lang: app.search(query)

    ways = {
        "clir, ids of the top ten": lambda: ids(home),
        "clir, with snippets, marks and language detection": whole,
        f"clir, ids, on {sizes[1]:,} documents": lambda: ids(small),
        "CTranslate2 beam 4, then tantivy": lambda: translate_then_bm25(documents, options.data / "models/small-ja-en"),
        "sentence-transformers, then a scan": lambda: encode_then_scan(Clir(home).settings.encoder)(len(documents)),
    }
    times = {name: milliseconds(make(), asked) for name, make in ways.items()}
    peer = min(statistics.median(found) for name, found in times.items() if not name.startswith("clir"))
    rows = [
        (name, f"{(median := statistics.median(found)):.1f}", f"{np.percentile(found, 95):.1f}", f"{median / peer:.2f}")
        for name, found in times.items()
    ]
    table(f"New queries on {sizes[0]:,} documents", ["Way", "Median ms", "p95 ms", "Of the faster peer"], rows)
    headline("Searching", peer / statistics.median(times["clir, ids of the top ten"]))


if __name__ == "__main__":
    main()
