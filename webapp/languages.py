"""The interface's languages, and the visitor's remembered choices."""

from __future__ import annotations

import functools
import io
from pathlib import Path
from urllib.parse import urlencode

from babel import Locale
from babel.messages.mofile import write_mo
from babel.messages.pofile import read_po
from babel.support import Translations
from flask import Flask, Response, g, request, url_for
from flask_babel import Babel, Domain
from markupsafe import Markup

from clir.text.languages import RIGHT_TO_LEFT, language
from webapp.access.visitor import clir

CATALOGUES = Path(__file__).parent / "translations"
INTERFACE = ("en", "ja")
_A_YEAR = 365 * 86400


@functools.cache
def _compiled(code: str) -> Translations:
    merged = Translations()
    for path in sorted((CATALOGUES / code / "LC_MESSAGES").glob("*.po")):
        compiled = io.BytesIO()
        write_mo(compiled, read_po(io.BytesIO(path.read_bytes())))
        merged = Translations(io.BytesIO(compiled.getvalue())).merge(merged)
    return merged


class _Catalogues(Domain):
    """All of a language's .po files as one, compiled in memory so that there is no build step."""

    def get_translations(self) -> Translations:
        return _compiled(interface_language())


def init_app(flask_app: Flask) -> None:
    Babel(flask_app, locale_selector=interface_language).domain_instance = _Catalogues()
    flask_app.jinja_env.globals.update(
        _=_gettext,
        interface_languages=INTERFACE,
        interface_language=interface_language,
        interface_url=_interface_url,
        language_name=language_name,
        native_name=lambda code: language(code).native,
        written_in=written_in,
        grouped="{:,}".format,
    )
    flask_app.after_request(_remember)


def _chosen(name: str, choices: tuple[str, ...]) -> str | None:
    return next((code for code in (request.args.get(name), request.cookies.get(name)) if code in choices), None)


def interface_language() -> str:
    if (code := g.get("interface")) is None:
        code = g.interface = _chosen("ui", INTERFACE) or request.accept_languages.best_match(INTERFACE, INTERFACE[0])
    return str(code)


def _gettext(message: str, **values: object) -> Markup:
    """As Flask-Babel's, without its several look-ups for each of a page's fifty messages."""
    markup = _message(interface_language(), message)
    return markup % values if "%" in markup else markup


@functools.lru_cache(maxsize=4096)
def _message(code: str, message: str) -> Markup:
    return Markup(_compiled(code).gettext(message))


def reading_language() -> str | None:
    """None until the visitor chooses one."""
    return _chosen("reading", clir().settings.reading_languages)


def _remember(response: Response) -> Response:
    if response.mimetype == "text/html":
        response.vary.update(["Accept-Language", "Cookie"])
        for name, choices in (("ui", INTERFACE), ("reading", clir().settings.reading_languages)):
            if (code := request.args.get(name, "")) in choices and code != request.cookies.get(name):
                response.set_cookie(name, code, _A_YEAR, samesite="Lax", httponly=True)
    return response


def _interface_url(code: str) -> str:
    """This page in another language, if it is one that can be asked for again."""
    if request.method != "GET" or request.endpoint is None:
        return url_for("portal.search", ui=code)
    arguments = request.args.copy()
    arguments["ui"] = code
    return "?" + urlencode(list(arguments.items(multi=True)))


def language_name(code: str) -> str:
    """In the interface's language."""
    return _language_names(interface_language()).get(code, code)


@functools.cache
def _language_names(code: str) -> dict[str, str]:
    return dict(Locale(code).languages)


@functools.lru_cache(maxsize=256)
def written_in(code: str) -> Markup:
    """The attributes of an element whose text is in this language."""
    return Markup('lang="{}" dir="{}"').format(code, "rtl" if code in RIGHT_TO_LEFT else "ltr")
