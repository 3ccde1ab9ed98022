import io
import json
import threading
import zipfile
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from clir.corpus import store
from clir.corpus.sources import cleaning, formats, opus
from clir.errors import ClirError, NotFoundError, UnavailableError
from clir.text.languages import Pair

JA_EN, FR_EN = Pair("ja", "en"), Pair("fr", "en")
GOOD = [
    ("Je vais à la gare ce matin.", "I am going to the station this morning."),
    ("Le chat dort sur le lit.", "The cat is sleeping on the bed."),
    ("Nous avons acheté 1 200 livres.", "We bought 1,200 books."),
    ("Où est la clé de la porte ?", "Where is the key to the door?"),
    ("Elle ne mange pas de viande.", "She does not eat any meat."),
    ("USB", "USB"),
]


def write(folder, files):
    for name, text in files.items():
        (folder / name).write_text(text, encoding="utf-8")
    return [folder / name for name in files]


@pytest.mark.parametrize(
    "files",
    [
        {"a.tsv": "猫\tcat\n"},
        {"a.txt": "猫\tcat\n"},
        {"a.csv": "English,Japanese\r\ncat,猫\r\n"},
        {"a.en": "cat\n\n\n", "a.ja": "猫"},
        {"source.txt": "猫\n", "target.txt": "cat\n"},
        {"a.po": 'msgid ""\nmsgstr "Language: ja\\n"\n\nmsgid "cat"\nmsgstr "猫"\n'},
        {
            "a.tmx": '<tmx version="1.4"><header srclang="en"/><body><tu><tuv xml:lang="en-US"><seg>cat</seg></tuv>'
            '<tuv xml:lang="ja"><seg>猫</seg></tuv></tu></body></tmx>'
        },
        {
            "a.xlf": '<xliff version="1.2"><file source-language="en" target-language="ja"><body><trans-unit id="1">'
            "<source>cat</source><target>猫</target></trans-unit></body></file></xliff>"
        },
    ],
    ids=lambda files: "+".join(files),
)
def test_every_format_gives_the_same_pair(tmp_path, files):
    assert list(formats.read(write(tmp_path, files), JA_EN)) == [("猫", "cat")]


def test_files_of_unequal_length_are_refused_whole(app, tmp_path):
    paths = write(tmp_path, {"a.ja": "猫\n犬\n鳥\n", "a.en": "cat\nbird\n\n"})
    with pytest.raises(ClirError, match=r"a\.ja has 3 lines and a\.en has 2"):
        store.add(app.db, JA_EN, "a", formats.read(paths, JA_EN))
    with pytest.raises(ClirError, match="one column"):
        list(formats.read(paths[:1], JA_EN))
    assert store.listed(app.db) == []


@pytest.mark.parametrize(
    ("bad", "reason"),
    [
        (GOOD[0], "duplicate"),
        (("Il pleut depuis ce matin sur la ville.", " "), "one side is empty"),
        (("It has been raining since this morning.", "Il pleut depuis ce matin sur la ville."), "columns swapped"),
        (("Ich habe heute keine Zeit dafür.", "I have no time for that today."), "wrong language"),
        (("Il pleut.", "雨が降っています。"), "wrong language"),
        (("Press the red button twice.", "Press the red button twice."), "not translated"),
        (("Oui.", "The committee will meet again next week to discuss the new budget."), "misaligned"),
        (("Il est né en 1920.", "The room number is 315."), "misaligned"),
        (("mot " * 600, "word " * 600), "longer than 2,000 characters"),
    ],
)
def test_a_bad_pair_is_dropped_with_its_reason(bad, reason):
    dropped = cleaning.Dropped()
    assert cleaning.clean([*GOOD, bad], FR_EN, dropped) == GOOD
    assert dropped.counts == {reason: 1}


def test_a_whole_file_in_the_other_order_is_turned():
    dropped = cleaning.Dropped()
    assert cleaning.clean([texts[::-1] for texts in GOOD], FR_EN, dropped) == GOOD
    assert dropped.turned


def test_a_corpus_is_added_listed_and_removed(clir, app, tmp_path):
    (path,) = write(tmp_path, {"a.tsv": '猫\tcat\n猫\tcat\n鳥\n「犬」\t"dog"\n'})
    added = clir("corpus", "add", path, "--pair", "ja-en")
    assert added.stdout == "Added 2 pairs to a.tsv\n"
    assert "Dropped 1: duplicate, such as 猫 / cat" in added.stderr and "a.tsv: line 3" in added.stderr
    assert list(store.read(app.db, JA_EN.reverse)) == [("cat", "猫"), ('"dog"', "「犬」")]
    assert clir("corpus", "list").stdout.splitlines()[1].split() == ["en↔ja", "corpus", "a.tsv", "2"]
    clir("corpus", "remove", "a.tsv", "--pair", "en-ja")
    assert list(store.read(app.db, JA_EN)) == []


def test_a_pair_in_two_corpora_is_read_once_and_outlives_either(setup, app):
    assert [store.add(app.db, JA_EN, name, [("猫", "cat\0")]) for name in ("a", "a", "b")] == [1, 0, 1]
    assert list(store.read(app.db, JA_EN)) == [("猫", "cat")]
    store.remove(app.db, JA_EN, "a")
    assert list(store.read(app.db, JA_EN)) == [("猫", "cat")]
    assert store.listed(app.db) == [(JA_EN.reverse, "b", 1)]
    with pytest.raises(NotFoundError):
        store.remove(app.db, JA_EN, "a")


@pytest.fixture
def opus_api():
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as files:
        for name, text in {"README": "", "Pets.en-ja.en": "cat\n", "Pets.en-ja.ja": "猫\n"}.items():
            files.writestr(name, text)

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            offered = [{"corpus": name, "size": 1, "url": f"{url}{name}/en-ja.txt.zip"} for name in ("Pets", "Gone")]
            replies = {
                "/?source=en&target=ja&preprocessing=moses&version=latest": json.dumps({"corpora": offered}).encode(),
                "/Pets/en-ja.txt.zip": archive.getvalue(),
            }
            self.send_response(200 if self.path in replies else 404)
            self.end_headers()
            self.wfile.write(replies.get(self.path, b""))

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        url = f"http://127.0.0.1:{server.server_port}/"
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield url
        server.shutdown()


def test_an_opus_corpus_is_downloaded_by_name(opus_api):
    assert list(opus.read("pets", JA_EN, False, opus_api)) == [("猫", "cat")]
    with pytest.raises(NotFoundError, match="it has Gone, Pets"):
        list(opus.read("Other", JA_EN, False, opus_api))
    with pytest.raises(UnavailableError, match="404"):
        list(opus.read("Gone", JA_EN, False, opus_api))
    with pytest.raises(UnavailableError, match="CLIR_OFFLINE"):
        list(opus.read("Pets", JA_EN, True, opus_api))
