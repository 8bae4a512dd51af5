"""Colours and type. Blue against orange stays distinct in every common colour blindness."""

TEXT = "#1b1f24"
MUTED = "#5b6470"
RULE = "#dedbd3"
PAPER = "#fbfaf7"
BLUE = "#17507f"
ORANGE = "#c4510a"
GREY = "#aab1ba"

# Streamlit serves its own Latin fonts; Devanagari and Tamil come from the reader's device.
FONT = (
    '"Source Sans", "Noto Sans Devanagari", "Noto Sans Tamil", "Nirmala UI", '
    '"Kohinoor Devanagari", "Tamil Sangam MN", sans-serif'
)

THEME = {
    "theme.base": "light",
    "theme.primaryColor": BLUE,
    "theme.linkColor": BLUE,
    "theme.textColor": TEXT,
    "theme.backgroundColor": PAPER,
    "theme.secondaryBackgroundColor": "#f0eee8",
    "theme.borderColor": RULE,
    "theme.baseRadius": "4px",
    "theme.font": FONT,
    "theme.headingFont": "serif",
    "theme.headingFontSizes": ["1.9rem", "1.5rem", "1.2rem"],
    "theme.headingFontWeights": [700, 600, 600],
    "theme.metricValueFontSize": "2rem",
    "theme.metricValueFontWeight": 600,
}
