"""Measurements of speed and accuracy. Run each as `python -m benchmarks.NAME`."""

import os

# Benchmarks make sites of their own, and must never write to a real one.
os.environ.pop("VISTAPULSE_DATABASE_URL", None)
