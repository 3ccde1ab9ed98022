import pytest
from hypothesis import given
from hypothesis import strategies as st
from sacrebleu import sentence_chrf

from clir.selection.ngrams import chrf, ngrams

TEXTS = st.text("ab 犬𠮷", max_size=30)


@given(TEXTS, TEXTS, TEXTS)
def test_hashed_counts_give_sacrebleus_chrf(text, bystander, reference):
    shared = ngrams([text, bystander, reference]).shared()
    expected = sentence_chrf(text, [reference]).score
    assert 100 * chrf(shared[0, 2], shared[0, 0], shared[2, 2]) == pytest.approx(expected, abs=1e-6)
