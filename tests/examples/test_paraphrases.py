import pytest

from clir.app import Clir
from clir.corpus.compact.bitext import Side
from clir.corpus.sentences import tokenise
from clir.corpus.sentences.paraphrases import Paraphrases
from clir.engines.example import Example
from clir.text.languages import Pair


def learnt(*frames, lang="en", groups=3, extra=()):
    """Within each of `frames`, the wordings share a translation, for so many different fillers."""
    pairs = [
        (wording.format(f"item{'x' * n}"), f"{at} {n}")
        for at, wordings in enumerate(frames)
        for n in range(groups)
        for wording in wordings
    ]
    pairs += [(text, f"extra {n}") for n, text in enumerate(extra)]
    sides = Side.of(tokenise.split(text, lang) for text, _ in pairs), Side.of(key.split() for _, key in pairs)
    return Paraphrases.learn(*sides, lang)


def normalised(paraphrases, text):
    return tokenise.detokenise(paraphrases.normalise(tokenise.split(text, paraphrases.lang)), paraphrases.lang)


def test_a_transitive_cluster_takes_its_most_frequent_form():
    paraphrases = learnt(
        ("would you like your {}", "how do you like your {}"),
        ("would you have a {}", "do you have a {}"),
        extra=["do you swim"] * 9,
    )
    assert normalised(paraphrases, "how do you like Tom's coffee") == "do you like Tom's coffee"
    assert normalised(paraphrases, "I wonder how do you like it") == "I wonder how do you like it"


def test_rare_pairs_and_occasional_synonyms_are_dropped():
    frame = ("{} is a big house", "{} is a large house")
    assert learnt(frame).norms
    assert not learnt(frame, groups=2).norms
    assert not learnt(frame, extra=["a big house", "a large house"] * 100).norms


@pytest.mark.parametrize(
    ("one", "other", "lang"),
    [
        ("{} is very good here", "{} is not good here", "en"),
        ("{} does work here now", "{} doesn't work here now", "en"),
        ("{} has two legs now", "{} has three legs now", "en"),
        ("{} has 2 legs now", "{} has 3 legs now", "en"),
        ("{} said he left early", "{} said she left early", "en"),
        ("{}は明日学校に行きます。", "{}は明日学校に行きません。", "ja"),
        ("{}は彼の本を読んだ。", "{}は彼女の本を読んだ。", "ja"),
        ("{}は本を三冊読んだ。", "{}は本を五冊読んだ。", "ja"),
        ("{} voit que tu es là", "{} voit que vous êtes là", "fr"),
        ("{} hat heute einen Hund", "{} hat heute keinen Hund", "de"),
        ("{} dice que hablo bien", "{} dice que habla bien", "es"),
    ],
)
def test_no_paraphrase_changes_a_negation_a_number_or_a_person(one, other, lang):
    assert not learnt((one, other), lang=lang).norms


def test_one_negation_may_stand_for_its_like():
    assert learnt(("{} do not work here now", "{} don't work here now")).norms


def test_the_setting_normalises_the_corpus_and_the_input(home, train):
    app = Clir(home, normalise_paraphrases="en")
    things = {"犬": "dog", "猫": "cat", "鳥": "bird"}
    pairs = [
        (f"{ja}が好きです。", f"I {verb} the {en}.") for ja, en in things.items() for verb in ("like", "am fond of")
    ]
    train([*pairs, ("箱が好きだ。", "I like the box.")], on=app)
    into, back = (
        Example(app).translate([text], pair)[0]
        for text, pair in (("犬が好きです。", Pair("ja", "en")), ("I am fond of the box.", Pair("en", "ja")))
    )
    assert into.text == "I like the dog."
    assert back.text == "箱が好きだ。"
    assert back.note.endswith("(distance 0.00)")
