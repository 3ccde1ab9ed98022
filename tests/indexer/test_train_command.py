import random

import pytest

from clir.corpus import store
from clir.store.tables.selectors import selectors
from clir.text.languages import Pair
from indexer import jobs, training
from tests.support.jobs import count, drain

PAIR = Pair("fr", "en")
WORDS = {"chien": "dog", "chat": "cat", "oiseau": "bird", "cheval": "horse", "rouge": "red", "vert": "green"}


@pytest.fixture
def corpus(app):
    chance = random.Random(0)
    sentences = [chance.choices(list(WORDS), k=chance.randint(2, 5)) for _ in range(200)]
    store.add(app.db, PAIR, "animals", [(" ".join(words), " ".join(map(WORDS.get, words))) for words in sentences])


def test_training_is_refused_at_once_without_a_corpus(app, clir):
    assert "has no corpus" in clir("train", "--pair", PAIR, "--detach", check=False).stderr
    assert jobs.recent(app) == []


def test_a_worker_trains_as_a_job(app, corpus, clir):
    job_id = int(clir("train", "--pair", PAIR, "--engine", "processed", "--detach").stdout)
    drain(app)
    job = jobs.get(app, job_id)
    assert (job.state, job.notes[0][:17]) == ("done", "Trained processed")
    assert app.lexicon.lookup("chien", PAIR)[0].key == "dog"


def test_the_selector_learns_from_sentences_that_the_engines_have_not_seen(app, corpus, monkeypatch):
    monkeypatch.setattr(training, "FEWEST_FOR_SELECTOR", 100)
    monkeypatch.setattr(training, "HELD_OUT", 30)
    size, sizes = store.listed(app.db)[0].size, set()

    def watch(step, _done, _total):
        if step.startswith("Selector"):
            sizes.update(model.sentence_pairs for model in app.models.trained())

    report = training.train(app, PAIR, (), True, watch)
    assert sizes == {size - 30}
    assert {model.sentence_pairs for model in app.models.trained()} == {size}
    assert (len(report), count(app, selectors)) == (3, 2)
