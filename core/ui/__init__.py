"""Widgets and charts. The only part of core that imports Streamlit."""
