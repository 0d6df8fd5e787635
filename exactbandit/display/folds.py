"""Long output in Jupyter, folded behind a line of summary."""

import html

from .text import escape_html

FOLDED_CHARACTERS = 200_000
"""What a fold holds at most, so that a notebook stays small."""


def folded(summary: str, text: str, wrap: bool = True) -> str:
    """A line of text that opens, on a click, to show `text`."""
    if len(text) > FOLDED_CHARACTERS:
        text = f"{text[:FOLDED_CHARACTERS]}\n… The rest is in the text, LaTeX and CSV forms."
    style = "white-space:pre-wrap;word-break:break-all" if wrap else "white-space:pre;overflow:auto"
    return (
        f'<details><summary style="cursor:pointer">{escape_html(summary)}</summary>'
        f'<pre style="text-align:left;{style}">{html.escape(text)}</pre></details>'
    )


def start_of(text: str) -> str:
    return f"{text[:40]}… ({len(text):,} characters)"
