"""Phrase-based translation: the phrase table, the stack decoder and the tuning of its weights."""
