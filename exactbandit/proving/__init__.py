"""Verdicts and their certificates."""
