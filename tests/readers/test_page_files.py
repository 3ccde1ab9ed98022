"""Text, Markdown, HTML and email."""

from email.message import EmailMessage

import pytest

from clir.documents.model import MAX_TEXT

JAPANESE = "避難訓練は九月一日に行います。\n非常階段を使ってください。"


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp932", "euc_jp", "iso2022_jp"])
def test_a_text_file_is_one_document_named_after_it(read_as, encoding):
    [found] = read_as("防災.TXT", JAPANESE.replace("\n", " \r\n").encode(encoding))
    assert (found.title, found.text, found.lang) == ("防災", JAPANESE, None)


@pytest.mark.parametrize(
    ("name", "content", "reason"),
    [
        ("a.txt", b"", "empty"),
        ("a.txt", b" \n", "no text"),
        ("a.txt", b"\x89PNG\r\n\x1a\n" + bytes(range(256)), "encoding"),
        ("a.txt", b"x" * (MAX_TEXT + 1), "limit"),
        ("a.html", b"<script>render()</script><div id=app></div>", "no text"),
        ("a.html", b"<div>x" * 500_000, "limit"),
    ],
    ids=["empty", "blank", "binary", "huge", "only scripts", "nested"],
)
def test_a_file_with_nothing_to_index_is_reported(read_as, name, content, reason):
    [problem] = read_as(name, content)
    assert reason in problem.reason


def test_html_gives_the_content_without_scripts_and_menus(read_as):
    [found] = read_as(
        "a.html",
        """<title>Refunds &amp; returns</title><meta name="date" content="2024-03-25"><style>p {}</style>
        <header>Shop</header><nav>Home</nav><div class="breadcrumb">Top</div><p hidden>Saved!</p>
        <article><header><h1>Refunds</h1></header><p>Within <b>se</b>ven
        days.<br>Type &lt;b&gt;.<script>track()</script><!-- note --><table><tr><td>a<td>b</table>
        <p><ruby>東<rt>とう</rt>京<rp>(</rp><rt>きょう</rt></ruby>の空
        港<pre>one\ntwo</pre></article><footer>Copyright</footer>""",
    )
    assert (found.title, found.date) == ("Refunds & returns", "2024-03-25")
    assert found.text == "Refunds\nWithin seven days.\nType <b>.\na\nb\n東京の空港\none\ntwo"


def test_html_keeps_to_its_main_element(read_as):
    assert read_as("a.html", "<div>Links</div><main>Words</main>")[0].text == "Words"


def test_html_is_read_in_its_declared_encoding(read_as):
    assert read_as("a.html", '<meta charset="Shift_JIS"><p>㈱髙田'.encode("cp932"))[0].text == "㈱髙田"


def test_html_with_thousands_of_unclosed_tags_is_read(read_as):
    assert read_as("a.html", "<div>x" * 3_000)[0].text.count("x") == 3_000


def test_markdown_reads_as_rendered_with_its_front_matter(read_as):
    [found] = read_as(
        "a.md",
        "---\nTitle: Refunds\ndate: 2024-03-25\nlang: no\ntags: [shop, money]\n---\n"
        "# Heading\n\nSee **the** [form](https://example.org), `a<b>`.\n\n|x|y|\n|-|-|\n|1|2|\n",
    )
    assert (found.title, found.date, found.lang) == ("Refunds", "2024-03-25", "no")
    assert (found.text, found.metadata) == ("Heading\nSee the form, a<b>.\nx\ny\n1\n2", {"tags": ["shop", "money"]})


def test_markdown_that_opens_with_a_rule_keeps_its_text(read_as):
    [found] = read_as("a.md", "---\nJust words\n\n---\n# Heading\n")
    assert (found.title, found.text) == ("Heading", "Just words\nHeading")


def test_markdown_that_mentions_a_tag_keeps_the_text_after_it(read_as):
    assert "the end" in read_as("a.md", "Add a <script> or <select> tag.\n\nThis is the end.")[0].text


def message():
    mail = EmailMessage()
    mail["Subject"], mail["From"], mail["Date"] = "避難訓練", "総務 <ga@example.org>", "Mon, 25 Mar 2024 08:00:00 +0900"
    return mail


def test_an_email_gives_its_body_once_and_its_headers_decoded(read_as):
    mail = message()
    mail.set_content(JAPANESE, charset="iso-2022-jp")
    mail.add_alternative(f"<p>{JAPANESE}</p>", subtype="html")
    [found] = read_as("a.eml", bytes(mail))
    assert (found.title, found.text, found.date) == ("避難訓練", JAPANESE, "2024-03-25")
    assert found.metadata == {"from": "総務 <ga@example.org>"}


def test_attachments_are_read_or_reported_and_logos_are_not(read_as, tmp_path):
    forwarded, mail = message(), message()
    forwarded.set_content("Earlier words")
    mail.set_content("<p>See <b>these</b></p>", subtype="html")
    mail.add_related(b"logo", "image", "png", cid="<logo>")
    mail.add_attachment("first", filename="案内.txt")
    mail.add_attachment("second", filename="案内.txt")
    mail.add_attachment(forwarded)
    mail.add_attachment(b"\0\1", "application", "octet-stream", filename="plan.dwg")
    *found, problem = read_as("a.eml", bytes(mail))
    assert [item.text for item in found] == ["See these", "first", "second", "Earlier words"]
    assert len({item.id for item in found}) == 4
    assert problem.source == f"{tmp_path}/a.eml/plan.dwg"
