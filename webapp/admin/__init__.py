"""The admin area: review for reviewers, and running the installation for admins."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from flask import Flask


def init_app(flask_app: Flask) -> None:
    from clir.review.learning import Learner
    from webapp.admin import collections, engines, glossary, history, jobs, missed, people, queue, review  # noqa: F401
    from webapp.admin.area import blueprint

    flask_app.extensions["learner"] = Learner(flask_app.extensions["clir"])
    flask_app.register_blueprint(blueprint)
