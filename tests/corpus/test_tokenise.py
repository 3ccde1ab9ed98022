import pytest
from hypothesis import given
from hypothesis import strategies as st

from clir.corpus.sentences.tokenise import detokenise, split, tokenise, written


@pytest.mark.parametrize(
    ("text", "lang", "tokens"),
    [
        ("I don't like Tom’s C++.", "en", "i do n't like tom 's c++ ."),
        ("Call os.path at 10:30, for 1,000.", "en", "call os.path at 10:30 , for 1,000 ."),
        ("Qu'est-ce que l'eau ?", "fr", "qu' est ￭-￭ ce que l' eau ?"),
        ("Ｐｙｔｈｏｎ３を使いますか？", "ja", "python3 を 使い ます か ?"),
    ],
)
def test_tokens(text, lang, tokens):
    assert tokenise(text, lang) == tokens.split()


@pytest.mark.parametrize(
    ("text", "lang"),
    [
        ("He said, \"I can't go (yet)\" - and left for Todai-ji's gate...", "en"),
        ("It costs $5, or 10% of the students' and/or 'teachers' pay.", "en"),
        ("Qu'est-ce que c'est ? « Rien » !", "fr"),
        ("„Wie geht's?“, fragte er.", "de"),
        ("「Visual Studio」でC++を使いますか？", "ja"),
    ],
)
def test_well_spaced_text_comes_back_as_written(text, lang):
    assert detokenise(split(text, lang), lang) == text


@given(st.text(st.characters()), st.sampled_from(["en", "ja", "fr", "zh"]))
def test_any_text_gives_tokens_without_spaces(text, lang):
    tokens = split(text, lang)
    assert all(token.split() == [token] for token in tokens)
    assert "￭" not in detokenise(tokens, lang)


@pytest.mark.parametrize(
    ("translation", "source", "expected"),
    [
        ("the cat.", "Le chat.", "The cat."),
        ("the cat", "le chat", "the cat"),
        ('"a cat."', "猫です。", '"A cat."'),
        ("cat", "猫", "cat"),
        ("os.path is a module.", "os.pathはモジュールです。", "os.path is a module."),
        ("pipを使う。", "Use pip.", "pipを使う。"),
        ("iPhone sales", "Ventes d'iPhone", "iPhone sales"),
    ],
)
def test_the_first_letter_follows_the_source(translation, source, expected):
    assert written([translation], "en", source) == expected
