"""Choosing among candidate translations."""
