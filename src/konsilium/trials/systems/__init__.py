"""The kinds of system that a trial can call."""
