"""The two index back ends."""
