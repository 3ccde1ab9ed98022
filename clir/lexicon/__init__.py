"""Weighted word translations and their sources."""
