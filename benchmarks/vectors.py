"""The vectors stage beside sentence-transformers, on the same sentences and words and with the same model.

clir's time is that of a whole `clir index --until vectors` on documents that are searchable already. The peer's
leaves out loading its model. It needs `pip install sentence-transformers`.
"""

from __future__ import annotations

import importlib.util

import sqlalchemy as sa

from benchmarks import report
from benchmarks.installations import installation, write_jsonl
from benchmarks.tasks import bulk_sample
from clir.documents.vectors import units_of
from clir.store.tables.documents import word_lists


def main() -> None:
    parser = report.arguments(__doc__)
    parser.add_argument("--documents", type=int, default=2000)
    options = parser.parse_args()
    documents = bulk_sample(options.data, options.documents)
    with installation() as embedded:
        app = embedded.app
        rows = [{"id": one.id, "title": one.title, "text": one.text, "lang": one.lang} for one in documents]
        path = write_jsonl(embedded.folder / "sample.jsonl", rows)
        encoder = app.prepare_encoder()
        for lang in {one.lang for one in documents if one.lang}:  # once for each machine
            encoder.encode_words(["word"], lang)
        embedded.run("index", path, "--until", "searchable")
        seconds = {"clir": embedded.run("index", path, "--until", "vectors").seconds}
        with app.db.read() as connection:
            lists = connection.execute(sa.select(word_lists.c.words, word_lists.c.vectors)).all()
    sentences = [unit for one in documents for part in units_of(one.title, one.text) for unit in part]
    words = [word for listed, vectors in lists for word in listed.split()[: len(vectors) // encoder.size]]
    if importlib.util.find_spec("sentence_transformers"):
        from sentence_transformers import SentenceTransformer

        peer = SentenceTransformer(app.settings.encoder, device="cpu")
        seconds["sentence-transformers"] = report.seconds(lambda: peer.encode(sentences + words))
    usual = seconds.get("sentence-transformers")
    report.table(
        f"Vectors for {len(documents):,} documents: {len(sentences):,} sentences and {len(words):,} words",
        ["Way", "Documents/s", "Times as fast"],
        [
            [name, f"{len(documents) / taken:.1f}", f"{usual / taken:.2f}" if usual else "the peer is not installed"]
            for name, taken in seconds.items()
        ],
    )
    if usual:
        report.headline("Vectors", usual / seconds["clir"])


if __name__ == "__main__":
    main()
