"""Tokens, lemmas and sentences, with offsets into the untouched text."""
