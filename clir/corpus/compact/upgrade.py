"""The arrays of a model that was stored in format 1, as they are laid out now."""

from __future__ import annotations

import numpy as np

from clir.corpus.compact.arrays import Arrays, costs


def upgrade(old: Arrays) -> Arrays:
    new = dict(old)
    for name, array in old.items():
        owner, _, field = name.rpartition(".")
        if field == "forms":
            words = new[f"{owner}.word_of_form"] = np.zeros(len(old[f"{owner}.spellings.members"]), np.int32)
            words[array] = old[f"{owner}.words"]
        elif field == "orientations":
            new[f"{owner}.habit"] = np.arange(len(array), dtype=np.int32)
        elif renamed := {"log_probability": "cost", "log_backoff": "backoff_cost"}.get(field):
            new[f"{owner}.{renamed}"] = costs(new.pop(name))
    return new
