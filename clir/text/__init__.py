"""Languages, analysis with offsets, sentences, summaries and the sentence encoder."""
