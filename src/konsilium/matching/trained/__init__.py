"""Matchers fitted to a user's own votes: the article's ensemble, and its distilled student."""
