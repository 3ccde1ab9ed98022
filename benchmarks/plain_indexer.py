"""The peer for indexing: one process, the same analysis libraries, straight into tantivy, and no database.

Run as `python -m benchmarks.plain_indexer DOCUMENTS.jsonl EMPTY_FOLDER`.
"""

import json
import re
import sys
import unicodedata

import fugashi
import ipadic
import snowballstemmer
import tantivy

from clir.text.stopwords import STOP_WORDS


def main(path: str, folder: str) -> None:
    builder = tantivy.SchemaBuilder()
    builder.add_text_field("id", stored=True, tokenizer_name="raw")
    builder.add_text_field("terms", tokenizer_name="whitespace")
    builder.add_bytes_field("document", stored=True)
    writer = tantivy.Index(builder.build(), folder).writer()
    tagger, stemmer = fugashi.GenericTagger(ipadic.MECAB_ARGS), snowballstemmer.stemmer("english")
    with open(path, encoding="utf-8") as lines:  # noqa: PTH123
        for line in lines:
            row = json.loads(line)
            text = unicodedata.normalize("NFKC", f"{row['title']}\n{row['text']}").casefold()
            if row["lang"] == "ja":
                terms = [
                    node.surface if node.feature[6] == "*" else node.feature[6]
                    for node in tagger(text)
                    if node.feature[0] not in ("助詞", "助動詞", "記号")
                ]
            else:
                terms = stemmer.stemWords([word for word in re.findall(r"\w+", text) if word not in STOP_WORDS["en"]])
            writer.add_document(tantivy.Document(id=row["id"], terms=" ".join(terms), document=line.encode()))
    writer.commit()
    writer.wait_merging_threads()


if __name__ == "__main__":
    main(*sys.argv[1:])
