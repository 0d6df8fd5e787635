"""Cells, polynomials and piecewise formulas for symbolic parameters."""
