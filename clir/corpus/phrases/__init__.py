"""Phrase-based translation: the phrase table, the language model, the stack decoder and the tuning of its weights."""
