"""Retrieval and translation measures."""
