"""Whether a test set holds what was used before: the same patient, record or text (6.2.10–6.2.11)."""
