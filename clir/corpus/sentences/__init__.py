"""What the engines know of a sentence before translating it: its tokens, tags, clauses and usual wording."""
