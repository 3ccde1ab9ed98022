import pytest

from clir.app import Clir
from clir.errors import ClirError
from clir.lexicon.terms import Term
from clir.text import analysis
from clir.text.languages import Pair

JA_EN, EN_JA = Pair("ja", "en"), Pair("en", "ja")


def found(app, text, pair):
    return [(text[start:end], term.target) for start, end, term in app.glossary.current().matches(text, pair)]


def looked_up(app, text, pair):
    return [entry.text for entry in app.glossary.lookup(" ".join(analysis.terms(text, pair.source)), pair)]


@pytest.mark.parametrize(
    ("source", "target", "text", "written"),
    [
        ("contract", "契約", "Two Contracts were signed", "Contracts"),
        ("bill of lading", "船荷証券", "the bills of lading", "bills of lading"),
        ("bill of lading", "船荷証券", "Pay the bill. Of lading we know nothing", None),
        ("The Who", "ザ・フー", "songs by The Who", "The Who"),
        ("The Who", "ザ・フー", "the who", "the who"),
        ("IT", "情報技術", "it is the IT budget", "IT"),
        ("art", "芸術", "start the party", None),
        ("C++", "シープラプラ", "written in C", None),
        ("one two three four five six", "一二三", "say one two three four five six!", "one two three four five six"),
    ],
)
def test_terms_are_found_on_words(app, source, target, text, written):
    app.glossary.add(Term(EN_JA, source, target))
    assert found(app, text, EN_JA) == ([(written, target)] if written else [])


def test_a_term_serves_both_directions_without_spaces(app):
    app.glossary.add(Term(EN_JA, "contract", "契約"))
    assert found(app, "本契約は有効です", JA_EN) == [("契約", "contract")]
    assert looked_up(app, "契約", JA_EN) == ["contract"]
    assert looked_up(app, "contracts", EN_JA) == ["契約"]
    assert looked_up(app, "contract", Pair("en", "fr")) == []


def test_the_longest_term_wins(app):
    app.glossary.add(Term(JA_EN, "成田国際空港", "Narita Airport"), Term(JA_EN, "空港", "airport"))
    assert found(app, "㍿成田国際空港と別の空港", JA_EN) == [("成田国際空港", "Narita Airport"), ("空港", "airport")]


def test_another_process_sees_a_changed_target_at_once(app, home):
    app.glossary.add(Term(JA_EN, "端末", "terminal"))
    before = app.glossary.current()
    assert app.glossary.current() is before
    Clir(home).glossary.add(Term(JA_EN, "端末", "handset"))
    assert looked_up(app, "端末", JA_EN) == ["handset"]
    assert looked_up(app, "terminal", EN_JA) == []
    assert before.terms[0].target == "terminal"


def test_terms_are_analysed_again_after_the_analysis_has_changed(app, home, monkeypatch):
    with monkeypatch.context() as earlier:
        earlier.setattr(analysis, "VERSION", 0)
        earlier.setattr("clir.lexicon.terms._shape", lambda *_: ("outdated", "outdated", False))
        app.glossary.add(Term(EN_JA, "contract", "契約"))
    assert found(Clir(home), "two contracts", EN_JA) == [("contracts", "契約")]


def test_a_name_to_keep_is_not_its_stem(app):
    app.glossary.add(Term(EN_JA, "Windows", "", "keep"))
    assert found(app, "a window in Windows", EN_JA) == [("Windows", "Windows")]
    assert found(app, "Ｗｉｎｄｏｗｓの設定", JA_EN) == [("Ｗｉｎｄｏｗｓ", "Windows")]


@pytest.mark.parametrize(
    ("translation", "breached"),
    [
        ("Restart the mobile devices", []),
        ("Restart the phone", ["mobile device"]),
        ("A mobile device or device", ["device"]),
    ],
)
def test_breaches_are_missing_and_forbidden_terms(app, translation, breached):
    app.glossary.add(Term(JA_EN, "端末", "mobile device"), Term(JA_EN, "端末", "device", "forbidden"))
    assert [term.target for term in app.glossary.current().breaches("端末を再起動", translation, JA_EN)] == breached


def test_forbidding_a_preferred_target_withdraws_it(app):
    app.glossary.add(Term(JA_EN, "端末", "terminal"))
    app.glossary.add(Term(EN_JA, "Terminal", "端末", "forbidden"))
    assert looked_up(app, "端末", JA_EN) == []
    assert app.glossary.current().forbidden_keys("端末", JA_EN) == set(analysis.terms("terminal", "en"))


@pytest.mark.parametrize("source", ["", "!!!", "a\0b", "x" * 301])
def test_one_bad_term_adds_nothing(app, source):
    with pytest.raises(ClirError):
        app.glossary.add(Term(EN_JA, "cat", "猫"), Term(EN_JA, source, "犬"))
    assert app.glossary.current().terms == ()
