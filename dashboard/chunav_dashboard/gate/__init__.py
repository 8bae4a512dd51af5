"""What stands between the network and the pages.

The HTTP API shares `exposure`, `guard` and `listening`, which do not import Streamlit.
"""
