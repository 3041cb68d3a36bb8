"""Build, size and check data sets; fit a baseline."""
