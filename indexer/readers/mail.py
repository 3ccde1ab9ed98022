"""Email: the message is one document, and each attachment is read as a file."""

import email.policy
import io
import mimetypes
from collections.abc import Iterator
from email.message import EmailMessage
from functools import partial
from typing import Any

from clir.errors import ClirError
from clir.files import UNDECODABLE, codec_name, open_text, read_whole
from indexer.readers.file import File, Problem, Results
from indexer.readers.formats import read_file
from indexer.readers.html import page_text, parse

_LONGEST_HEADER = 20_000
"""Characters; the rest is left out, since the parser's time grows with the square of a list of addresses."""
_POLICY = email.policy.default.clone(
    header_factory=lambda name, value: email.policy.default.header_factory(name, value[:_LONGEST_HEADER])
)


def read(file: File, stream: io.BufferedReader) -> Results:
    whole = read_whole(stream)
    file.expansion.compressed = file.expansion.compressed or whole.getbuffer().nbytes
    message = email.message_from_binary_file(whole, policy=_POLICY)
    parts = list(_leaves(message))
    bodies = [part for part in parts if _is_body(part)]
    subject = str(message["subject"] or "")
    try:
        yield file.document(
            "\n\n".join(_text(part, file) for part in bodies).strip() or subject,
            title=subject,
            date=str(message["date"] or ""),
            about={name: str(message[name] or "") for name in ("from", "to", "cc")},
        )
    except ClirError as error:
        yield Problem(file.source, None, str(error))

    names: set[str] = set()
    for number, part in enumerate(parts, 1):
        if not _is_body(part) and not _is_decoration(part):
            name = part.get_filename() or f"attachment{mimetypes.guess_extension(part.get_content_type()) or ''}"
            name = f"{number}/{name}" if name in names else name
            names.add(name)
            yield from read_file(file.member(name), partial(io.BytesIO, _content(part)))


def _leaves(part: Any) -> Iterator[EmailMessage]:
    """Of the alternative forms of a body, plain text is taken unless it is blank."""
    if part.get_content_maintype() != "multipart" or not part.is_multipart():
        yield part
        return
    leaves = [leaf for child in part.iter_parts() for leaf in _leaves(child)]
    if part.get_content_subtype() == "alternative":
        bodies = [leaf for leaf in leaves if _is_body(leaf) and _content(leaf).strip()]
        chosen = [leaf for leaf in bodies if leaf.get_content_subtype() == "plain"] or bodies
        leaves = chosen + [leaf for leaf in leaves if not _is_body(leaf)]
    yield from leaves


def _is_body(part: EmailMessage) -> bool:
    return part.get_content_type() in ("text/plain", "text/html") and not (part.is_attachment() or part.get_filename())


def _is_decoration(part: EmailMessage) -> bool:
    """A logo in the text, or a cryptographic signature."""
    inline_image = part.get_content_maintype() == "image" and not part.is_attachment()
    return inline_image or part.get_content_subtype().endswith("-signature")


def _content(part: Any) -> bytes:
    forwarded = part.is_multipart()
    return bytes(part.get_payload(0) if forwarded else part.get_payload(decode=True) or b"")


def _text(part: EmailMessage, file: File) -> str:
    try:
        encoding: str | None = codec_name(part.get_content_charset(""))
    except ClirError:
        encoding = file.options.encoding
    with open_text(io.BytesIO(_content(part)), encoding, strict=False) as stream:
        text = stream.read().replace(UNDECODABLE, "\ufffd")
    return page_text(parse(text)) if part.get_content_subtype() == "html" else text
