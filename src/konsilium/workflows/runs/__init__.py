"""Long work that is stored with its inputs, settings and report."""
