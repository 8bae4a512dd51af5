"""Other people's text, made inert for the places that would interpret it."""

import html
import re


def in_markdown(text: str) -> str:
    """For Streamlit's headings and labels, which read Markdown even with HTML off."""
    return re.sub(r"([!-/:-@\[-`{-~])", "\\\\\\1\u2060", " ".join(text.split()))


def in_chart(text: str) -> str:
    """For Plotly's labels, which read a subset of HTML."""
    return html.escape(text, quote=False)
