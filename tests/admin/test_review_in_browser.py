import threading

import pytest
from playwright.sync_api import expect
from werkzeug.serving import make_server

from indexer.crew import background_workers
from tests.support.accounts import PASSWORD
from webapp.app import create_app


@pytest.fixture
def site(app, account, page):
    """The address of a running portal, with `page` logged in as an admin."""
    server = make_server("127.0.0.1", 0, create_app(app), threaded=True)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    url = f"http://127.0.0.1:{server.port}"
    page.goto(f"{url}/admin/")
    page.get_by_label("Name").fill(account("admin").name)
    page.get_by_label("Password").fill(PASSWORD)
    press_and_load(page, "Enter")
    yield url
    server.shutdown()


def press_and_load(page, key):
    with page.expect_navigation():
        page.keyboard.press(key)


def test_a_correction_by_keyboard_turns_a_miss_into_a_hit_and_undo_brings_it_back(site, page, machine_translation):
    machine_translation("避難訓練", "refuge practice")
    searcher = page.context.browser.new_page()

    def search():
        searcher.goto(f"{site}/?q=walrus&lang=en")
        return searcher.get_by_role("main")

    expect(search()).not_to_contain_text("避難訓練")
    page.reload()
    page.keyboard.press("j")
    press_and_load(page, "Enter")
    for key in ("a", "e", "ControlOrMeta+a", *"walrus drill", "Enter"):
        page.keyboard.press(key)
    expect(page.get_by_label("Translation", exact=True)).to_have_value("walrus drill\n")
    press_and_load(page, "Control+Enter")
    expect(page.get_by_role("status")).to_contain_text("Approved")
    expect(search()).to_contain_text("Walrus drill")
    press_and_load(page, "u")
    expect(page.get_by_label("Translation", exact=True)).to_have_value("refuge practice")
    expect(search()).not_to_contain_text("避難訓練")
    searcher.close()


def test_picking_a_candidate_previews_its_results(site, page, machine_translation, translation_row):
    machine_translation("避難訓練", "refuge practice", confidence=0.9)
    query = machine_translation("walrus", "海象", kind="query", pair="en-ja", others=[("example", "避難訓練")])
    page.goto(f"{site}/admin/review/{query}")
    page.keyboard.press("2")
    expect(page.locator(".preview > div").last).to_contain_text("避難訓練")
    expect(page.locator(".preview > div").first).to_contain_text("Nothing is found")
    page.get_by_label("Perfect").press("Enter")
    page.get_by_label("Translation", exact=True).dispatch_event(
        "keydown", {"key": "Enter", "ctrlKey": True, "isComposing": True}
    )
    page.get_by_role("heading", level=1).click()
    press_and_load(page, "s")
    expect(page.get_by_role("heading", level=1)).to_have_text("避難訓練")
    press_and_load(page, "x")
    assert [translation_row(number).state for number in (query, 1)] == ["machine", "rejected"]


def test_a_page_is_approved_and_undone_in_bulk(site, page, machine_translation, translation_row):
    queries = [machine_translation(source, "machine", kind="query") for source in "犬猫鳥"]
    page.reload()
    for key in "ajx":
        page.keyboard.press(key)
    press_and_load(page, "Control+Enter")
    assert [translation_row(query).state for query in queries] == ["approved", "approved", "machine"]
    press_and_load(page, "u")
    assert {translation_row(query).state for query in queries} == {"machine"}


def test_an_upload_shows_its_progress_and_errors_without_a_reload(app, site, page, tmp_path):
    (tmp_path / "notes.jsonl").write_text('{"text": "A walrus."}\n{broken\n{"text": "A zebra."}\n')
    page.goto(f"{site}/admin/jobs")
    page.get_by_label("Files").set_input_files(tmp_path / "notes.jsonl")
    page.get_by_label("Up to").select_option("searchable")
    page.get_by_role("button", name="Upload").click()
    expect(page.locator(".job")).to_contain_text("Waiting for a worker")
    with background_workers(app):
        expect(page.locator(".job")).to_contain_text("2 / 2", timeout=120_000)
    page.get_by_role("link", name="Errors: 1").click()
    expect(page.get_by_role("row").last).to_contain_text("notes.jsonl2")
