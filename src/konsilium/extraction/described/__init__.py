"""Features that a user describes in words, found by a language model."""
