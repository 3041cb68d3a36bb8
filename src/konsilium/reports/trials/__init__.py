"""Reports of trials and of monitoring."""
