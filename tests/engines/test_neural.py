import logging
import shutil

import pytest

from clir import hub
from clir.app import Clir
from clir.engines import neural
from clir.errors import ClirError
from clir.text.languages import Pair
from clir.translation import setup
from tests.support.tiny_model import build_tiny_model

JA_EN = Pair("ja", "en")


def texts(app, sources, pair=JA_EN, **options):
    return [each and each.text for each in app.translator.translate(sources, pair, kind="text", **options)]


@pytest.fixture
def online(home, tmp_path, monkeypatch, tiny_model):
    """An application whose hub has quickmt's models for ja-en and en-ja, and the names that it was asked for."""
    asked = []

    def download(name, patterns, folder):
        asked.append(name)
        if name not in ("quickmt/quickmt-ja-en", "quickmt/quickmt-en-ja"):
            raise hub.UnavailableError(f"the hub did not serve {name}")
        for pattern in patterns:
            for file in tiny_model.glob(pattern):
                shutil.copy(file, folder)

    monkeypatch.setattr(hub, "_download", download)
    return Clir(home, offline=False, cache=tmp_path / "cache"), asked


def test_sentences_of_any_length_come_back_in_order(app, tiny_model):
    setup.add(app, "neural", pairs=[JA_EN], model=str(tiny_model))
    sources = ["犬と猫と鳥 one two three four five six", "猫", "鳥と犬", "犬"]
    assert texts(app, sources, engine="neural") == [
        "dog+cat+bird one two three four five six",
        "cat",
        "bird+dog",
        "dog",
    ]


def test_a_sentence_too_long_for_the_model_does_not_fail_its_batch(app, tiny_model):
    setup.add(app, "neural", pairs=[JA_EN], model=str(tiny_model))
    assert texts(app, ["犬 " * 299, "猫"], engine="neural") == [None, "cat"]


def test_a_model_with_separate_vocabularies_is_read(app, tiny_model, tmp_path):
    folder = shutil.copytree(tiny_model, tmp_path / "model")
    shutil.copy(folder / "joint.spm.model", folder / "src.spm.model")
    (folder / "joint.spm.model").rename(folder / "tgt.spm.model")
    setup.add(app, "neural", pairs=[JA_EN], model=str(folder))
    assert texts(app, ["猫"], engine="neural") == ["cat"]


def test_batches_hold_every_sentence_once_and_waste_little_on_padding():
    lengths = [3 + (n * 37) % 120 for n in range(500)]
    batches = list(neural._batches(lengths))
    assert sorted(n for batch in batches for n in batch) == list(range(500))
    assert sum(len(batch) * lengths[batch[-1]] for batch in batches) < 1.2 * sum(lengths)


def test_a_sentence_that_loses_its_end_is_translated_again_in_halves(app, tmp_path):
    class Forgetful(neural.Model):
        def decode(self, texts, **options):
            return super().decode([text[:30] for text in texts], **options)

    setup.add(app, "neural", pairs=[JA_EN], model=str(build_tiny_model(tmp_path)))
    app.translator.roster.ready("neural", JA_EN)._model = lambda _: Forgetful(tmp_path, "cpu", 1)
    assert texts(app, ["犬 from the old farm, 猫 born in 1758"], engine="neural") == [
        "dog from the old farm, cat born in 1758"
    ]


def test_another_model_redoes_what_the_first_translated(app, tiny_model, tmp_path):
    setup.add(app, "neural", pairs=[JA_EN], model=str(tiny_model))
    before = app.translator.signature(JA_EN)
    assert texts(app, ["犬"]) == ["dog"]
    setup.add(app, "neural", pairs=[JA_EN], model=str(build_tiny_model(tmp_path / "other", {"犬": "hound"})))
    assert texts(app, ["犬"]) == ["hound"]
    assert app.translator.signature(JA_EN) != before


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (shutil.rmtree, "there is no model folder"),
        (lambda folder: (folder / "joint.spm.model").unlink(), "SentencePiece"),
        (lambda folder: (folder / "model.bin").write_bytes(b"\x06\0\0\0"), "cannot be loaded"),
        (lambda folder: (folder / "model.bin").unlink(), "has no model.bin"),
    ],
)
def test_a_damaged_model_is_refused_with_the_cause(app, tiny_model, tmp_path, damage, message):
    damage(folder := shutil.copytree(tiny_model, tmp_path / "model"))
    with pytest.raises(ClirError, match=message):
        setup.add(app, "neural", pairs=[JA_EN], model=str(folder))
    assert not app.translator.has_engines(JA_EN)


def test_a_host_without_the_folder_says_so_and_gives_a_gloss(app, tiny_model, tmp_path):
    setup.add(app, "neural", pairs=[JA_EN], model=str(folder := shutil.copytree(tiny_model, tmp_path / "model")))
    shutil.rmtree(folder)
    (found,) = app.translator.translate(["犬"], JA_EN, kind="text")
    assert (found.gloss, found.provisional) == (True, True)
    assert "no model folder" in found.reason


def test_defaults_are_downloaded_once_and_never_by_translating(online):
    app, asked = online
    app.translator.translate(["犬"], JA_EN, kind="text", engine="memory")
    assert not asked
    assert not app.translator.has_engines(JA_EN)
    for _ in range(2):
        app.translator.download_defaults([JA_EN])
    assert asked == ["quickmt/quickmt-ja-en"]
    assert texts(app, ["犬"], engine="neural") == ["dog"]


def test_a_refusal_is_reported_once_with_what_to_do(online, caplog):
    app, asked = online
    caplog.set_level(logging.WARNING)
    for each in (app, Clir(app.settings.home, offline=False, cache=app.settings.cache)):
        each.translator.download_defaults([Pair("fr", "ja")])
    assert asked == ["quickmt/quickmt-fr-en", "quickmt/quickmt-en-ja"]
    app.translator.download_defaults([Pair("de", "en")])
    assert len(caplog.records) == 1
    assert "clir engines add neural" in caplog.text
    assert app.translator.has_engines(JA_EN.reverse)


def test_having_been_offline_does_not_delay_the_download(online):
    app, _ = online
    Clir(app.settings.home, offline=True, cache=app.settings.cache).translator.download_defaults([JA_EN])
    app.translator.download_defaults([JA_EN])
    assert app.translator.has_engines(JA_EN)


@pytest.mark.parametrize("pairs", [[], [JA_EN]])
def test_once_removed_it_downloads_nothing_until_added_again(online, pairs):
    app, asked = online
    setup.remove(app, "neural", pairs)
    app.translator.download_defaults([JA_EN])
    assert not asked
    assert not app.translator.has_engines(JA_EN)
    setup.add(app, "neural")
    app.translator.download_defaults([JA_EN])
    assert app.translator.has_engines(JA_EN)
