"""Whether two diagnoses are the same."""
