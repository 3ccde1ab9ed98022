import re
from pathlib import Path

import click
import pytest

from clir.cli import cli
from clir.errors import ClirError
from clir.settings import Settings, load_settings

DOCS = Path(__file__).parents[1] / "docs"


def test_variables_override_the_file(home, monkeypatch):
    home.mkdir()
    (home / "clir.toml").write_text('languages = ["ja", "English"]\nquery_deadline = 2\n', encoding="utf-8-sig")
    monkeypatch.setenv("CLIR_QUERY_DEADLINE", "3")
    monkeypatch.setenv("CLIR_READING_LANGUAGES", "fr, de")
    settings = load_settings()
    assert (settings.languages, settings.query_deadline, settings.reading_languages) == (("ja", "en"), 3, ("fr", "de"))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("langauges = []", "langauges: there is no such"),
        ("offline = ", "clir.toml"),
        ("query_deadline = -1", "query_deadline"),
    ],
)
def test_a_wrong_setting_is_named(home, text, message):
    home.mkdir()
    (home / "clir.toml").write_text(text)
    with pytest.raises(ClirError, match=message):
        load_settings()


def test_every_setting_is_documented():
    assert set(re.findall(r"(?m)^\| `(\w+)` \|", (DOCS / "settings.md").read_text())) == set(Settings.model_fields)


def test_every_command_is_documented():
    def names(command, path):
        if not isinstance(command, click.Group):
            return [path]
        ctx = click.Context(command)
        return [
            n for name in command.list_commands(ctx) for n in names(command.get_command(ctx, name), f"{path} {name}")
        ]

    manual = (DOCS / "commands.md").read_text()
    assert [name for name in names(cli, "clir") if f"`{name}" not in manual] == []
