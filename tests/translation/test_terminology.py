import pytest

from clir.lexicon.terms import Term
from clir.text.languages import Pair

JA_EN = Pair("ja", "en")
BROKEN, MASKED = "端末が壊れた。", "XQが壊れた。"


def one(app, text, pair=JA_EN):
    return app.translator.attempt([text], pair, kind="query")[0]


def test_a_glossary_edit_changes_the_next_answer_and_only_for_texts_that_it_touches(app, add_service):
    service = add_service({"犬": "dog"})
    app.glossary.add(Term(JA_EN, "端末", "terminal"))
    signature = app.translator.signature(JA_EN)
    assert (one(app, "端末").text, one(app, "犬").text) == ("terminal", "dog")
    app.glossary.add(Term(JA_EN, "端末", "handset"))
    assert [each and each.text for each in app.translator.stored(["端末", "犬"], JA_EN)] == [None, "dog"]
    assert one(app, "端末").text == "handset"
    assert app.translator.signature(JA_EN) != signature
    assert service.heard == ["犬"]


@pytest.mark.parametrize(
    ("says", "expected", "calls"),
    [
        ({BROKEN: "The handsets broke."}, "The handsets broke.", 1),
        ({BROKEN: "The terminal broke."}, "The handset broke.", 1),
        ({BROKEN: "Terminal broke."}, "Handset broke.", 1),
        ({BROKEN: "The gizmo broke.", MASKED: "The XQ broke."}, "The handset broke.", 2),
        ({BROKEN: "The gizmo broke.", MASKED: "It broke."}, "The gizmo broke. (handset)", 2),
    ],
)
def test_a_preferred_term_is_enforced_by_the_cheapest_means_that_works(app, add_service, says, expected, calls):
    service = add_service(says)
    app.glossary.add(Term(JA_EN, "端末", "handset"))
    assert (one(app, BROKEN).text, service.calls) == (expected, calls)


def test_a_term_is_found_in_text_without_spaces(app, add_service):
    add_service({"本契約は有効です": "This agreement is valid"})
    app.glossary.add(Term(JA_EN.reverse, "contract", "契約"))
    assert one(app, "本契約は有効です").text == "This contract is valid"


def test_an_entry_of_several_words_is_used_whole(app, add_service):
    add_service({"成田国際空港に着いた。": "I got to Narita International.", "XQに着いた。": "I got to XQ."})
    app.glossary.add(Term(JA_EN, "成田国際空港", "Narita Airport"))
    assert one(app, "成田国際空港に着いた。").text == "I got to Narita Airport."


def test_a_do_not_translate_term_stays(app, add_service):
    add_service({"Open Slate now.": "今すぐ粘板を開く。", "Open XQ now.": "今すぐXQを開く。"})
    app.glossary.add(Term(JA_EN.reverse, "Slate", "Slate", "keep"))
    assert one(app, "Open Slate now.", JA_EN.reverse).text == "今すぐSlateを開く。"


def test_a_forbidden_term_is_replaced_by_an_allowed_one(app, add_service):
    add_service({"犬が走った。": "The mutt ran."})
    app.glossary.add(Term(JA_EN, "犬", "mutt", "forbidden"))
    assert one(app, "犬が走った。").text == "The dog ran."


def test_a_forbidden_term_without_a_replacement_rules_the_candidate_out(app, add_service):
    pair = Pair("fr", "en")
    add_service({"Le chien court.": "The mutt runs."})
    app.glossary.add(Term(pair, "chien", "mutt", "forbidden"))
    assert "forbidden term mutt" in one(app, "Le chien court.", pair).reason


def test_the_glossary_does_not_rescue_garbage(app, add_service):
    add_service({BROKEN: BROKEN})
    app.glossary.add(Term(JA_EN, "端末", "handset"))
    found = one(app, BROKEN)
    assert found.gloss
    assert "handset" in found.text.lower()
