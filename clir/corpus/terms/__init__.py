"""Translation of index terms, for searching: processed MT (Magdy and Jones), and the lexicon that it yields."""
