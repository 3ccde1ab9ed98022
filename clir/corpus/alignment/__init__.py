"""Word alignment by expectation maximisation: Model 1, a hidden Markov model, and Model 3."""
