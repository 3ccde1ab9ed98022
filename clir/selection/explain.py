"""The learned selector's verdict, in terms that a reviewer can read."""

from __future__ import annotations

from collections import defaultdict

from clir.selection.evidence import Features
from clir.selection.learned import Ballot, scored
from clir.selection.model import Model, Weights
from clir.selection.paper import Verdict

_SHOWN = ("score", "expected_chrf", "agreement", "record", "coverage", "fluency", "meaning")
_GROUNDS = {
    "its wording is best supported by the engines' votes": ("expected_chrf", "agreement"),
    "its engine has the better record": ("record", "engine"),
    "its length is more plausible": ("shorter", "longer", "length"),
    "its phrasing is more like people's translations": ("short_phrasing", "long_phrasing"),
    "it reads more fluently": ("fluency",),
    "it covers more of the source's words": ("coverage",),
    "it is closer to the source in meaning": ("meaning",),
    "its engine is surer of it": ("own_score",),
}
_GROUND_OF = {feature: ground for ground, features in _GROUNDS.items() for feature in features}


def learned_verdict(voters: Ballot, model: Model) -> Verdict:
    """Ties go to the earlier candidate."""
    features = scored(voters, model)
    ranking = (-features["score"].round(9)).argsort(kind="stable").tolist()
    winner, held = ranking[0], voters.evidence.grams.held
    scores = [{name: float(features[name][at]) for name in _SHOWN if name in features} for at in range(len(ranking))]
    rival = next((at for at in ranking[1:] if (held[:, at] != held[:, winner]).any()), None)
    if rival is None:
        return Verdict(winner, scores, "the engines agree")
    grounds = (
        _grounds(features, model.score_among(len(ranking)), winner, rival) or "it ties, and its engine is listed first"
    )
    return Verdict(winner, scores, f"{grounds} (the runner-up is {voters.evidence.engines[rival]})")


def _grounds(features: Features, weights: Weights, winner: int, rival: int) -> str:
    """The one or two things that add most to the winner's lead."""
    leads: defaultdict[str, float] = defaultdict(float)
    for name in features.keys() & weights.keys():
        leads[_GROUND_OF[name.partition(":")[0]]] += weights[name] * (features[name][winner] - features[name][rival])
    floor = max(*leads.values(), 1e-9) / 3
    return ", and ".join(ground for ground in sorted(leads, key=lambda g: -leads[g])[:2] if leads[ground] > floor)
