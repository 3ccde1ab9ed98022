import re
from urllib.parse import unquote

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from clir.documents.summaries import add_summaries
from clir.text.languages import Pair
from clir.translation import setup
from tests.support.tiny_model import build_tiny_model

expect.set_options(timeout=15_000)


@pytest.fixture
def at(page, portal_url, shelf):
    """Go to an address of the portal. A script or style that the content policy blocks fails the test."""
    blocked = []
    page.on("console", lambda message: "Content Security Policy" in message.text and blocked.append(message.text))
    yield lambda path: page.goto(portal_url + path)
    assert not blocked


def test_the_keyboard_alone_finds_and_opens_a_document(page, at):
    at("/")
    page.keyboard.type("refrig")
    expect(page.get_by_role("option").first).to_have_text("refrigerator")
    page.keyboard.press("ArrowDown")
    page.keyboard.press("Enter")
    expect(page.locator(".hit")).to_have_count(1)
    while not page.locator(".hit a:focus").count():
        page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    expect(page.locator("#s2 .translation")).to_contain_text("free")
    page.keyboard.press("/")
    expect(page.get_by_role("combobox")).to_be_focused()


def test_the_enter_that_confirms_a_conversion_submits_nothing(page, at):
    at("/")
    devtools = page.context.new_cdp_session(page)
    for text in ("けんさく", "検索"):
        devtools.send("Input.imeSetComposition", {"text": text, "selectionStart": len(text), "selectionEnd": len(text)})
    devtools.send("Input.insertText", {"text": "検索"})
    enter = {"key": "Enter", "code": "Enter", "windowsVirtualKeyCode": 229}  # in Safari's order: after the composition
    devtools.send("Input.dispatchKeyEvent", {"type": "keyDown", "text": "\r", **enter})
    devtools.send("Input.dispatchKeyEvent", {"type": "keyUp", **enter})
    page.wait_for_timeout(300)
    expect(page.get_by_role("combobox")).to_have_value("検索")
    assert "q=" not in page.url
    page.keyboard.press("Enter")
    expect(page).to_have_url(re.compile("q="))


@pytest.mark.parametrize("scripts", [True, False])
def test_a_searcher_puts_the_query_right_and_the_address_keeps_it(browser, portal_url, shelf, scripts):
    with browser.new_context(java_script_enabled=scripts, viewport={"width": 390, "height": 800}) as context:
        page = context.new_page()
        page.goto(portal_url + "/?q=cherry+lang:ja")
        page.locator(".understood summary").first.click()
        choice = page.get_by_role("button", name="桜")
        choice.click()
        expect(page.get_by_text("Nothing was found")).to_be_visible()
        assert "off=cherry:桜" in unquote(page.url)
        if scripts:
            expect(choice).to_be_focused()

        page.get_by_placeholder("Its translation").fill("喫茶店")
        page.get_by_role("button", name="Add").click()
        expect(page.locator(".hit h2")).to_have_text(["喫茶店"])
        choice.click()
        expect(page.locator(".hit")).to_have_count(2)
        assert unquote(page.url).endswith("?q=cherry+lang:ja&add=cherry:喫茶店")

        page.get_by_role("switch").click()
        expect(page.locator(".hit")).to_have_count(0)
        page.get_by_role("switch").click()
        page.get_by_text("Query in").click()
        page.get_by_role("link", name="German").click()
        expect(page.get_by_text("Query in")).to_have_text("Query in German")


def test_pointing_at_a_foreign_match_shows_the_query_word(page, at):
    at("/?q=refrigerator")
    mark = page.locator(".original > mark")
    shown = "mark => getComputedStyle(mark, '::after').content"
    assert mark.evaluate(shown) == "none"
    mark.hover()
    assert mark.evaluate(shown) == '"refrigerator"'


@pytest.mark.parametrize("width", [1280, 390])
def test_a_translation_arrives_without_moving_the_list(app, shelf, page, at, width):
    page.set_viewport_size({"width": width, "height": 800})
    at("/?q=refund+cherry+refrigerator")
    places = "hits => hits.map(hit => hit.getBoundingClientRect().toJSON())"
    before = page.locator(".hit").evaluate_all(places)
    expect(page.locator(".waiting")).to_have_count(3)
    add_summaries(app, list(shelf.values()))
    expect(page.locator(".hit").get_by_text("Word-by-word gloss")).to_have_count(3)
    assert page.locator(".hit").evaluate_all(places) == before


def test_an_engine_translates_back_what_the_lexicon_cannot(app, page, at, tmp_path):
    model = build_tiny_model(tmp_path / "model", {"fromage": "cheese"})
    setup.add(app, "neural", pairs=[Pair("fr", "en")], model=str(model))
    at("/?q=dairy&lang=en&add=dairy:fromage")
    expect(page.get_by_role("button", name="fromage")).to_contain_text("cheese")


@pytest.mark.parametrize("scripts", [True, False])
def test_a_reader_has_a_document_translated_and_suggests_better(browser, portal_url, shelf, scripts):
    with browser.new_context(java_script_enabled=scripts) as context:
        page = context.new_page()
        page.goto(f"{portal_url}/documents/{shelf['cherry']}")
        if not scripts:
            page.get_by_role("button", name="Translate it").click()
        page.locator("#s2 summary").click()
        page.locator("#s2 textarea").fill("They bloom in spring.")
        page.locator("#s2").get_by_role("button", name="Send to the reviewers").click()
        expect(page.get_by_role("status")).to_contain_text("Thank you")
        page.get_by_role("link", name="Cherry trees").click()
        expect(page.get_by_role("heading", level=1)).to_have_text("Cherry trees")


@pytest.mark.parametrize(("ui", "scheme", "width"), [("en", "light", 1280), ("ja", "dark", 360)])
def test_pages_fit_the_screen_and_have_no_serious_accessibility_fault(app, shelf, page, at, ui, scheme, width):
    add_summaries(app, [shelf["cherry"]])
    page.set_viewport_size({"width": width, "height": 800})
    page.emulate_media(color_scheme=scheme, reduced_motion="reduce")
    results = "/?q=cherry+refund+camembert&lang=en&off=cherry:花&filter=lang:ja&filter=lang:fr&limit=2"
    for path in (f"/?ui={ui}", results, "/?q=tikcet", f"/documents/{shelf['cherry']}?q=cherry&into=en", "/nowhere"):
        at(path)
        expect(page.locator("[data-sentence]")).to_have_count(0)
        page.evaluate("document.querySelectorAll('details:not(.menu)').forEach(one => one.open = true)")
        found = Axe().run(page).response["violations"]
        assert [(one["id"], one["nodes"][0]["html"]) for one in found if one["impact"] != "minor"] == [], path
        assert page.evaluate("document.documentElement.scrollWidth") <= width, path
