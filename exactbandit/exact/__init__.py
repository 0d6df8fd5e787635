"""Exact values at rational parameters."""
