"""The pages that a searcher sees."""
