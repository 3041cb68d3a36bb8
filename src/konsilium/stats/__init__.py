"""Intervals, ROC analysis and resampling."""
