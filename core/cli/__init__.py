"""The `vistapulse` command. The only part of core that prints.

Commands import what they need when they run, so that `--help` answers at once.
"""
