import nltk
import numpy as np
import pytest
import regex
from hypothesis import given
from hypothesis import strategies as st

from clir.app import Clir
from clir.corpus import store, training
from clir.corpus.compact.bitext import Bitext, Links, Side
from clir.corpus.patterns import equivalence
from clir.corpus.sentences import clauses, tags, tokenise
from clir.engines.pattern import Pattern
from clir.engines.statistical import Statistical
from clir.text.languages import Pair

JA_EN = Pair("ja", "en")


def said(app, text, pair=JA_EN):
    (candidate,) = Pattern(app).translate([text], pair)
    return candidate and candidate.text


def equivalents(source, target, links):
    sides = [Side.of([text.split()]) for text in (source, target)]
    bitext = Bitext(JA_EN, *sides, Links(*np.array(links, np.int32).T.copy(), np.array([0, len(links)])))
    spans = equivalence.chunks(bitext, 20)
    return [
        ("".join(source.split()[i : i + m]), " ".join(target.split()[j : j + n]))
        for i, m, j, n in zip(*spans, strict=True)
    ]


@given(st.text("NVARODPXC.", min_size=1, max_size=15), st.sampled_from(["ja", "en"]))
def test_chunks_are_those_of_nltks_parser(letters, lang):
    rules = equivalence.CHUNK_RULES[lang == "ja"]
    grammar = "CHUNK: " + "\n".join("{" + regex.sub(r"\[\w+\]|\w", r"<\g<0>>", rule) + "}" for rule in rules)
    tree = nltk.RegexpParser(grammar).parse([("word", tag) for tag in letters])
    sizes = [len(node) if isinstance(node, nltk.Tree) else 1 for node in tree]
    opens = equivalence.chunk(np.frombuffer(letters.encode(), np.uint8), np.array([0, len(letters)]), lang)
    assert np.diff(np.flatnonzero(opens)).tolist() == sizes


def test_equivalent_phrases_are_found_bottom_up():
    found = equivalents("ニューヨーク に 着い た", "I have arrived in New York", [(0, 4), (0, 5), (1, 3), (2, 2)])
    wanted = [
        ("ニューヨーク", "New York"),
        ("ニューヨークに", "in New York"),
        ("着いた", "have arrived"),
        ("ニューヨークに着いた", "I have arrived in New York"),
    ]
    assert [pair for pair in found if pair in wanted] == wanted


def test_phrases_need_one_category_and_nothing_missing_or_left_over():
    found = equivalents(
        "赤い 本 を 箱 に 入れ た", "put the red book in the box", [(0, 2), (1, 3), (3, 6), (4, 4), (5, 0)]
    )
    assert ("赤い本", "the red book") in found
    assert not {"赤い本を", "本を箱", "箱に入れた"} & {source for source, _ in found}


def test_patterns_reorder_their_variables_in_both_directions(app, train, shop_pairs):
    train(shop_pairs)
    assert said(app, "犬の地図を買った。") == "I bought the map of the dog."
    assert said(app, "地図と犬を見なかった。") == "I did not see the map and the dog."
    assert said(app, "I saw the dog of the map.", JA_EN.reverse) == "地図の犬を見た。"
    assert "piano" in said(app, "ピアノを買った。")
    assert said(app, "") is None
    assert said(app, "犬の地図を買った。" * 30).count("map") == 30


def test_patterns_survive_the_statistical_engine_being_trained_again(app, train, shop_pairs):
    store.add(app.db, JA_EN, "first", [("朝です。", "It is morning now.")])
    train(shop_pairs)
    store.remove(app.db, JA_EN, "first")
    training.train(app, JA_EN, ["statistical"])
    assert said(app, "犬の地図を買った。") == "I bought the map of the dog."


def test_chunks_change_the_statistical_model(app, home, train, shop_pairs):
    train(shop_pairs)
    plain = app.models.version(JA_EN, "statistical")
    training.train(Clir(home, statistical_chunks=True), JA_EN, ["statistical"])
    assert app.models.version(JA_EN, "statistical") != plain
    assert Statistical(app).translate(["傘を売った。"], JA_EN)[0].text == "I sold the umbrella."


@pytest.mark.parametrize(
    ("text", "lang", "expected"),
    [
        ("雨が降ったので、試合は中止になった。", "ja", ["雨が降ったので、", "試合は中止になった。"]),
        ("昨日の朝は、犬、猫、鳥を見た。", "ja", ["昨日の朝は、犬、猫、鳥を見た。"]),
        ("If it is red, it will stop.", "en", ["If it is red,", "it will stop."]),
        ("It is red (it was blue, it is said) now.", "en", ["It is red (it was blue, it is said) now."]),
    ],
)
def test_clauses_end_at_a_comma_between_verbs(text, lang, expected):
    tokens = tokenise.split(text, lang)
    tagged = bytes(tags.tag_alone(token.lower(), lang) for token in tokens)
    assert [tokenise.detokenise(tokens[part], lang) for part in clauses.clauses(tokens, tagged)] == expected


@given(st.lists(st.sampled_from(["is", "dog", ",", ".", "("]), min_size=1, max_size=60))
def test_units_cover_the_sentence_and_are_short(tokens):
    units = [tokens[unit] for unit in clauses.units(tokens, bytes(tags.tag_alone(each, "en") for each in tokens), 9)]
    assert [token for unit in units for token in unit] == tokens
    assert all(0 < len(unit) <= 9 for unit in units)
