"""A production log, period by period, against what was declared (6.2.1.3)."""
