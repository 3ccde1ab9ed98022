"""Cross-language search."""
