"""The pipeline around the engines: memory, cache, glossary, deadlines, budgets and selection."""
