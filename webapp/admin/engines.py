"""The engines' health, success and cost."""

from __future__ import annotations

from typing import NamedTuple

from flask import render_template
from flask.typing import ResponseReturnValue

from clir.review import statistics
from clir.translation.roster import Status
from webapp.access.visitor import clir, requires
from webapp.admin.area import blueprint


class Bar(NamedTuple):
    name: str
    share: float
    figure: str


@blueprint.get("/engines")
@requires("admin")
def engines() -> ResponseReturnValue:
    db = clir().db
    days, usage = statistics.daily_usage(db)
    statuses = clir().translator.roster.statuses()
    return render_template(
        "admin/engines.html",
        statuses=statuses,
        days=days,
        usage=usage,
        wins=_wins(statistics.wins(db)),
        approvals=[_out_of(name, kept, judged) for name, (kept, judged) in statistics.approvals(db).items()],
        latency=_latency(statuses),
        budgets=[
            _out_of(s.config.name, s.characters, s.config.budget) for s in statuses if s.config.budget is not None
        ],
    )


def _out_of(name: str, part: int, whole: int) -> Bar:
    return Bar(name, part / whole if whole else 1, f"{part:,} / {whole:,}")


def _wins(counts: dict[str, int]) -> list[Bar]:
    total = sum(counts.values())
    return [Bar(name, count / total, f"{count / total:.0%}") for name, count in counts.items()]


def _latency(statuses: list[Status]) -> list[Bar]:
    means = {status.config.name: status.seconds / status.calls for status in statuses if status.calls}
    longest = max(means.values(), default=0) or 1
    return [Bar(name, mean / longest, f"{1000 * mean:,.0f} ms") for name, mean in means.items()]
