"""From a spreadsheet to a run."""
