"""A file as text, in any usual encoding."""

import codecs
import io
from typing import TextIO

from clir.errors import ClirError
from clir.files.binary import Source, open_binary

MAX_LINE = 50_000_000
UNDECODABLE = "\udcff"  # a lone surrogate, which no decoded text contains
WRONG_ENCODING = "some bytes aren't text in the file's encoding; save it as UTF-8, or name its encoding"

# What programs really write under these names: "Shift_JIS" from Excel has ㈱ and 髙, and UTF-8 may have a BOM.
_SUPERSETS = {
    "ascii": "utf-8-sig",
    "utf-8": "utf-8-sig",
    "shift_jis": "cp932",
    "shift_jis_2004": "cp932",
    "iso8859-1": "cp1252",
    "euc_kr": "cp949",
    "gb2312": "gb18030",
}
_MIN_CONFIDENCE = 0.001  # UTF-8 with a damaged byte scores below this, as some other script


def _refuse(error: UnicodeError) -> tuple[str, int]:
    raise ClirError(WRONG_ENCODING) from error


def _mark(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeDecodeError)
    return UNDECODABLE, error.end


codecs.register_error("clir.refuse", _refuse)
codecs.register_error("clir.mark", _mark)


def codec_name(encoding: str) -> str:
    try:
        name = codecs.lookup(encoding).name
        "".encode(name)  # refuses codecs that aren't for text, such as base64
    except LookupError:
        raise ClirError(f"unknown encoding {encoding!r}; usual ones are utf-8, cp932, utf-16 and cp1252") from None
    return _SUPERSETS.get(name, name)


def open_text(source: Source, encoding: str | None = None, *, strict: bool = True) -> TextIO:
    """A text stream whose lines end in "\\n". Closing it closes `source`.

    Bytes that don't decode raise ClirError. If `strict` is false they become UNDECODABLE instead, so that the
    caller can report one row and keep the others.
    """
    codec = codec_name(encoding) if encoding else None
    file = open_binary(source)
    return io.TextIOWrapper(file, codec or _detected(file.peek()), errors="clir.refuse" if strict else "clir.mark")


def _detected(sample: bytes) -> str:
    import chardet

    guess = chardet.detect(sample, encoding_era=chardet.EncodingEra.MODERN_WEB, compat_names=False)
    return codec_name(guess["encoding"] if guess["encoding"] and guess["confidence"] > _MIN_CONFIDENCE else "utf-8")
