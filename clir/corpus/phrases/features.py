"""The features of the log-linear model, in the order of its weights."""

import numpy as np

DIRECT, INVERSE, DIRECT_LEXICAL, INVERSE_LEXICAL, RARITY, UNKNOWN, PHRASES, WORDS = range(8)
"""These eight belong to a phrase pair alone."""
LANGUAGE, DISTORTION = 8, 9
ENTERING, LEAVING = 10, 14
"""Four each: the log-probability of a phrase's orientation to the one before it, and to the one after it."""
FEATURES = 18

MONOTONE, SWAP, FORWARD_JUMP, BACKWARD_JUMP = range(4)

DEFAULT_WEIGHTS = np.array([0.25, 0.2, 0.05, 0.2, -0.3, -2.0, 0.0, 0.8, 0.5, -0.06, *[0.25, 0.15, 0.3, 0.25] * 2])
"""For a corpus that is too small to tune on, and the point from which tuning starts."""
