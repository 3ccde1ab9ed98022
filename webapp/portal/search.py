"""The search page."""

from flask import Blueprint, render_template

blueprint = Blueprint("portal", __name__)


@blueprint.get("/")
def search() -> str:
    return render_template("base.html")
