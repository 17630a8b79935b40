"""What every Plotly figure shares. The colours are those of static/css/app.css."""

from html import escape

ACCENT, WARN, BAD, MUTED = "#0f6b63", "#d9952b", "#c8503f", "#a9b0ac"


def plain(text: str) -> str:
    """Users' text as a label. Plotly would otherwise read tags in it, and fill in `%{...}`."""
    return escape(text, quote=False).replace("%{", "&#37;{")
