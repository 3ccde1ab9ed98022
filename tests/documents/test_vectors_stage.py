import json
import string

import numpy as np
import pytest
import sqlalchemy as sa
from safetensors.numpy import save_file

from clir.app import Clir
from clir.documents import deleting
from clir.documents.stages import by_collection
from clir.documents.vectors import add_vectors
from clir.store.tables.documents import passages, word_lists
from clir.text.encoder import unpack
from clir.text.frequency import frequencies
from indexer import upkeep
from tests.support.jobs import drain, index, write_jsonl

SIZE = 32
ROWS = [
    {
        "id": "1",
        "text": "The valve in the cellar has been leaking since Monday. A plumber is on his way.",
        "lang": "en",
    },
    {"id": "2", "text": "Zebras graze near the xqzvk river.", "lang": "en"},
]


@pytest.fixture
def with_encoder(home, tmp_path):
    """An application whose encoder is a real checkpoint: a BERT of no layers over random vectors for letters."""

    def open_app(seed):
        folder = tmp_path / f"encoder-{seed}"
        folder.mkdir()
        vocabulary = {piece: n for n, piece in enumerate(["?", *string.ascii_letters])}
        model = {"type": "BPE", "vocab": vocabulary, "merges": [], "unk_token": "?"}
        (folder / "tokenizer.json").write_text(json.dumps({"version": "1.0", "added_tokens": [], "model": model}))
        config = {"model_type": "bert", "hidden_size": SIZE, "num_hidden_layers": 0, "layer_norm_eps": 1e-12}
        (folder / "config.json").write_text(json.dumps(config))
        shapes = {f"{name}_embeddings.weight": (128, SIZE) for name in ("word", "position", "token_type")}
        shapes |= {"LayerNorm.weight": SIZE, "LayerNorm.bias": SIZE}
        chance = np.random.default_rng(seed)
        weights = {f"embeddings.{name}": chance.standard_normal(shape, np.float32) for name, shape in shapes.items()}
        save_file(weights, folder / "model.safetensors")
        return Clir(home, encoder=str(folder), cache=tmp_path / "cache", reading_languages=["en"])

    return open_app


def word_vectors(app):
    with app.db.read() as connection:
        rows = connection.execute(sa.select(word_lists.c.words, word_lists.c.vectors)).all()
    return {w: tuple(v) for words, packed in rows for w, v in zip(words.split(), unpack(packed, SIZE), strict=False)}


def test_each_sentence_and_real_word_is_encoded_once(setup, with_encoder, tmp_path):
    app, export = with_encoder(0), write_jsonl(tmp_path / "a.jsonl", ROWS)
    assert index(app, export, until="vectors").stages == [("searchable", 2, 2), ("vectors", 2, 2)]
    with app.db.read() as connection:
        packed = connection.scalars(sa.select(passages.c.vectors).order_by(passages.c.id)).all()
    assert [len(vectors) // SIZE for vectors in packed] == [2, 1]
    assert "plumber" in word_vectors(app) and "xqzvk" not in word_vectors(app)
    assert index(app, export, until="vectors").stages == []


def test_a_new_encoder_is_noticed(with_encoder, tmp_path):
    old = with_encoder(0)
    index(old, write_jsonl(tmp_path / "a.jsonl", ROWS), until="summaries")
    upkeep.keep_up(old)
    before, new = word_vectors(old), with_encoder(1)
    assert by_collection(new)[0].vectors == 0
    upkeep.keep_up(new)
    drain(new)
    assert by_collection(new)[0].vectors == 2
    assert word_vectors(new)["valve"] != before["valve"]


def test_deleting_takes_a_documents_words_and_leaves_the_others_their_vectors(with_encoder, tmp_path):
    app = with_encoder(0)
    index(app, write_jsonl(tmp_path / "a.jsonl", ROWS), until="vectors")
    before = word_vectors(app)
    deleting.delete(app, "default", ["2"])
    gone = {"zebras", "graze", "near", "river"}
    assert word_vectors(app) == {word: vector for word, vector in before.items() if word not in gone}


def test_the_words_of_a_replaced_text_go_with_the_next_upkeep(with_encoder, tmp_path):
    app = with_encoder(0)
    for rows in (ROWS, [ROWS[0], ROWS[1] | {"text": "Horses graze."}]):
        index(app, write_jsonl(tmp_path / "a.jsonl", rows), until="vectors")
    upkeep.keep_up(app)
    assert word_vectors(app).keys() & {"zebras", "graze", "horses"} == {"graze", "horses"}


def test_a_chinese_list_from_the_first_analysis_loses_its_traditional_terms(app):
    app.add([{"text": "北京", "lang": "zh"}])
    old = {"terms": "北京 圖書館", "words": "北京 圖書館", "encoder": "earlier", "vectors": bytes(range(SIZE))}
    with app.db.write() as connection:  # only the first had a vector
        connection.execute(word_lists.update().values(old))
    upkeep.keep_up(app)
    assert word_vectors(app) == {"北京": tuple(unpack(old["vectors"], SIZE)[0])}


def test_documents_added_one_at_a_time_share_lists_of_words(setup, with_encoder):
    app = with_encoder(0)
    words = [word for word in list(frequencies("en"))[3000:3200:3] if word.isalpha()][:55]
    for word in words:
        add_vectors(app, app.add([{"id": word, "text": f"{word} xq{word}", "lang": "en"}]))
    with app.db.read() as connection:
        assert connection.scalar(sa.select(sa.func.count()).select_from(word_lists)) < 10
    found = word_vectors(app)
    assert len(found) > 50
    assert np.allclose(list(found.values()), app.encoder.encode_words(list(found), "en"), atol=0.02)
