"""Asking a language model for diagnoses."""
