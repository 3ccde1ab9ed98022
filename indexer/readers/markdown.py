"""Markdown, as it reads when rendered. YAML front matter gives the title, date, language and metadata."""

import html
import io
import re
from typing import Any

import yaml
from markdown_it import MarkdownIt
from markdown_it.token import Token

from clir.text.languages import language_code
from indexer.readers.file import File, Results
from indexer.readers.html import page_text, parse

_FRONT_MATTER = re.compile(r"\s*---[ \t]*\n(.*?)\n(?:---|\.\.\.)[ \t]*(?:\n|$)", re.S)
_MARKDOWN = MarkdownIt().enable(["table", "strikethrough"])
_FORMATTING = re.compile(
    r"(?i)<!--|</?(a|b|br|code|del|em|font|i|img|kbd|mark|r[pt]|ruby|s|small|span|strong|su[bp]|u)\b"
)


def _inline_html(_renderer: object, tokens: list[Token], index: int, *_: object) -> str:
    """In a sentence, List<String> is text, and a mention of <script> must not swallow what follows."""
    tag = tokens[index].content
    return tag if _FORMATTING.match(tag) else html.escape(tag)


_MARKDOWN.add_render_rule("html_inline", _inline_html)


def read(file: File, stream: io.BufferedReader) -> Results:
    about, body = _front_matter(file.read_text(stream).replace("\0", ""))
    page = parse(f"<main>{_MARKDOWN.render(body)}")
    heading = page.css_first("h1")
    title, date, lang, summary = (str(about.pop(key, "")) for key in ("title", "date", "lang", "summary"))
    yield file.document(
        page_text(page),
        title=title or (heading.text() if heading else ""),
        date=date,
        lang=language_code(lang) if lang else None,
        summary=summary,
        about=about,
    )


def _front_matter(text: str) -> tuple[dict[str, Any], str]:
    """What only looks like front matter stays in the text. Only flat values are kept, so aliases can't blow up."""
    match = _FRONT_MATTER.match(text)
    try:
        # BaseLoader reads every value as text: the language "no" is not False.
        values = match and len(match[1]) < 20_000 and yaml.load(match[1], yaml.BaseLoader)
    except yaml.YAMLError:
        values = None
    if not match or not isinstance(values, dict):
        return {}, text
    flat = {
        key.lower(): value
        for key, value in values.items()
        if isinstance(value, str) or (isinstance(value, list) and all(isinstance(item, str) for item in value))
    }
    return flat, text[match.end() :]
