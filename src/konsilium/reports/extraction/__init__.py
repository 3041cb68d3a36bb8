"""Pages and reports on extracted features."""
