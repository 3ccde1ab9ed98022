import pytest
from hypothesis import given
from hypothesis import strategies as st

from clir.text.summary import LONGEST, summary_of


@pytest.mark.parametrize(
    ("title", "text", "own", "expected"),
    [
        ("", "The valve leaks. Close it.", "", "The valve leaks. Close it."),
        ("", "The valve leaks.", "Written by\nits author.", "Written by its author."),
        ("Valves", "Valves\n\nThe valve\nleaks.", "", "The valve leaks."),
        ("", "返金は七日\n以内です。送料は無料です。", "", "返金は七日以内です。送料は無料です。"),
        ("Only a title", " ", "", ""),
    ],
)
def test_summaries(title, text, own, expected):
    assert summary_of(title, text, own) == expected


def test_sentences_that_carry_the_subject_are_chosen_in_their_order():
    sentences = [
        "The harbour bridge closes for repairs in March.",
        "Many of us had lunch at noon on that very day.",
        "It was also said to be a bit cold for the time.",
        "Repairs to the bridge will replace its cables.",
        "Harbour ferries run more often during the repairs.",
    ]
    assert summary_of("Bridge repairs", "By A. Writer\n\n" + " ".join(sentences)) == " ".join(
        sentences[n] for n in (0, 3, 4)
    )


@given(st.text("aあ語 .。\n、", max_size=300), st.integers(1, 40))
def test_the_length_is_bounded(text, times):
    assert len(summary_of("", text * times).encode()) <= LONGEST + 4
