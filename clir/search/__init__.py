"""Query syntax, planning, ranking and highlights."""
