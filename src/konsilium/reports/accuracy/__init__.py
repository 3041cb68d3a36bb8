"""The report and protocol of an evaluation by section 7 of the standard."""
