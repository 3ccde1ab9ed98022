"""`clir user` and `clir collection`."""

from __future__ import annotations

import sys
from typing import TYPE_CHECKING

import click

from clir.console import pass_app, say

if TYPE_CHECKING:
    from clir.app import Clir

ROLE = click.Choice(["searcher", "reviewer", "admin"], case_sensitive=False)


def _password() -> str:
    """Never an argument, which other users of the machine could read."""
    if sys.stdin.isatty():
        return str(click.prompt("Password", hide_input=True, confirmation_prompt=True, err=True))
    try:
        return sys.stdin.buffer.readline().decode("utf-8-sig").rstrip("\r\n")
    except UnicodeDecodeError:
        raise click.ClickException("the password on standard input is not UTF-8") from None


@click.group()
def user() -> None:
    """Manage accounts and API tokens."""


@user.command("add")
@click.argument("name")
@click.option("--role", type=ROLE, default="searcher", show_default=True)
@pass_app
def add_user(app: Clir, name: str, role: str) -> None:
    """Create an account. The password is asked for, or read from standard input."""
    from webapp.access import accounts

    say(f"Added the {role} {accounts.add(app.db, name, _password(), role).name}")


@user.command("list")
@pass_app
def list_users(app: Clir) -> None:
    """Print each account's name and role."""
    from webapp.access import accounts

    for account in accounts.everyone(app.db):
        click.echo(f"{account.name}\t{account.role}")


@user.command("password")
@click.argument("name")
@pass_app
def set_password(app: Clir, name: str) -> None:
    """Set a new password, and end the account's sessions."""
    from webapp.access import accounts

    accounts.set_password(app.db, name, _password())


@user.command("role")
@click.argument("name")
@click.argument("role", type=ROLE)
@pass_app
def set_role(app: Clir, name: str, role: str) -> None:
    """Change an account's role."""
    from webapp.access import accounts

    accounts.set_role(app.db, name, role)


@user.command("remove")
@click.argument("name")
@pass_app
def remove_user(app: Clir, name: str) -> None:
    """Remove an account, with its sessions and tokens. Its reviews stay."""
    from webapp.access import accounts

    accounts.remove(app.db, name)


@user.command("token")
@click.argument("name")
@click.option("--label", default="", help="What the new token is for.")
@click.option("--list", "listing", is_flag=True, help="Print the account's tokens instead.")
@click.option("--revoke", type=int, metavar="ID", help="Revoke a token instead.")
@pass_app
def token(app: Clir, name: str, label: str, listing: bool, revoke: int | None) -> None:
    """Print a new API token for an account. It can't be shown again."""
    import datetime

    from webapp.access import accounts, tokens

    with app.db.read() as connection:
        account = accounts.named(connection, name)
    if revoke is not None:
        tokens.revoke(app.db, account, revoke)
    elif listing:
        for one in tokens.of(app.db, account):
            click.echo(f"{one.id}\t{datetime.date.fromtimestamp(one.created)}\t{one.label}")
    else:
        click.echo(tokens.create(app.db, account, label))


@click.group()
def collection() -> None:
    """Say who may see a collection, and where its text may go."""


@collection.command("list")
@pass_app
def list_collections(app: Clir) -> None:
    """Print each collection's name, who may see it, and whether web engines may."""
    from webapp.access import collections

    for one in collections.listed(app.db):
        seen_by = f"private: {', '.join(one.members) or 'admins only'}" if one.private else "open"
        click.echo(f"{one.name}\t{seen_by}\tweb engines {'allowed' if one.web_engines else 'denied'}")


@collection.command("private")
@click.argument("name")
@click.argument("members", metavar="[ACCOUNT]...", nargs=-1)
@pass_app
def make_private(app: Clir, name: str, members: tuple[str, ...]) -> None:
    """Show a collection only to these accounts and to admins. Do this before indexing, and it is never open."""
    from clir.documents.collections import ensure_collection
    from webapp.access import collections

    if name not in (one.name for one in collections.listed(app.db)):
        ensure_collection(app.db, name)
        collections.restrict(app.db, name, ())  # closed even if an account is misspelt
        say(f"Created the collection {name}, which is empty")
    collections.restrict(app.db, name, members)


@collection.command("open")
@click.argument("name")
@pass_app
def make_open(app: Clir, name: str) -> None:
    """Show a collection to everyone who may search."""
    from webapp.access import collections

    collections.restrict(app.db, name, None)


@collection.command("web-engines")
@click.argument("name")
@click.argument("choice", type=click.Choice(["allow", "deny"]))
@pass_app
def web_engines(app: Clir, name: str, choice: str) -> None:
    """Allow or deny sending a collection's text to the web engines that you have configured."""
    from webapp.access import collections

    collections.allow_web_engines(app.db, name, choice == "allow")
