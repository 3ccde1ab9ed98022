import random

import pytest

from clir.corpus import store, training
from clir.text.languages import Pair

NOUNS = {
    "犬": "dog", "猫": "cat", "鳥": "bird", "本": "book", "車": "car", "箱": "box", "鍵": "key", "窓": "window",
    "机": "desk", "傘": "umbrella", "地図": "map", "時計": "clock",
}  # fmt: skip
FRAMES = {
    "{0}を買った。": "I bought the {0}.",
    "{0}を売った。": "I sold the {0}.",
    "{0}を見た。": "I saw the {0}.",
    "{0}の{1}を買った。": "I bought the {1} of the {0}.",
    "{0}の{1}を見た。": "I saw the {1} of the {0}.",
    "{0}と{1}を売った。": "I sold the {0} and the {1}.",
    "{0}と{1}を見なかった。": "I did not see the {0} and the {1}.",
}


@pytest.fixture
def shop_pairs():
    """Model-written: every frame with every noun, but never a dog and a map together."""
    pairs = {
        (source.format(a, b), target.format(NOUNS[a], NOUNS[b]))
        for source, target in FRAMES.items()
        for a in NOUNS
        for b in NOUNS
        if a != b and {a, b} != {"犬", "地図"}
    }
    return random.Random(0).sample(sorted(pairs), len(pairs))


@pytest.fixture
def train(app):
    def train(pairs, pair="ja-en", on=app):
        store.add(on.db, Pair.parse(pair), "made", pairs)
        training.train(on, Pair.parse(pair), ["example"])

    return train
