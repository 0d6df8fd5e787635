"""Text, LaTeX, HTML and CSV output, with no knowledge of bandits."""
