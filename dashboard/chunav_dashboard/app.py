"""The script that Streamlit runs for each visitor."""

from chunav_dashboard.overview import draw
from chunav_dashboard.server import current_site

draw(current_site())
