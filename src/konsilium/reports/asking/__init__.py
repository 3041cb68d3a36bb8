"""The summary of a run of `ask`."""
