"""Reads fixed cameras and watched folders unattended, each in a process of its own."""
