"""Frames to visits, for recordings and webcams alike."""
