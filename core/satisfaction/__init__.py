"""Visits to estimates, the report and its files."""
