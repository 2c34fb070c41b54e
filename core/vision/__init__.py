"""Frames from any source, and the faces, landmarks and tracks in them."""
