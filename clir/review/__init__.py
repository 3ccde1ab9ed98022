"""Reviewers' decisions, and what they change."""
