"""Translation by analogy with the nearest example: D³ (Sumita, section 3.1)."""
