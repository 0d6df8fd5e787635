"""Bandits, utilities and strategies."""
