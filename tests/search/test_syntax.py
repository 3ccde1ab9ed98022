import pytest
from hypothesis import given
from hypothesis import strategies as st

from clir.errors import ClirError
from clir.search.syntax import LONGEST_QUERY, parse


def shape(query):
    parsed = parse(query)
    clauses = [[clause.text for clause in clauses] for clauses in (parsed.required, parsed.excluded)]
    return " ".join(parsed.text.split()), *clauses


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ('"paid leave" rules', ("paid leave rules", ["paid leave"], [])),
        ("“paid leave” rules", ("paid leave rules", ["paid leave"], [])),
        ('tea -green +cup -"black tea"', ("tea cup", ["cup"], ["green", "black tea"])),
        ("地震\u3000－津波\u3000＋避難", ("地震 避難", ["避難"], ["津波"])),
        ("e-mail C++ -5 degrees", ("e-mail C++ -5 degrees", [], [])),
        ('"unclosed - + lang:', ('"unclosed - + lang:', [], [])),
        ("lang:klingon tea", ("lang:klingon tea", [], [])),
    ],
)
def test_operators(query, expected):
    assert shape(query) == expected


def test_a_pasted_text_keeps_its_quotes_and_dashes():
    pasted = 'He said "no" -twice- and left. ' * 20
    parsed = parse(pasted + "lang:ja")
    assert (parsed.text, parsed.required, parsed.excluded, parsed.languages) == (pasted, (), (), ("ja",))
    assert parsed.as_prose


def test_filters():
    parsed = parse('tea lang:JA ｌａｎｇ：ｆｒ collection:"staff notes"')
    assert (parsed.text.strip(), parsed.languages, parsed.collections) == ("tea", ("ja", "fr"), ("staff notes",))


@pytest.mark.parametrize(("query", "message"), [(" \n", "empty"), ("a" * (LONGEST_QUERY + 1), "longer than")])
def test_refusals(query, message):
    with pytest.raises(ClirError, match=message):
        parse(query)


@given(st.lists(st.sampled_from([*'"“”+-－ :a語\0', "lang:", "ja", "collection:"]), max_size=20).map("".join))
def test_any_query_parses_and_its_clauses_are_where_they_say(tail):
    parsed = parse("x " + tail)
    assert parsed.text.startswith("x")
    for clause in parsed.required:
        assert parsed.text[clause.start :].startswith(clause.text)
