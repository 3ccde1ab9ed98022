"""Web pages: the content, without scripts, menus or the readings above kanji."""

import io
import re
from collections import Counter
from collections.abc import Iterator

from selectolax.lexbor import LexborHTMLParser, LexborNode

from clir.errors import ClirError
from clir.files import MAX_LINE
from indexer.readers.file import File, Results
from indexer.readers.wrapping import unwrap

MAX_TAGS = 2_000_000
MAX_OPEN_TAGS = 20_000

# Every tag but those that are empty or that close themselves.
_NESTING_TAG = re.compile(
    r"(?i)<(/?)(?!(?:area|w?br|col|d[dt]|hr|img|input|li|link|meta|option|p|r[pt]|t[dhr])\b)([a-z]\w*)"
)
_NEVER_CONTENT = {"script", "style", "noscript", "template", "svg", "iframe", "select", "button", "rt", "rp", "nav"}
_MENU_ROLES = {"navigation", "menu", "menubar", "search", "banner", "contentinfo"}
_PAGE_FRAME = {"header", "footer", "aside"}  # unless inside the content, where they hold its heading and notes
_MENU_NAMES = re.compile(r"(?i)(nav|navbar|navigation|g?navi|gnav|breadcrumbs?|sidebar|cookie-banner)")
_BLOCK = re.compile(
    "address|article|aside|blockquote|br|caption|center|d[dlt]|details|div|fig(caption|ure)|footer|form|h[1-6r]"
    "|header|legend|li|main|[ou]l|p|pre|section|summary|table|t[dhr]"
)


def read(file: File, stream: io.BufferedReader) -> Results:
    page = parse(file.read_text(stream, MAX_LINE))
    published = page.css_first('meta[property="article:published_time"], meta[name="date" i]')
    title = page.css_first("title:not(svg *)") or page.css_first("h1")
    # The lang attribute is too often a template's default to be believed.
    yield file.document(
        page_text(page),
        title=title.text() if title else "",
        date=(published and published.attributes.get("content")) or "",
    )


def parse(html: str) -> LexborHTMLParser:
    """The parser's time grows with the square of the nesting, so that is checked first."""
    if html.count("<") > MAX_TAGS:
        raise ClirError(f"the page has more than {MAX_TAGS:,} tags, which is the limit")
    depth, unclosed = 0, Counter[str]()
    for closing, name in map(re.Match.groups, _NESTING_TAG.finditer(html)):
        step = -bool(unclosed[name.lower()]) if closing else 1
        unclosed[name.lower()] += step
        depth += step
        if depth > MAX_OPEN_TAGS:
            raise ClirError(f"more than {MAX_OPEN_TAGS:,} HTML tags are open at once, which is the limit")
    return LexborHTMLParser(html)


def page_text(page: LexborHTMLParser) -> str:
    main = page.css_first("main:not([hidden]), [role=main]")
    return (main and _text(main)) or (page.body and _text(page.body)) or ""


def _text(root: LexborNode) -> str:
    # The parser leaves no NUL in a page, so one can stand for the edge of a block.
    return "\n".join(filter(None, map(unwrap, "".join(_pieces(root)).split("\0"))))


def _pieces(root: LexborNode) -> Iterator[str]:
    """Not recursive: pages with unclosed tags nest thousands deep."""
    stack: list[tuple[LexborNode | None, bool, bool]] = [(root, root.tag != "body", False)]
    while stack:
        node, in_content, in_pre = stack.pop()
        if node is None:
            yield "\0"
        elif (tag := node.tag or "") == "-text":
            text = node.text_content or ""
            yield text.replace("\n", "\0") if in_pre else text
        elif not tag.startswith("-") and (node is root or not _is_frame(node, in_content)):
            if _BLOCK.fullmatch(tag):
                yield "\0"
                stack.append((None, False, False))
            inside = (in_content or tag in ("article", "section"), in_pre or tag == "pre")
            stack.extend((child, *inside) for child in reversed(list(node.iter(include_text=True))))


def _is_frame(node: LexborNode, in_content: bool) -> bool:
    attributes = node.attributes
    if (
        node.tag in _NEVER_CONTENT
        or attributes.get("role") in _MENU_ROLES
        or attributes.get("hidden", "-") in (None, "", "hidden")
    ):
        return True
    names = f"{attributes.get('id')} {attributes.get('class')}".split()
    return not in_content and (node.tag in _PAGE_FRAME or any(map(_MENU_NAMES.fullmatch, names)))
