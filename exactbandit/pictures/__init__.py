"""Plots and outcome trees."""
