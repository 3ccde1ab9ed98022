"""Turning a query into weighted alternatives, for each language of the collection."""
