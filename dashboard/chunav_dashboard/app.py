"""The script that Streamlit runs for each visitor."""

from chunav_dashboard.navigation import run
from chunav_dashboard.server import current_site

run(current_site())
