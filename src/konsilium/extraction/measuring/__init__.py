"""Numbers with a name: vital signs, laboratory tests and instrumental measurements."""
