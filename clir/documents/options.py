"""How to read a source, and the command-line flags that say so."""

import dataclasses
import functools
from collections.abc import Callable
from typing import Any

import click


@dataclasses.dataclass(frozen=True, slots=True)
class ReadOptions:
    """A column of None is found by its usual names, and a column of "" is not looked for."""

    lang: str | None = None
    encoding: str | None = None
    format: str | None = None
    url_prefix: str | None = None
    date_order: str | None = None
    id_column: str | None = None
    title_column: str | None = None
    text_columns: tuple[str, ...] = ()
    lang_column: str | None = None
    url_column: str | None = None
    date_column: str | None = None
    summary_column: str | None = None

    def __post_init__(self) -> None:
        # Options are cache keys, and a trip through JSON turns the tuple into a list.
        object.__setattr__(self, "text_columns", tuple(self.text_columns))


_FLAGS = [
    click.option("--lang", metavar="L", help="The language of documents that name none. Default: detected."),
    click.option("--encoding", metavar="NAME", help="The files' encoding, such as cp932. Default: detected."),
    click.option("--format", metavar="EXT", help="Read files as this type, such as csv. Default: their extension."),
    click.option("--url-prefix", metavar="URL", help="The address under which the originals can be opened."),
    click.option("--date-order", type=click.Choice(["dmy", "mdy", "ymd"]), help="How to read a date like 01/02/2024."),
    click.option("--text-column", "text_columns", metavar="NAME", multiple=True, help="A column of text; repeatable."),
    *(
        click.option(f"--{role}-column", metavar="NAME", help=f"The column that holds the {meaning}.")
        for role, meaning in [
            ("id", "id"),
            ("title", "title"),
            ("lang", "language"),
            ("url", "link"),
            ("date", "date"),
            ("summary", "summary"),
        ]
    ),
]


def read_options(command: Callable[..., None]) -> Callable[..., None]:
    """Add the flags to a click command, which receives them as one argument, `options`."""

    @functools.wraps(command)
    def with_options(*args: Any, **values: Any) -> None:
        options = ReadOptions(**{field.name: values.pop(field.name) for field in dataclasses.fields(ReadOptions)})
        command(*args, options=options, **values)

    for flag in reversed(_FLAGS):
        flag(with_options)
    return with_options
