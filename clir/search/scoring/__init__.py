"""From plans to one ranked list: candidates from the index, scored again and merged."""
