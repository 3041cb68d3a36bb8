"""Concepts with their names and codes, and the linker that finds them in text."""
