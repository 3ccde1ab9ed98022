"""Bytes, text and tables from files as people save them."""

from clir.files.binary import Expansion, Source, check_expansion, open_binary, read_package, read_whole
from clir.files.tables import Row, delimited_rows, sheets, table_rows, unquoted
from clir.files.text import MAX_LINE, UNDECODABLE, WRONG_ENCODING, codec_name, open_text

__all__ = [
    "MAX_LINE",
    "UNDECODABLE",
    "WRONG_ENCODING",
    "Expansion",
    "Row",
    "Source",
    "check_expansion",
    "codec_name",
    "delimited_rows",
    "open_binary",
    "open_text",
    "read_package",
    "read_whole",
    "sheets",
    "table_rows",
    "unquoted",
]
