"""Routing, the sidebar, a visitor's state, and every workaround for Streamlit."""
