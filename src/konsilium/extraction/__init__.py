"""Features from Russian clinical text."""
