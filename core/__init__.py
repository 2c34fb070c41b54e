"""The logic of VistaPulse. Pages and commands are thin layers over it."""
