"""Hierarchical phrase alignment, and translation by its transfer patterns: HPAT (Sumita, section 3.2)."""
